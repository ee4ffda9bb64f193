// Operands of `nn` for the tests: plain rows of numbers, placed on the GPU among canaries.

import assert from "node:assert";
import { BFloat16Array, dequantize, GpuVector, HalfArray, QuantizedMatrix } from "ferroblas";
import { madeUpBlocks } from "../../pkg-template/check/blocks.js";
import { each, grid } from "../../pkg-template/check/numbers.js";
import { same } from "./expect.js";
import { matrixLayout, vectorLayout } from "./placement.js";

export { each, grid, inner, total, turned } from "../../pkg-template/check/numbers.js";

export const stored = (Type, values) => (Type.fromFloats ? Type.fromFloats(values) : Type.from(values));
export const loaded = (array) => array.toFloat32Array?.() ?? array;

const rounding = (Type, size) =>
  Type === BFloat16Array ? 2 ** -8 * size : Type === HalfArray ? Math.max(2 ** -11 * size, 2 ** -25) : 0;

/** Makes tensors that are all aligned, or else anywhere in their buffers and in either layout. */
export function tensorsOn(device, random, aligned = random.pick([true, false])) {
  const make = (rows, isVector, Type = Float32Array, cols = rows[0].length) => {
    const offset = random.pick(aligned ? [0, 8] : [0, 1, 2, 3]);
    const layout = isVector
      ? vectorLayout(cols, { inc: 1, offset, stride: aligned ? 1 : random.pick([1, 1, 2]) })
      : matrixLayout(rows.length, cols, {
          layout: aligned ? "row-major" : random.pick(["row-major", "column-major"]),
          padding: aligned ? "align" : random.pick([0, 0, 1, 3]),
          offset,
        });
    const slot = isVector ? (_, j) => layout.slot(j) : layout.slot;
    const numbers = new Array(layout.size).fill(7777);
    each(rows, (value, i, j) => Reflect.set(numbers, slot(i, j), value));
    const before = loaded(stored(Type, numbers));
    const whole = GpuVector.from(device, stored(Type, numbers));
    const values = each(rows, (_, i, j) => before[slot(i, j)]);

    /** Returns the elements, having checked that nothing around them changed. */
    const read = async () => {
      const after = loaded(await whole.read());
      const found = each(rows, (_, i, j) => after[slot(i, j)]);
      each(rows, (_, i, j) => Reflect.set(after, slot(i, j), before[slot(i, j)]));
      same(after, before, "outside the tensor");
      return found;
    };
    /** Each element is within `tolerance` times the larger of its own size and `size`. A narrow type adds its one rounding. */
    const expect = async (expected, tolerance = 0, size = 0, label = "") => {
      const table = isVector ? [expected.flat()] : expected;
      each(await read(), (found, i, j) => {
        const wanted = table[i][j];
        const bound = tolerance * Math.max(Math.abs(wanted), size) + rounding(Type, Math.abs(wanted));
        const close = Number.isFinite(wanted) ? Math.abs(found - wanted) <= bound : Object.is(found, wanted);
        if (!close) assert.fail(`${label} (${i}, ${j}) of ${rows.length} × ${cols} is ${found}, not ${wanted}`);
      });
    };
    const view = layout.view(whole);
    return { gpu: isVector ? view.subarray(0, cols) : view, values: isVector ? values[0] : values, read, expect };
  };
  const draw = (rows, cols, [low, high] = [-2, 2]) => grid(rows, cols, () => random.between(low, high));
  return {
    matrix: (rows, Type) => make(rows, false, Type),
    vector: (values, Type) => make([values], true, Type),
    randomMatrix: (rows, cols, Type, range) => make(draw(rows, cols, range), false, Type, cols),
    randomVector: (length, Type, range) => make(draw(1, length, range), true, Type),
  };
}

export function quantisedOn(device, random, rows, cols, format) {
  const bytes = madeUpBlocks(format, rows * cols, random.word());
  const exact = dequantize(bytes, format);
  return {
    gpu: QuantizedMatrix.from(device, bytes, rows, cols, format),
    values: grid(rows, cols, (i, j) => exact[i * cols + j]),
  };
}

export const SHAPES = [
  [1, 1],
  [1, 7],
  [9, 1],
  [4, 8],
  [33, 17],
  [64, 128],
  [3, 4099],
  [1031, 5],
];
