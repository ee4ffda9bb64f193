// Scaled dot-product attention.

import { countOf, isSameShape, shown } from "../arrays/shapes.js";
import { invalid, summary } from "../errors.js";
import * as nn from "../generated/layers/operations.js";
import { flagOf, multiplied } from "../math/composing.js";
import { anyExpr as expr, exprAs, inType } from "../math/expr.js";
import { softmax } from "./activations.js";
import { dropout } from "./dropout.js";
import { areFusable, resultOf, run, withRule } from "./kernels.js";
import { layer, realOperand } from "./layer.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import * as T from "./types.js"
 */

/** The kernel takes heads whose size is a multiple of the first, up to the second. */
const [HEAD_STEP, MAX_HEAD] = [4, 256];

/** @type {(x: AnyArray) => { sequences: number, heads: number, tokens: number, size: number }} */
function sizesOf({ shape }) {
  const [tokens, size] = shape.slice(-2);
  return { sequences: countOf(shape.slice(0, -3)), heads: shape.at(-3) ?? 1, tokens, size };
}

/** @type {(x: AnyArray) => AnyArray} As the kernel has it: a row for each token, with its heads end to end. */
function byTokens(x) {
  const { sequences, heads, tokens, size } = sizesOf(x);
  const swapped = x.reshape([sequences, heads, tokens, size]).transpose([0, 2, 1, 3]);
  return inType(Float32Array, swapped.reshape([sequences * tokens, heads * size]));
}

/** @type {(given: AnyArray[], causal: boolean, scale: number) => AnyArray} It never stores the scores. */
function fused(given, causal, scale) {
  const [{ sequences, heads, tokens, size }, { tokens: keys }] = given.map(sizesOf);
  const [inputs, { device }, options] = [given.map(byTokens), given[0], { scale, causal, sequences }];
  const limits = causal
    ? exprAs(Uint32Array, [sequences, tokens], device)`min(col, ${keys - 1})`.reshape(-1)
    : exprAs(Uint32Array, [sequences], device)`${keys}`;
  const result = resultOf(nn.attention, inputs[0].shape, [...inputs, limits, size], options);
  withRule("attention", inputs, result, () => ({
    kept: { q: inputs[0], k: inputs[1], v: inputs[2], limits },
    backward: ({ q, k, v, limits }, [grad], { addInPlace }) =>
      addInPlace(inputs, (places) => run(nn.attentionBackward, [q, k, v, limits, size, grad, ...places, options])),
  }));
  return result.reshape([sequences, tokens, heads, size]).transpose([0, 2, 1, 3]).reshape(given[0].shape);
}

/** @type {(x: AnyArray, heads: number) => AnyArray} Keys or values, with each head repeated for those of q that share it. */
function forEachHead(x, heads) {
  const own = sizesOf(x).heads;
  if (own === 1 || heads === 1 || own === heads) return x;
  const groups = x.slice`..., None, :, :`;
  return groups.broadcastTo(groups.shape.with(-3, heads / own)).reshape(x.shape.with(-3, heads));
}

/** @type {(given: AnyArray[], causal: boolean, scale: number, options: Record<string, any>) => AnyArray} */
function composed([q, ...others], causal, scale, { mask, bias, dropoutP, seed }) {
  const [k, v] = others.map((x) => forEachHead(x, sizesOf(q).heads));
  const products = multiplied(q, k.T);
  const [kept, added] = Object.entries({ mask, bias }).map(([name, value]) => value && realOperand(value, name));
  for (const array of [kept, added]) array?.broadcastTo(products.shape);
  const isKept = kept ? exprAs(Float32Array)`${kept} != 0` : 1;
  const scores = expr`${isKept} && (!${causal} || col <= row) ? ${products} * ${scale} + ${added ?? 0} : -Infinity`;
  // A query that sees no key gives zeros.
  const sees = expr.sum({ axis: -1, keepDims: true })`${scores} != -Infinity`;
  const weights = expr`${sees} ? ${softmax(expr`${sees} ? ${scores} : 0`)} : 0`;
  return multiplied(dropoutP === undefined ? weights : dropout(weights, dropoutP, { seed }), v);
}

/** @type {(q: AnyArray, k: AnyArray, v: AnyArray) => void} */
function checkShapes(q, k, v) {
  const [ofQ, ofK, ofV] = [q, k, v].map(sizesOf);
  const isGrouped = (/** @type {number} */ heads) => ofQ.heads === 1 || heads === ofQ.heads || ofQ.heads % heads === 0;
  const fault = [
    [q, k, v].some(({ ndim }) => ndim < 2) && "each must end in tokens × features",
    ofQ.size !== ofK.size && "q and k must have as many features",
    ofK.tokens !== ofV.tokens && "k and v must have as many tokens",
    !(isGrouped(ofK.heads) && isGrouped(ofV.heads)) && "the heads of q must be a multiple of those of k and v",
  ].find(Boolean);
  if (fault)
    throw invalid(`q, k and v have shapes ${[q, k, v].map(({ shape }) => shown(shape)).join(", ")}, but ${fault}`);
}

/**
 * Scaled dot-product attention: softmax(q · kᵀ · scale + bias) · v.
 *
 * A query that sees no key gives zeros. The scores are never stored if it is in f32, has no `mask`, `bias` or
 * `dropoutP`, k and v have one shape, and the features are a multiple of 4, up to 256.
 * @param q The queries, of shape [..., heads, tokens, features], or only the last two.
 * @param k The keys, in that form and with as many features. They may have fewer heads, which those of q then share.
 * @param v The values, with as many tokens as k. They may have fewer heads too.
 * @option isCausal Lets token i see only keys 0 to i. By default false.
 * @option scale By default 1 / √features.
 * @option mask Hides a key where it is 0. It broadcasts to [..., heads, queries, keys]. By default none is hidden.
 * @option bias Is added to the scores, and broadcasts in the same way. By default there is none.
 * @option dropoutP The chance of dropping each weight, by default 0.
 * @returns The shape of q with the features of v, in floats of their widest precision.
 * @throws `INVALID_ARGUMENT` if the heads of q are no multiple of those of k and v.
 * @python torch.nn.functional.scaled_dot_product_attention
 * @job transformer, self-attention
 * @example
 * // The keys are alike, so each token gets the mean of the values that it sees.
 * const [q, v] = [array([[0], [0]]), array([[1], [3]])];
 * console.log(await attention(q, q, v, { isCausal: true }).toArray()); // ≈ [[1], [2]]
 * @type {T.Attention}
 */
export const attention = /* @__PURE__ */ layer(
  "attention",
  3,
  ["isCausal", "scale", "mask", "bias", "dropoutP", "seed"],
  (options, ...given) => {
    const [q, k, v] = ["q", "k", "v"].map((name, at) => realOperand(given[at], name));
    checkShapes(q, k, v);
    const [{ size, heads }, causal] = [sizesOf(q), flagOf("isCausal", options.isCausal) ?? false];
    const { scale = 1 / Math.sqrt(Math.max(size, 1)), mask, bias, dropoutP = 0 } = options;
    if (!Number.isFinite(scale)) throw invalid(`scale must be a finite number; received ${summary(scale)}`);
    const isPlain = mask === undefined && bias === undefined && dropoutP === 0;
    const isAlike =
      isSameShape(k.shape, v.shape) && q.ndim === k.ndim && isSameShape(q.shape.slice(0, -3), k.shape.slice(0, -3));
    const suitsKernel = isAlike && sizesOf(k).heads <= heads && size % HEAD_STEP === 0 && size <= MAX_HEAD;
    return isPlain && suitsKernel && areFusable(q, k, v)
      ? fused([q, k, v], causal, scale)
      : composed([q, k, v], causal, scale, options);
  },
);
