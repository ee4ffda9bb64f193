// Differentiates a whole expression. The gradient of each operand is one expression too, with any sum over its repeats fused in.
//
// Both sides of a choice are computed, so that which is not taken may be NaN, and so may its slope. Each gradient therefore
// comes with a *reach*, which is 0 for an element that has no bearing on the result. There, NaN counts as 0.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { Region } from "../arrays/region.js";
import { compute } from "../math/compute.js";
import { exprAs, inType } from "../math/expr.js";
import { isComputedInDouble, typeOf, widened } from "../math/promotion.js";
import { formulaOf, graph, graphOf, inOrder, leaf } from "./graph.js";
import { isSameView } from "./memory.js";
import { CHOICES, CURVED, LINEAR } from "./slopes.js";
import { broadcastAxes } from "./sums.js";

/**
 * @import { Steps } from "../arguments.js"
 * @import { AnyArray } from "../math/composing.js"
 * @import { Formula, Node } from "./graph.js"
 * @import { Inputs, Varies } from "./tape.js"
 *
 * @typedef {{ grad: Node, reach: Node, isSafe: boolean }} Term One use's share. It is safe if it is 0 wherever the reach is.
 * @typedef {{ same: number, isComplex: boolean, varies: boolean }} Hole With the first hole that holds the same array.
 * @typedef {{ gradients: Map<number, Formula>, isPicked?: Formula, reach?: Formula }} Derivative
 *   With the reach of all the operands together, unless one has that of the result.
 */

const SLOPES = { ...CHOICES, ...LINEAR, ...CURVED };

/** The holes that a derivative has besides those of its expression: for the gradient of the result, and for an extreme. */
const [GRAD, EXTREME] = [-1, -2];

/** @type {(term: Term) => Node} */
const guarded = ({ grad, reach, isSafe }) => (isSafe ? grad : graph`${reach} || !isNaN(${grad}) ? ${grad} : 0`);

/** @type {(terms: Term[]) => Term} */
const totalOf = (terms) => ({
  grad: terms.map(guarded).reduce((sum, grad) => graph`${sum} + ${grad}`),
  reach: [...new Set(terms.map(({ reach }) => reach))].reduce((any, reach) => graph`${any} || ${reach}`),
  isSafe: true,
});

/** @type {(grad: Node, node: Node) => Node} A real number has a real gradient. */
const fitted = (grad, node) => (node.isComplex ? grad : graph`re(${grad})`);

/** @type {(node: Node, term: Term, varying: Set<Node>) => (Term | undefined)[]} A term for each operand. */
function termsOf(node, { grad, reach, isSafe }, varying) {
  const { name, operands } = node;
  const reaches = CHOICES[name]?.(reach, operands, node);
  return (SLOPES[name]?.(grad, operands, node) ?? []).map((own, at) => {
    // A constant factor may be a mask.
    const mask = name === "*" ? operands[1 - at] : undefined;
    const isMasked = mask && mask.name !== "number" && !varying.has(mask);
    return (
      own && {
        grad: fitted(own, operands[at]),
        reach: reaches?.[at] ?? (isMasked ? graph`${reach} && ${mask} != 0` : reach),
        isSafe: isSafe && !CURVED[name],
      }
    );
  });
}

/** @type {(steps: Steps, holes: Hole[], isComplex: boolean, picks: boolean) => Derivative} */
function derive(steps, holes, isComplex, picks) {
  const leaves = holes.map((hole, at) => leaf("hole", at, hole.isComplex));
  const root = graphOf(
    steps,
    holes.map(({ same }) => leaves[same]),
  );
  const [nodes, varying] = [inOrder(root), new Set(leaves.filter((_, at) => holes[at].varies))];
  for (const node of nodes) {
    if (node.name in SLOPES && node.operands.some((operand) => varying.has(operand))) varying.add(node);
  }
  const [given, isPicked] = [leaf("hole", GRAD, isComplex), graph`${root} == ${leaf("hole", EXTREME)}`];
  const seed = picks ? graph`${isPicked} || isNaN(${given}) ? ${given} : 0` : given;
  const first = { grad: fitted(graph`conj(${seed})`, root), reach: graph`${seed} != 0`, isSafe: true };
  const [uses, gradients] = [new Map([[root, [first]]]), new Map()];
  for (const node of nodes.reverse()) {
    const terms = uses.get(node);
    if (!terms || !varying.has(node)) continue;
    if (node.name === "hole") gradients.set(node.detail, formulaOf(graph`conj(${totalOf(terms).grad})`));
    for (const [at, term] of termsOf(node, terms.length > 1 ? totalOf(terms) : terms[0], varying).entries())
      if (term) uses.set(node.operands[at], [...(uses.get(node.operands[at]) ?? []), term]);
  }
  const last = leaves.flatMap((node) => (varying.has(node) && uses.get(node)) || []);
  const isNarrower = last.length > 0 && last.every(({ reach }) => reach !== first.reach);
  const reach = isNarrower ? formulaOf(totalOf(last).reach) : undefined;
  return { gradients, isPicked: picks ? formulaOf(isPicked) : undefined, reach };
}

/**
 * Those of each expression, by what else decides them.
 * @type {WeakMap<Steps, Map<string, Derivative>>}
 */
const known = new WeakMap();

/** @type {typeof derive} */
function derivativeOf(steps, ...kinds) {
  const [key, derivatives] = [JSON.stringify(kinds), known.get(steps) ?? new Map()];
  if (!derivatives.has(key)) known.set(steps, derivatives.set(key, derive(steps, ...kinds)));
  return derivatives.get(key);
}

/** The way back through one evaluation of an expression. */
export class Chain {
  /**
   * @param {any[]} expression Its steps, and what its holes hold.
   * @param {Varies} varies
   * @param {AnyArray} result
   * @param {{ isPrecise?: boolean, picks?: boolean }} options Whether it was computed in f64 whatever its types, and whether
   *   only the elements that equal an extreme count.
   */
  constructor([steps, ...values], varies, result, { isPrecise = false, picks = false }) {
    const holes = values.map((value, at) => ({
      same: varies(value) ? values.findIndex((other) => varies(other) && isSameView(other, value)) : at,
      isComplex: Boolean(Region.of(value) ? Region.of(value)?.dtype.Complex : typeof value === "object"),
      varies: varies(value),
    }));
    const isDouble = isPrecise || values.some((value) => Region.of(value) && isComputedInDouble(value));
    /** The gradient is widened to this, so that each test is made in the precision that it was made in before. */
    this.Class = widened(typeOf(result), dtypeOfClass(isDouble ? Float64Array : Float32Array)).Host;
    this.values = values;
    this.derivative = derivativeOf(steps, holes, Boolean(typeOf(result).Complex), picks);
  }

  get isFlat() {
    return this.derivative.gradients.size === 0;
  }

  /**
   * If the indices alone say that some elements cannot vary, as in `tril`: an array that is 0 at those.
   * @type {(shape: number[], device: GPUDevice) => AnyArray | undefined}
   */
  pattern(shape, device) {
    const { reach } = this.derivative;
    if (!reach || reach.holes.some((at) => Region.of(this.values[at]))) return undefined;
    return compute(
      "evaluate",
      [this.#filled(reach, { [GRAD]: exprAs(this.Class, shape, device)`1` }), undefined],
      device,
    );
  }

  /** The arrays that it needs, by the places of their holes. */
  get kept() {
    const { gradients, isPicked } = this.derivative;
    const places = [...gradients.values(), isPicked].flatMap((formula) => formula?.holes ?? []);
    return Object.fromEntries(places.flatMap((at) => (Region.of(this.values[at]) ? [[at, this.values[at]]] : [])));
  }

  /** @type {(formula: Formula, arrays: Record<string, AnyArray | undefined>) => unknown[]} */
  #filled({ steps, holes }, arrays) {
    return [steps, ...holes.map((at) => arrays[at] ?? this.values[at])];
  }

  /** @type {(kept: Record<string, AnyArray>, extreme: AnyArray, axes: number[]) => AnyArray} How many elements equal it. */
  countTies(kept, extreme, axes) {
    const expression = this.#filled(/** @type {Formula} */ (this.derivative.isPicked), { ...kept, [EXTREME]: extreme });
    return compute("reduce", [expression, "sum", axes, true, undefined, undefined], extreme.device);
  }

  /**
   * @param {Record<string, AnyArray>} kept
   * @param {AnyArray} grad It broadcasts to the expression's shape.
   * @param {number[]} shape
   * @param {Inputs} inputs
   * @param {AnyArray} [extreme]
   */
  backward(kept, grad, shape, { add }, extreme) {
    /** @type {Record<string, AnyArray | undefined>} */
    const arrays = { ...kept, [GRAD]: inType(this.Class, grad).broadcastTo(shape), [EXTREME]: extreme };
    for (const [at, formula] of this.derivative.gradients) {
      add(this.values[at], (wanted) => {
        const isItself = formula.steps.numbers.length === 2;
        if (isItself) return /** @type {AnyArray} */ (arrays[GRAD]);
        const [expression, axes] = [this.#filled(formula, arrays), broadcastAxes(shape, wanted)];
        return axes.some((axis) => shape[axis] !== 1)
          ? compute("reduce", [expression, "sum", axes, true, undefined, undefined], grad.device)
          : compute("evaluate", [expression, undefined], grad.device);
      });
    }
  }
}
