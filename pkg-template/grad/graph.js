// An expression as a graph, in which its derivative can be built, and the way from and to the steps that the core takes.

import { Steps } from "../arguments.js";
import { failure } from "../errors.js";
import { STEPS } from "../generated/tables.js";
import { expressionOf } from "../math/expr.js";
import { codeOf } from "../math/parse.js";

/**
 * @typedef {object} Node
 * @property {string} name As in `STEPS`.
 * @property {number} detail For a leaf: which hole it is, its number, or its axis.
 * @property {Node[]} operands
 * @property {boolean} isComplex
 *
 * @typedef {{ steps: Steps, holes: number[] }} Formula With the details of the holes that it uses.
 */

/** The steps of more values would be more arguments than a function may have in Safari. */
const MAX_VALUES = 8000;

/** The operations that take complex numbers and give real ones. */
const GIVE_REAL = ["==", "!=", "abs", "re", "im", "isNaN", "isFinite"];

/** @type {(name: string, detail: number, isComplex?: boolean) => Node} */
export const leaf = (name, detail, isComplex = name === "I") => ({ name, detail, operands: [], isComplex });

/** @type {(node: Node, number: number) => boolean} */
export const isLiteral = ({ name, detail }, number) => name === "number" && detail === number;

/** @type {(name: string, operands: Node[]) => Node} */
function operation(name, operands) {
  const [a, b] = operands;
  if ((name === "conj" || name === "re") && !a.isComplex) return a;
  if (name === "conj" && a.name === "conj") return a.operands[0];
  // This is smooth at 0, though `abs` is not.
  if (name === "**" && a.name === "abs" && isLiteral(b, 2)) return graph`re(${a.operands[0]} * conj(${a.operands[0]}))`;
  return { name, detail: 0, operands, isComplex: !GIVE_REAL.includes(name) && operands.some((one) => one.isComplex) };
}

/** @type {(steps: Steps, holes: Node[]) => Node} */
export function graphOf({ numbers }, holes) {
  /** @type {Node[]} */
  const stack = [];
  for (let at = 0; at < numbers.length; at += 2) {
    const [[name, arity], detail] = [STEPS[numbers[at]], numbers[at + 1]];
    if (arity > 0) stack.push(operation(name, stack.splice(-arity)));
    else stack.push(name === "hole" ? holes[detail] : name === "name" ? stack[detail] : leaf(name, detail));
  }
  return stack[stack.length - 1];
}

/**
 * The template tag for an expression whose holes hold nodes, or numbers that become part of it.
 * @type {(text: TemplateStringsArray, ...holes: (Node | number)[]) => Node}
 */
export function graph(text, ...holes) {
  const nodes = holes.map((hole) => (typeof hole === "number" ? leaf("number", hole) : hole));
  return graphOf(/** @type {Steps} */ (expressionOf(text, holes)[0]), nodes);
}

/** @type {(root: Node) => Node[]} All that it is made of, each after its operands. */
export function inOrder(root) {
  const [done, path] = [new Set(), [root]];
  while (path.length > 0) {
    const next = path[path.length - 1].operands.find((operand) => !done.has(operand));
    if (next) path.push(next);
    else done.add(path.pop());
  }
  return [...done];
}

/**
 * Each value is left on the stack and recalled from there, so equal parts are computed once.
 * @type {(root: Node) => Formula}
 */
export function formulaOf(root) {
  const [numbers, holes] = /** @type {number[][]} */ ([[], []]);
  const [placeOfNode, placeOfKey, recall] = [new Map(), new Map(), codeOf("name")];
  for (const node of inOrder(root)) {
    const places = node.operands.map((operand) => placeOfNode.get(operand));
    const key = `${node.name} ${node.detail} ${places}`;
    if (!placeOfKey.has(key)) {
      placeOfKey.set(key, placeOfKey.size);
      const detail = node.name === "hole" ? holes.push(node.detail) - 1 : node.detail;
      numbers.push(...places.flatMap((place) => [recall, place]), codeOf(node.name), detail);
    }
    placeOfNode.set(node, placeOfKey.get(key));
  }
  if (placeOfKey.size > MAX_VALUES)
    throw failure("TOO_LARGE", `the derivative of an expression has more than ${MAX_VALUES} terms: split that in two`);
  return { steps: new Steps(numbers), holes };
}
