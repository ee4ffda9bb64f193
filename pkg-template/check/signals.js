// Known answers for transforms, convolutions and users' own kernels.

import { math } from "../index.js";
import { slid } from "../math/sliding.js";
import { fractions, total } from "./numbers.js";

/** @import { Check } from "./stage.js" */

/** Beside the largest term, whose size is about that of the length. */
const TOLERANCES = { 32: 2 ** -21, 64: 2 ** -48 };

/** @type {(length: number, element: (at: number) => number) => number[]} */
const listed = (length, element) => Array.from({ length }, (_, at) => element(at));

/** @type {(title: string, bits: 32 | 64, n: number, choices?: Check["choices"]) => Check} */
const transform = (title, bits, n, choices) => ({
  name: `fft, ${title} (c${bits})`,
  choices: { "fourier.unroll": 0, ...choices },
  prepare(stage) {
    const [numbers] = fractions(1, 2 * n);
    const [x, out] = [numbers, numbers].map((own) => stage.vector(`c${bits}`, own));
    stage.call(() => math.fft.fft(x, { out }));
    const angle = (/** @type {number} */ power) => (2 * Math.PI * (power % n)) / n;
    const part = (/** @type {number} */ at) => {
      const [k, own, sign] = [at >> 1, at % 2, at % 2 ? -1 : 1];
      return total(
        listed(
          n,
          (j) =>
            numbers[2 * j + own] * Math.cos(angle(j * k)) + sign * numbers[2 * j + 1 - own] * Math.sin(angle(j * k)),
        ),
      );
    };
    stage.expect(out, listed(2 * n, part), n * TOLERANCES[bits]);
  },
});

/** @type {(title: string, type: "f32" | "f64", choices: Check["choices"]) => Check} Two filters of 2 × 3, with padding. */
const convolution = (title, type, choices) => ({
  name: `convolution, ${title} (${type})`,
  choices,
  prepare(stage) {
    const [rows, cols, outputs] = [3, 9, 2];
    const [picture, taps] = [fractions(rows, cols), fractions(outputs, 6)];
    const sums = listed(rows * cols * outputs, (at) => {
      const [i, j] = [Math.floor(at / outputs / cols), Math.floor(at / outputs) % cols];
      return total(
        taps[at % outputs].map((tap, k) => tap * (picture[i + Math.floor(k / 3) - 1]?.[j + (k % 3) - 1] ?? 0)),
      );
    });
    const [x, filter, out] = [picture.flat(), taps.flat(), sums.map(() => 0)].map((own) => stage.vector(type, own));
    const slide = { step: 1, dilation: 1, before: 1 };
    stage.call(() => {
      const found = slid(
        x.reshape([1, rows, cols, 1, 1]),
        filter.reshape([outputs, 2, 3, 1, 1]),
        [slide, slide],
        [rows, cols],
      );
      math.expr.into(out)`${found.reshape([-1])}`;
    });
    stage.expect(out, sums, TOLERANCES[32]);
  },
});

/** @type {Check[]} */
export const SIGNAL_CHECKS = [
  .../** @type {const} */ ([32, 64]).flatMap((bits) => [
    transform("in two passes", bits, 240, { "fourier.longest": 20 }),
    transform("of a prime length", bits, 37),
  ]),
  transform("compiled for its length", 32, 48, { "fourier.unroll": 1 }),
  convolution("as a direct sum in pieces", "f32", { "convolution.kernel": 0, "convolution.pieces": 2 }),
  convolution("as a direct sum", "f64", { "convolution.kernel": 0 }),
  convolution("as a product", "f32", { "convolution.kernel": 1 }),
  {
    name: "a user's own kernel",
    needsGpu: true,
    prepare(stage) {
      const [x, out] = [0, 1].map(() => stage.vector("f32", [1, 2, 3]));
      const code = "fn main(i: i32) { set_y(i, get_x(i) + get_more()); }";
      stage.call(() => math.kernel({ inputs: ["x", "more"], outputs: ["y"], code })(x.flip(0), 0.5, { out }));
      stage.expect(out, [3.5, 2.5, 1.5]);
    },
  },
];
