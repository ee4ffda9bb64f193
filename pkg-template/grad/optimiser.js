// What the optimisers share: their checks, clipping, and where their results go. Their steps are expressions, so they serve every
// element type, and can be differentiated themselves.

import { Region } from "../arrays/region.js";
import { isSameShape, shown } from "../arrays/shapes.js";
import { during, invalid, summary } from "../errors.js";
import { joined, withOwnResults } from "../math/composing.js";
import { optionsOf } from "../math/compute.js";
import { anyExpr as expr, exprAs, inType } from "../math/expr.js";
import { isComputedInDouble, moved } from "../math/promotion.js";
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
 * @property {boolean} isInPlace Whether the new parameters and state replace the old.
 * @property {Tag} toParam Computes the new parameters.
 *
 * @typedef {object} Method
 * @property {(params: Map<string, AnyArray>) => Record<string, { shape: number[], dtype: Function }>} layout That of its state.
 * @property {(slots: Slot[], state: Record<string, AnyArray>, toState: (key: string) => Tag) => AnyArray[]} step
 *   It gives the new parameters.
 */

export const SHARED = ["lr", "weightDecay", "maxNorm"];

/** @type {(name: string, value: unknown, below?: number) => number} */
export function numberOf(name, value, below = Number.POSITIVE_INFINITY) {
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

/** @type {(params: AnyArray[]) => Function} The type of what all the parameters share. */
export const precisionOf = (params) => (params.some(isComputedInDouble) ? Float64Array : Float32Array);

/** @type {(name: string, options: Record<string, any>, method: Method) => T.Optimiser} */
export function optimiser(name, { lr: given, weightDecay = 0, maxNorm }, { layout, step }) {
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
    const lr = typeof rate === "number" ? rate : inType(precisionOf([...places.values()]), rate);
    const slots = [...places].map(([place, param], at) => {
      const toParam = out ? expr.into(targets[at]) : exprAs(param.dtype);
      const isInPlace = out?.state === state && targets[at] === param;
      return { place: `params${place}`, param, grad: grads[at], factor, decay: decays[at], lr, isInPlace, toParam };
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
export const oneForEach = (params, shapeFor) =>
  Object.fromEntries(
    [...params].map(([place, param]) => [`params${place}`, { shape: shapeFor(param), dtype: moved(param) }]),
  );
