// Slides filters over pictures, and the transpose of that. Convolutions, their gradients and the pools are made of these.
//
// Pictures here are pictures × rows × columns × sets × channels, and filters are outputs × rows × columns × sets × channels.
// The sets do not mix.

import { MAX_SIZE } from "../arrays/shapes.js";
import { failure } from "../errors.js";
import { along } from "./composing.js";
import { compute } from "./compute.js";
import { anyExpr as expr, exprAs } from "./expr.js";
import { typeOf, widened } from "./promotion.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @typedef {{ step: number, dilation: number, before: number }} Slide
 *   Tap k of result i is at i · step + k · dilation − before, and beyond the edges are zeros.
 */

/** Exchanges the first and the last axis. */
export const swappingEnds = (/** @type {AnyArray} */ x) => x.transpose([4, 1, 2, 3, 0]);

/** @type {(x: AnyArray, filter: AnyArray, sizes: number[]) => AnyArray} */
const zeroSums = (x, filter, sizes) =>
  exprAs(widened(typeOf(x), typeOf(filter)).Host, [x.shape[0], ...sizes, x.shape[3], filter.shape[0]], x.device)`0`;

/**
 * The sums, with so many rows and columns. `before` may be negative.
 * @type {(x: AnyArray, filter: AnyArray, slides: Slide[], sizes: number[]) => AnyArray}
 */
export function slid(given, filter, slides, sizes) {
  const x = slides.reduce((rest, { before }, at) => (before < 0 ? along(rest, at + 1, `${-before}:`) : rest), given);
  if (x.size === 0 || filter.size === 0) return zeroSums(x, filter, sizes);
  const numbers = slides.flatMap(({ step, dilation, before }, at) => {
    const reach = (sizes[at] - 1) * step + (filter.shape[at + 1] - 1) * dilation;
    if (Math.max(reach, before + x.shape[at + 1], step, dilation) >= MAX_SIZE)
      throw failure("TOO_LARGE", `the padded input would be over ${MAX_SIZE} long`);
    return [step, dilation, Math.max(before, 0)];
  });
  return compute("convolution", [x, filter, numbers, sizes, undefined]);
}

/** @type {(a: number, b: number) => number} */
const greatestDivisor = (a, b) => (b === 0 ? a : greatestDivisor(b, a % b));

/**
 * The places that are a step apart, a *phase*, are all reached by the same few taps. So each phase is a plain convolution with
 * those, and no zeros are multiplied.
 * @type {(slide: Slide, taps: number, size: number) => { places: string, taps: string, size: number, slide: Slide }[]}
 */
function phasesOf({ step, dilation, before }, taps, size) {
  const common = greatestDivisor(step, dilation);
  const [apart, own] = [step / common, dilation / common];
  const phases = Array.from({ length: Math.min(taps, apart) }, (_, back) => {
    const last = taps - 1 - back;
    const reach = last * dilation - before;
    const first = reach - step * Math.floor(reach / step);
    const slide = { step: 1, dilation: own, before: (reach - first) / step };
    return { places: `${first}::${step}`, taps: `${last}::${-apart}`, size: Math.ceil((size - first) / step), slide };
  });
  return phases.filter((phase) => phase.size > 0);
}

/**
 * The transpose of `slid`: each element of x adds its filter to a result with so many rows and columns.
 * @type {typeof slid}
 */
export function spread(x, filter, slides, sizes) {
  const turned = swappingEnds(filter);
  const [downs, acrosses] = slides.map((slide, at) => phasesOf(slide, filter.shape[at + 1], sizes[at]));
  const isOnePhase = slides.every(({ step }) => step === 1) && downs.length * acrosses.length === 1;
  const whole = isOnePhase ? undefined : zeroSums(x, turned, sizes);
  for (const down of downs) {
    for (const across of acrosses) {
      const taps = turned.slice([`:, ${down.taps}, ${across.taps}`]);
      const part = slid(x, taps, [down.slide, across.slide], [down.size, across.size]);
      if (!whole) return part;
      expr.into(whole.slice([`:, ${down.places}, ${across.places}`]))`${part}`;
      part.destroy();
    }
  }
  return /** @type {AnyArray} */ (whole);
}
