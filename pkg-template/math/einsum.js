// Einstein's notation. The operands are multiplied two at a time, each pair as a matrix product where it is one.

import { viewOf } from "../arrays/handles.js";
import { countOf, MAX_RANK, shown } from "../arrays/shapes.js";
import { during, invalid, summary } from "../errors.js";
import { isPlainObject } from "../realms.js";
import { multiplied, operand, shapedAs, withOwnResults } from "./composing.js";
import { optionsOf } from "./compute.js";
import { anyExpr as expr, inType } from "./expr.js";
import { typeOf, widened } from "./promotion.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./types.js"
 * @typedef {{ array: AnyArray, labels: string[] }} Term An array with a label for each axis. Without any, it is one number.
 * @typedef {Map<string, number>} Sizes
 */

const MAX_OPERANDS = 32;
const GROUP = /^([a-zA-Z]*)(\.\.\.)?([a-zA-Z]*)$/;

/** The labels of the axes that '...' stands for are digits. They count from the right, so that those axes broadcast. */
const unnamed = (/** @type {number} */ count) => Array.from({ length: count }, (_, at) => String(count - 1 - at));

/** @type {(text: unknown, shapes: number[][]) => { inputs: string[][], output: string[], sizes: Sizes }} */
function parse(text, shapes) {
  if (typeof text !== "string")
    throw invalid(`the first argument must be a text such as "ij,jk->ik"; received ${summary(text)}`);
  /** @type {(fault: string) => never} */
  const refuse = (fault) => {
    throw invalid(`${summary(text)}, for shapes ${shapes.map(shown).join(" and ")}: ${fault}`);
  };
  const [left, right, ...rest] = text.replace(/\s/g, "").split("->");
  const groups = left.split(",");
  const split = (/** @type {string} */ group) =>
    GROUP.exec(group) ?? refuse(`${summary(group)} may have only letters, and one '...'`);
  if (rest.length > 0) refuse("it may have only one '->'");
  if (groups.length !== shapes.length) refuse(`it names ${groups.length} arrays, and there are ${shapes.length}`);

  /** @type {Sizes} */
  const sizes = new Map();
  const inputs = groups.map((group, at) => {
    const [[, before, dots, after], shape] = [split(group), shapes[at]];
    const others = shape.length - before.length - after.length;
    if (group === "" && countOf(shape) === 1) return [];
    if (dots ? others < 0 : others !== 0)
      refuse(`'${group}' does not name the ${shape.length} axes of ${shown(shape)}`);
    const labels = [...before, ...unnamed(others), ...after];
    for (const [axis, label] of labels.entries()) {
      const [known, size] = [sizes.get(label) ?? 1, shape[axis]];
      const isDiagonal = shape[labels.indexOf(label)] === size;
      if (!isDiagonal || (known !== size && known !== 1 && size !== 1))
        refuse(
          `${/\d/.test(label) ? "an axis of '...'" : `'${label}'`} has both size ${isDiagonal ? known : shape[labels.indexOf(label)]} and size ${size}`,
        );
      sizes.set(label, size === 1 ? known : size);
    }
    return labels;
  });

  const all = inputs.flat();
  const spread = unnamed(new Set(all.filter((label) => /\d/.test(label))).size);
  const single = all.filter((label) => !spread.includes(label) && all.indexOf(label) === all.lastIndexOf(label));
  const [, before, dots, after] = split(right ?? `...${single.sort().join("")}`);
  if (!dots && spread.length > 0) refuse("the result needs a '...' too");
  const output = [...before, ...spread, ...after];
  for (const [at, label] of output.entries()) {
    if (!sizes.has(label)) refuse(`the result has '${label}', which no operand has`);
    if (output.indexOf(label) < at) refuse(`the result has '${label}' twice`);
  }
  if (output.length > MAX_RANK)
    refuse(`the result would have ${output.length} axes, and an array has at most ${MAX_RANK}`);
  return { inputs, output, sizes };
}

/**
 * A view with an axis for each of these labels. It has a size of 1 for one that the term lacks, and is the diagonal for one
 * that it has twice. The term's other axes must have a size of 1.
 * @type {(term: Term, wanted: string[]) => AnyArray}
 */
const arranged = ({ array, labels }, wanted) =>
  viewOf(array, ({ origin, shape, strides }) => {
    const axes = (wanted.length > 0 ? wanted : [""]).map((label) =>
      [...labels.keys()].filter((axis) => labels[axis] === label),
    );
    return {
      origin,
      shape: axes.map(([first]) => shape[first] ?? 1),
      strides: axes.map((same) => same.reduce((sum, axis) => sum + strides[axis], 0)),
      isMadeByColumns: false,
    };
  });

/**
 * Sums over its labels that are not needed.
 * @type {(term: Term, needed: string[]) => Term}
 */
function summedTo(term, needed) {
  const labels = term.labels.filter((label) => needed.includes(label));
  const axis = [...term.labels.keys()].filter((at) => !needed.includes(term.labels[at]));
  return axis.length > 0 ? { array: expr.sum({ axis })`${term.array}`, labels } : term;
}

/**
 * The product of two terms, summed over the labels that are not `needed`. It has the others in their order there, if a matrix
 * product can.
 * @type {(first: Term, second: Term, needed: string[], sizes: Sizes) => Term}
 */
function contract(first, second, needed, sizes) {
  let [a, b] = [summedTo(first, [...needed, ...second.labels]), summedTo(second, [...needed, ...first.labels])];
  /** @type {(own: Term, other: Term) => string[]} */
  const onlyIn = (own, other) => needed.filter((label) => own.labels.includes(label) && !other.labels.includes(label));
  if (needed.indexOf(onlyIn(b, a)[0]) < needed.indexOf(onlyIn(a, b)[0])) [a, b] = [b, a];
  const [rows, cols] = [onlyIn(a, b), onlyIn(b, a)];
  const leading = needed.filter((label) => a.labels.includes(label) && b.labels.includes(label));
  const inner = a.labels.filter((label) => !needed.includes(label));

  const labels = needed.filter((label) => a.labels.includes(label) || b.labels.includes(label));
  if (inner.length === 0) return { array: expr`${arranged(a, labels)} * ${arranged(b, labels)}`, labels };
  if (rows.length + cols.length === 0) {
    const axis = inner.map((label) => a.labels.indexOf(label));
    const array = expr.sum({ axis })`${a.array} * ${arranged(b, a.labels)}`;
    return { array, labels: a.labels.filter((label) => needed.includes(label)) };
  }
  const shapeOf = (/** @type {string[]} */ group) => group.map((label) => Number(sizes.get(label)));
  /** @type {(term: Term, ...groups: string[][]) => AnyArray} */
  const matrices = (term, ...groups) =>
    arranged(term, groups.flat()).reshape(groups.map((group) => countOf(shapeOf(group))));
  const product = multiplied(matrices(a, leading, rows, inner), matrices(b, leading, inner, cols));
  return { array: shapedAs(product, shapeOf([...leading, ...rows, ...cols])), labels: [...leading, ...rows, ...cols] };
}

/**
 * Multiplies the pair of terms whose product is smallest, and returns the terms that are left.
 * @type {(terms: Term[], output: string[], sizes: Sizes) => Term[]}
 */
function withOneFewer(terms, output, sizes) {
  const pairs = terms.flatMap((a, at) =>
    terms.slice(at + 1).map((b) => {
      const others = terms.filter((term) => term !== a && term !== b);
      const needed = [...new Set([...output, ...others.flatMap(({ labels }) => labels)])];
      const kept = needed.filter((label) => a.labels.includes(label) || b.labels.includes(label));
      return { a, b, others, needed, size: countOf(kept.map((label) => Number(sizes.get(label)))) };
    }),
  );
  const { a, b, others, needed } = pairs.reduce((best, pair) => (pair.size < best.size ? pair : best));
  return [...others, contract(a, b, needed, sizes)];
}

/**
 * Sums of products, in Einstein's notation.
 *
 * Operands are multiplied in pairs, by `matmul` where that can.
 * @usage einsum(text, ...operands, { out })
 * @param text A letter for each axis of each operand, and after `->` those of the result. Other letters are summed
 *   over, one that comes twice in an operand takes a diagonal, and `...` stands for leading axes. Without `->`, the
 *   result has the letters that come once, in alphabetical order.
 * @param operands From 1 to 32 arrays.
 * @returns An array with the result's axes, in the operands' widest type.
 * @throws `INVALID_ARGUMENT` if a letter has two sizes, or the text does not name every axis.
 * @python np.einsum, np.tensordot
 * @job tensor contraction
 * @example
 * const A = array([[1, 2], [3, 4]]);
 * console.log(await einsum("ij,ij->i", A, A).toArray()); // → [5, 25]
 * @type {<const Operands extends readonly T.Operand[]>(text: string,
 *   ...args: [...operands: Operands] | [...operands: Operands, options: T.Into<T.Contracted<Operands>>])
 *   => T.Contracted<Operands>}
 */
export const einsum = (text, /** @type {unknown[]} */ ...args) =>
  during("einsum", () => {
    const { out } = optionsOf(isPlainObject(args.at(-1)) ? args.pop() : undefined, "out");
    if (args.length === 0 || args.length > MAX_OPERANDS)
      throw invalid(`it takes 1 to ${MAX_OPERANDS} arrays; received ${args.length}`);
    return withOwnResults(() => {
      const arrays = args.map((given, at) => operand(given, `operand ${at + 1}`));
      const { inputs, output, sizes } = parse(
        text,
        arrays.map(({ shape }) => shape),
      );
      const { Host } = widened(...arrays.map(typeOf));
      let terms = arrays.map((array, at) => {
        // An axis that only broadcasts is left out.
        const labels = [...new Set(inputs[at].filter((label, axis) => array.shape[axis] === sizes.get(label)))];
        const view = arranged({ array, labels: inputs[at] }, labels);
        return { array: inType(Host, view), labels };
      });
      while (terms.length > 1) terms = withOneFewer(terms, output, sizes);
      return /** @type {any} */ (arranged(summedTo(terms[0], output), output));
    }, out);
  });
