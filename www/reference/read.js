// Finds all that the package exports, with its comments, from the declarations in dist/. So an editor and the reference have
// the same text, and the site needs no Rust.

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import ts from "typescript";
import { ROOT } from "../../scripts/shell.js";
import { parseComment } from "./comment.js";
import { argumentsOf, typesNamedBy } from "./signatures.js";

/**
 * @import { Comment, Term } from "./comment.js"
 *
 * @typedef {object} Own
 * @property {"function" | "class" | "type"} kind An interface that has methods counts as a class.
 * @property {string} name As a program writes it, such as "linalg.solve" or "GpuArray.reshape".
 * @property {string[]} aliases Other precisions of the same routine, and other names of the same function.
 * @property {string} entry What it is imported from.
 * @property {string} [owner] For a method, its class.
 * @property {Term[]} properties
 * @property {{ params: string[], options: string[], types: Term[] }} declared What its type has, and the types that it names.
 *
 * @typedef {Comment & Own} Item
 */

const DIST = join(ROOT, "dist");
const { Alias, Class, Constructor, Method, Module, Optional, Type } = ts.SymbolFlags;

/** Each entry that has types, with their file. The routines' own subpaths only repeat the root. */
export const ENTRIES = Object.entries(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).exports)
  .filter(([path, { types }]) => types && !path.includes("*"))
  .map(([path, { types }]) => ({ entry: `ferroblas${path.slice(1)}`, file: join(ROOT, types) }));

export const COMPILER_OPTIONS = { module: ts.ModuleKind.NodeNext, strict: true, types: [], skipLibCheck: true };

/** globals.d.ts only adds to the host's own types. @param {ts.Symbol} symbol */
const isOurs = ({ declarations = [] }) =>
  declarations
    .map((node) => resolve(node.getSourceFile().fileName))
    .some((file) => file.startsWith(DIST) && !file.endsWith("globals.d.ts"));

/** @param {ts.Symbol} symbol */
function commentOf({ valueDeclaration, declarations }) {
  const node = valueDeclaration ?? declarations?.[0];
  return (node && ts.getJSDocCommentsAndTags(node).findLast(ts.isJSDoc)?.getText()) ?? "";
}

/** @type {(symbol: ts.Symbol) => Term} */
function termOf(symbol) {
  const { summary, details } = parseComment(commentOf(symbol));
  return { name: symbol.name, text: `${summary} ${details}`.trim(), isOptional: Boolean(symbol.flags & Optional) };
}

class Reader {
  program = ts.createProgram(
    ENTRIES.map(({ file }) => file),
    COMPILER_OPTIONS,
  );
  checker = this.program.getTypeChecker();
  /** @type {Map<ts.Symbol, Item>} */
  items = new Map();
  /** The functions so far, by their comments. @type {Map<string, Item>} */
  byComment = new Map();

  /** @param {ts.Symbol} symbol */
  original = (symbol) => (symbol.flags & Alias ? this.checker.getAliasedSymbol(symbol) : symbol);

  /** @type {(symbol: ts.Symbol, own: Pick<Own, "kind" | "name" | "entry" | "owner">) => Item} */
  add(symbol, own) {
    const declared = { params: [], options: [], types: [] };
    const item = { ...parseComment(commentOf(symbol)), aliases: [], properties: [], declared, ...own };
    this.items.set(symbol, item);
    return item;
  }

  /** @type {(symbol: ts.Symbol, signatures: readonly ts.Signature[], own: Pick<Own, "name" | "entry" | "owner">) => void} */
  addFunction(symbol, signatures, own) {
    const comment = commentOf(symbol);
    const twin = this.byComment.get(comment);
    if (twin && comment) {
      if (own.entry === twin.entry) twin.aliases.push(own.name);
      return;
    }
    const item = this.add(symbol, { kind: "function", ...own });
    const { names, options } = argumentsOf(this.checker, signatures);
    const types = typesNamedBy(this.checker, signatures).map(this.original).filter(isOurs).map(termOf);
    item.declared = { params: names, options: options.map(({ name }) => name), types };
    // An option that many functions share is explained where it is declared.
    const isShared = (/** @type {ts.Symbol} */ option) => !item.options.some(({ name }) => name === option.name);
    item.options.push(...options.filter(isShared).map(termOf));
    this.byComment.set(comment, item);
  }

  /** @type {(symbol: ts.Symbol, name: string, entry: string) => void} */
  addType(symbol, name, entry) {
    const type = this.checker.getDeclaredTypeOfSymbol(symbol);
    // What it inherits is on the page of its base, if that has one.
    const base = type.isClass() ? type.getBaseTypes()?.[0] : undefined;
    const inherited = base?.symbol.name === "Handle" ? [] : (base?.getProperties() ?? []).map(({ name }) => name);
    const isRecord = type.isClassOrInterface() || ts.isTypeLiteralNode(Object(symbol.declarations?.[0]).type);
    const statics = symbol.flags & Class ? this.checker.getTypeOfSymbol(symbol).getProperties() : [];
    const members = [
      ...statics.filter(({ flags }) => flags & Method),
      ...(isRecord ? type.getProperties() : []),
    ].filter((member) => isOurs(member) && /^\w+$/.test(member.name) && !inherited.includes(member.name));
    const isClass = symbol.flags & Class || (type.isClassOrInterface() && members.some(({ flags }) => flags & Method));
    const methods = members.filter(({ flags }) => isClass && flags & Method);
    const item = this.add(symbol, { kind: isClass ? "class" : "type", name, entry });
    item.properties = members.filter((member) => !methods.includes(member)).map(termOf);

    const maker = [...(symbol.members?.values() ?? [])].find(({ flags }) => flags & Constructor);
    if (maker && !parseComment(commentOf(maker)).isInternal) {
      const signatures = this.checker.getTypeOfSymbol(symbol).getConstructSignatures();
      this.addFunction(maker, signatures, { name: `new ${name}`, entry, owner: name });
    }
    for (const method of methods) {
      const signatures = this.checker.getTypeOfSymbol(method).getCallSignatures();
      this.addFunction(method, signatures, { name: `${name}.${method.name}`, entry, owner: name });
    }
  }

  /** @type {(symbol: ts.Symbol, name: string, entry: string) => void} */
  addExport(symbol, name, entry) {
    if (symbol.flags & Module) return this.addModule(symbol, `${name}.`, entry);
    if (symbol.flags & Type) return this.items.has(symbol) ? undefined : this.addType(symbol, name, entry);
    const type = this.checker.getTypeOfSymbol(symbol);
    if (type.getCallSignatures().length > 0) this.addFunction(symbol, type.getCallSignatures(), { name, entry });
    for (const member of type.getProperties()) this.addExport(member, `${name}.${member.name}`, entry);
  }

  /** @type {(module: ts.Symbol, prefix: string, entry: string) => void} */
  addModule(module, prefix, entry) {
    const isGroup = (/** @type {ts.Symbol} */ symbol) => Number(Boolean(this.original(symbol).flags & Module));
    // A function that is also in a group is known by its shorter name.
    for (const symbol of this.checker.getExportsOfModule(module).toSorted((a, b) => isGroup(a) - isGroup(b))) {
      // The root has this group only for the classic script; programs import it from its own entry.
      if (symbol.name !== "math") this.addExport(this.original(symbol), prefix + symbol.name, entry);
    }
  }
}

/** @returns {Item[]} */
export function readReference() {
  const reader = new Reader();
  for (const { entry, file } of ENTRIES) {
    const source = /** @type {ts.SourceFile} */ (reader.program.getSourceFile(file));
    reader.addModule(/** @type {ts.Symbol} */ (reader.checker.getSymbolAtLocation(source)), "", entry);
  }
  return [...reader.items.values()];
}
