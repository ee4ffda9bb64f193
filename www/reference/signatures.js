// What a function's type says that it takes, which its comment must explain.

import ts from "typescript";

/** @type {(type: ts.Type) => readonly ts.Type[]} */
const choicesOf = (type) => (type.isUnion() ? type.types : [type]);

/**
 * Each argument that a list of them may have, with its name if the list gives one.
 * @type {(checker: ts.TypeChecker, list: ts.Type) => { name?: string, type: ts.Type }[]}
 */
const elementsOf = (checker, list) =>
  choicesOf(list)
    .filter((choice) => checker.isTupleType(choice))
    .flatMap((tuple) => {
      const { target } = /** @type {ts.TupleTypeReference} */ (tuple);
      return checker
        .getTypeArguments(/** @type {ts.TupleTypeReference} */ (tuple))
        .map((type, at) => ({ name: target.labeledElementDeclarations?.[at]?.name.getText(), type }));
    });

/** A plain object that has members which may be left out. @type {(type: ts.Type) => boolean} */
const isOptions = (type) =>
  !(type.isIntersection() ? type.types : [type]).some((part) => part.symbol?.flags & ts.SymbolFlags.Class) &&
  Boolean(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) &&
  type.getProperties().some(({ flags }) => flags & ts.SymbolFlags.Optional);

/**
 * The names of the arguments of all its overloads, and the symbols of their options.
 * @type {(checker: ts.TypeChecker, signatures: readonly ts.Signature[]) => { names: string[], options: ts.Symbol[] }}
 */
export function argumentsOf(checker, signatures) {
  const all = signatures.flatMap(({ parameters }) =>
    parameters.flatMap((parameter) => {
      const type = checker.getTypeOfSymbol(parameter);
      const isRest = /** @type {ts.ParameterDeclaration} */ (parameter.valueDeclaration).dotDotDotToken;
      const elements = isRest ? elementsOf(checker, type) : [];
      return elements.length > 0 ? elements : [{ name: parameter.name, type }];
    }),
  );
  const options = all
    .filter(({ name = "options" }) => name === "options")
    .flatMap(({ type }) => choicesOf(type.isTypeParameter() ? (type.getConstraint() ?? type) : type).filter(isOptions))
    .flatMap((type) => type.getProperties());
  return {
    names: [...new Set(all.flatMap(({ name = "options" }) => (name === "options" ? [] : name)))],
    options: options.filter(({ name }, at) => options.findIndex((other) => other.name === name) === at),
  };
}

/**
 * The types that an editor names when it shows those overloads.
 * @type {(checker: ts.TypeChecker, signatures: readonly ts.Signature[]) => ts.Symbol[]}
 */
export function typesNamedBy(checker, signatures) {
  const found = /** @type {Set<ts.Symbol>} */ (new Set());
  /** @param {ts.Node} node */
  function visit(node) {
    const name = ts.isTypeReferenceNode(node) ? node.typeName : ts.isImportTypeNode(node) ? node.qualifier : undefined;
    const symbol = name && checker.getSymbolAtLocation(name);
    if (symbol && !(symbol.flags & ts.SymbolFlags.TypeParameter)) found.add(symbol);
    node.forEachChild(visit);
  }
  for (const { declaration } of signatures) if (declaration) visit(declaration);
  return [...found];
}
