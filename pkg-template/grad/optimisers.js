// Steps of gradient descent. They are expressions, so they serve every element type, and can be differentiated themselves.

import { Region } from "../arrays/region.js";
import { isSameShape, shown } from "../arrays/shapes.js";
import { during, invalid, summary } from "../errors.js";
import { flagOf, joined, withOwnResults } from "../math/composing.js";
import { optionsOf } from "../math/compute.js";
import { anyExpr as expr, exprAs, inType } from "../math/expr.js";
import { isComputedInDouble, moved, typeOf } from "../math/promotion.js";
import { reduce } from "../math/reductions.js";
import { scope } from "../math/scope.js";
import { arraysIn } from "../math/trees.js";
import { floatsIn, refilled } from "./gradient.js";
import { zerosOf } from "./sums.js";

/**
 * @import { AnyArray } from "../math/composing.js"
 * @import * as T from "./types.js"
 *
 * @typedef {(text: readonly string[], ...holes: unknown[]) => AnyArray} Tag
 *
 * @typedef {object} Slot One array of the parameters.
 * @property {string} place Its key in the state.
 * @property {AnyArray} param
 * @property {AnyArray} grad
 * @property {AnyArray | number} factor What clipping multiplies the gradient by.
 * @property {number} decay
 * @property {AnyArray | number} lr
 * @property {Tag} toParam Computes the new parameters.
 *
 * @typedef {object} Method
 * @property {(params: Map<string, AnyArray>) => Record<string, { shape: number[], dtype: Function }>} layout That of its state.
 * @property {(slots: Slot[], state: Record<string, AnyArray>, toState: (key: string) => Tag) => AnyArray[]} step
 *   It gives the new parameters.
 */

const SHARED = ["lr", "weightDecay", "maxNorm"];

/** @type {(name: string, value: unknown, below?: number) => number} */
function numberOf(name, value, below = Number.POSITIVE_INFINITY) {
  if (typeof value === "number" && value >= 0 && value < below) return value;
  const range = Number.isFinite(below)
    ? `from 0 up to, but not including, ${below}`
    : "that is finite and not negative";
  throw invalid(`${name} must be a number ${range}; received ${summary(value)}`);
}

/** @type {(lr: any) => AnyArray | number} */
const rateOf = (lr = 0.001) => (Region.of(lr)?.count === 1 ? lr.reshape(1) : numberOf("lr", lr));

/**
 * The arrays of a nest, in the order of those whose places and shapes they must have.
 * @type {(nest: unknown, name: string, wanted: Map<string, { shape: number[] }>, source: string) => AnyArray[]}
 */
function matching(nest, name, wanted, source) {
  const found = arraysIn(nest, name);
  const extra = [...found.keys()].find((place) => !wanted.has(place.slice(name.length)));
  if (extra !== undefined) throw invalid(`${name} must match ${source}, but has ${extra} as well`);
  return [...wanted].map(([place, { shape }]) => {
    const array = found.get(name + place);
    if (array && isSameShape(array.shape, shape)) return array;
    const fault = array ? `has shape ${shown(array.shape)}, and not ${shown(shape)}` : "is missing";
    throw invalid(`${name} must match ${source}, but ${name}${place} ${fault}`);
  });
}

/** @type {(grads: AnyArray[], maxNorm: number) => AnyArray} A norm that is not finite gives NaN, since 0 would hide the fault. */
function clippingFactor(grads, maxNorm) {
  const norms = grads.map((grad) => reduce("norm", grad, {}));
  const norm = reduce("norm", joined(norms, 0), {});
  return expr`isFinite(${norm}) ? (${norm} > ${maxNorm} ? ${maxNorm} / ${norm} : 1) : NaN`;
}

/** @type {(params: unknown) => Map<string, AnyArray>} */
function placesOf(params) {
  floatsIn(params, "params");
  return arraysIn(params, "");
}

/** @type {(params: Map<string, AnyArray>) => Function} The type of what all the parameters share. */
const precisionOf = (params) => ([...params.values()].some(isComputedInDouble) ? Float64Array : Float32Array);

/** @type {(name: string, options: Record<string, any>, method: Method) => T.Optimiser} */
function optimiser(name, { lr: given, weightDecay = 0, maxNorm }, { layout, step }) {
  const rate = rateOf(given);
  if (typeof weightDecay !== "function") numberOf("weightDecay", weightDecay);
  if (maxNorm !== undefined) numberOf("maxNorm", maxNorm);
  const decayOf = (/** @type {AnyArray} */ param) =>
    numberOf("weightDecay", typeof weightDecay === "function" ? weightDecay(param) : weightDecay);

  /** @type {(params: unknown, given: unknown, state: any, out: any) => any} */
  function update(params, given, state, out) {
    const places = placesOf(params);
    const [forms, grads] = [Object.entries(layout(places)), matching(given, "grad", places, "params")];
    const ofState = new Map(forms.map(([key, form]) => [`.${key}`, form]));
    matching(state, "state", ofState, "what init gives for params");
    if (out) matching(out.state, "out.state", ofState, "state");
    const targets = out && matching(out.params, "out.params", places, "params");
    const [decays, factor] = [
      [...places.values()].map(decayOf),
      maxNorm === undefined ? 1 : clippingFactor(grads, maxNorm),
    ];
    const lr = typeof rate === "number" ? rate : inType(precisionOf(places), rate);
    const slots = [...places].map(([place, param], at) => {
      const toParam = out ? expr.into(targets[at]) : exprAs(param.dtype);
      return { place: `params${place}`, param, grad: grads[at], factor, decay: decays[at], lr, toParam };
    });
    const next = { ...state };
    /** @type {(key: string) => Tag} */
    const toState =
      (key) =>
      (text, ...holes) => {
        next[key] = (out ? expr.into(out.state[key]) : exprAs(state[key].dtype))(text, ...holes);
        return next[key];
      };
    return { params: refilled(params, step(slots, state, toState)), state: next };
  }

  return {
    init: (params) =>
      during(`${name}.init`, () => {
        const places = placesOf(params);
        const [{ device }] = places.values();
        const forms = Object.entries(layout(places));
        return Object.fromEntries(forms.map(([key, { shape, dtype }]) => [key, zerosOf(shape, dtype, device)]));
      }),
    update: (params, grad, state, options) =>
      during(`${name}.update`, () => {
        const { out } = optionsOf(options, "out");
        if (out === undefined) return withOwnResults(() => update(params, grad, state, out));
        scope(() => void update(params, grad, state, Object(out)));
        return out;
      }),
  };
}

/** @type {(params: Map<string, AnyArray>, shapeFor: (param: AnyArray) => number[]) => ReturnType<Method["layout"]>} */
const oneForEach = (params, shapeFor) =>
  Object.fromEntries(
    [...params].map(([place, param]) => [`params${place}`, { shape: shapeFor(param), dtype: moved(param) }]),
  );

/**
 * Gradient descent, as PyTorch's SGD.
 * @param {T.OptimiserOptions & { momentum?: number, nesterov?: boolean }} [options]
 * @returns {T.Optimiser}
 */
export const sgd = (options) =>
  during("sgd", () => {
    const given = optionsOf(options, ...SHARED, "momentum", "nesterov");
    const momentum = numberOf("momentum", given.momentum ?? 0);
    const looksAhead = flagOf("nesterov", given.nesterov) ?? false;
    return optimiser("sgd", given, {
      layout: (params) => (momentum > 0 ? oneForEach(params, ({ shape }) => shape) : {}),
      step: (slots, state, toState) =>
        slots.map(({ place, param, grad, factor, decay, lr, toParam }) => {
          const speed =
            momentum && toState(place)`${momentum} * ${state[place]} + (${grad} * ${factor} + ${decay} * ${param})`;
          if (momentum && !looksAhead) return toParam`${param} - ${lr} * ${speed}`;
          return toParam`${param} - ${lr} * (${grad} * ${factor} + ${decay} * ${param} + ${momentum} * ${speed})`;
        }),
    });
  });

/**
 * Adam, whose `weightDecay` is decoupled as in PyTorch's AdamW.
 * @param {T.OptimiserOptions & { betas?: readonly [number, number], eps?: number }} [options]
 * @returns {T.Optimiser}
 */
export const adam = (options) =>
  during("adam", () => {
    const given = optionsOf(options, ...SHARED, "betas", "eps");
    const [eps, { betas = [0.9, 0.999] }] = [numberOf("eps", given.eps ?? 1e-8), given];
    if (!Array.isArray(betas) || betas.length !== 2)
      throw invalid(`betas must be a list of two numbers; received ${summary(betas)}`);
    const [quick, slow] = betas.map((beta) => 1 - numberOf("each of betas", beta, 1));

    /** @type {(slot: Slot, before: AnyArray, toMoments: Tag, weights: AnyArray) => AnyArray} */
    function move({ param, grad, factor, decay, lr, toParam }, before, toMoments, weights) {
      const [first, second, flat] = [weights.at(0), weights.at(1), grad.reshape(grad.size)];
      // The real and the imaginary part each count as a parameter.
      const isComplex = typeOf(param).Complex;
      const square = isComplex ? expr`(re(${flat}) * ${factor}) ** 2 + I * (im(${flat}) * ${factor}) ** 2` : 0;
      const moments = toMoments`
        const g = ${flat} * ${factor};
        row ? ${1 - slow} * ${before} + (${Boolean(isComplex)} ? ${slow} * ${square} : ${slow} * g * g) : ${1 - quick} * ${before} + ${quick} * g`;
      const [m, v] = [0, 1].map((at) => moments.at(at).reshape(param.shape));
      // An infinite mean square would make every later step 0, and training would stall unnoticed. So it gives NaN.
      if (!isComplex)
        return toParam`
          const change = ${m} == 0 ? 0 : ${m} / (${first} * (sqrt(${v} / ${second}) + ${eps}));
          isFinite(${v}) ? ${param} - ${lr} * (${decay} * ${param} + change) : NaN`;
      return toParam`
        const x = re(${m}) == 0 ? 0 : re(${m}) / (sqrt(re(${v}) / ${second}) + ${eps});
        const y = im(${m}) == 0 ? 0 : im(${m}) / (sqrt(im(${v}) / ${second}) + ${eps});
        isFinite(${v}) ? ${param} - ${lr} * (${decay} * ${param} + (x + I * y) / ${first}) : NaN`;
    }

    return optimiser("adam", given, {
      // Each array has its running mean and mean square as two rows, so that one pass updates both. They start at 0, so they
      // are divided by `weights`, the same means of a gradient that is always 1.
      layout: (params) => ({
        weights: { shape: [2], dtype: precisionOf(params) },
        ...oneForEach(params, ({ size }) => [2, size]),
      }),
      step(slots, state, toState) {
        const weights = toState("weights")`${state.weights} + (col ? ${slow} : ${quick}) * (1 - ${state.weights})`;
        return slots.map((slot) => move(slot, state[slot.place], toState(slot.place), weights));
      },
    });
  });
