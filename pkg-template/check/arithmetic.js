// Arithmetic that must match JavaScript's to the last bit. It is made of shifts and masks, which is
// where shader compilers differ most.

import { BFloat16Array, dsdot, HalfArray, nn } from "../index.js";
import { grid, inner } from "./numbers.js";

/** @import { Check } from "./stage.js" */

const DOUBLES = [0.1, 0.7, -1 / 3, 1, 1 + 2 ** -52, 2 ** -32, -(2 ** 33) - 1, 1e-310, 5e-324, 1e300, 0, Infinity, NaN];

/** @type {Record<string, (a: number, b: number) => number>} */
const OPERATORS = { add: (a, b) => a + b, multiply: (a, b) => a * b, divide: (a, b) => a / b };

/** @type {Check[]} */
export const ARITHMETIC_CHECKS = [
  ...Object.entries(OPERATORS).map(([name, operator]) => ({
    name: `f64 arithmetic: ${name}`,
    /** @type {Check["prepare"]} */
    prepare(stage) {
      const pairs = (/** @type {typeof operator} */ pick) =>
        grid(DOUBLES.length, DOUBLES.length, (i, j) => pick(DOUBLES[i], DOUBLES[j]));
      const [a, b] = [pairs((a) => a), pairs((_, b) => b)].map((rows) => stage.matrix("f64", rows));
      stage.call(Reflect.get(nn, name), a, b, a);
      stage.expect(a, pairs(operator));
    },
  })),
  {
    name: "f64 arithmetic: dsdot",
    prepare(stage) {
      const [x, out] = [[2 ** 24 - 1, -4097, 3, 2 ** 20 + 1], stage.vector("f64", [0])];
      stage.call(dsdot, 4, stage.vector("f32", x), 1, stage.vector("f32", x), 1, out);
      stage.expect(out, [inner(x, x)]);
    },
  },
  {
    name: "u32 arithmetic: add",
    prepare(stage) {
      const [a, b] = [stage.vector("u32", [2 ** 32 - 1, 2 ** 24, 5]), stage.vector("u32", [2, 1, 6])];
      stage.call(nn.add, a, b, a);
      stage.expect(a, [1, 2 ** 24 + 1, 11]);
    },
  },
  ...Object.entries({ bf16: BFloat16Array, f16: HalfArray }).map(([type, Narrow]) => ({
    name: `${type} rounding: copy`,
    /** @type {import("./stage.js").Check["prepare"]} */
    prepare(stage) {
      const x = [Math.PI, 1 + 2 ** -8, 1 + 3 * 2 ** -8, 1 + 2 ** -11, 1 + 3 * 2 ** -11, 3e-6, -1e30, 0.1];
      const out = stage.vector(type, new Array(x.length).fill(0));
      stage.call(nn.copy, stage.vector("f32", x), out);
      stage.expect(out, [...Narrow.fromFloats(x).toFloat32Array()]);
    },
  })),
];
