// GPU buffers with a copy of each in plain numbers, and random views that reach both.

import { BFloat16Array, GpuVector } from "ferroblas";
import { matrixLayout, vectorLayout } from "./placement.js";
import { each, grid, loaded, stored } from "./tensors.js";

const TYPES = [Float32Array, Float32Array, Float64Array, Float64Array, BFloat16Array, Uint32Array];
const LENGTH = 1500;

/** Zero loses its sign, which depends on the order of a sum. */
export const numbersOf = (array) => Array.from(loaded(array), (value) => value + 0);

export function mirroredBuffers(device, random) {
  const draw = (Type) => (random.word() % 5) - (Type === Uint32Array ? 0 : 2);
  const buffers = TYPES.map((Type) => ({ Type, gpu: GpuVector.zeros(device, LENGTH, Type), numbers: [] }));

  /** A vector is one row. */
  function view(Type, rows, cols, isVector) {
    const buffer = random.pick(buffers.filter((buffer) => buffer.Type === Type));
    const [order, padding] = [random.pick(["row-major", "column-major"]), random.pick([0, 0, 1, "align"])];
    const stride = random.pick([1, 1, 2, 5]);
    const layoutAt = (offset) =>
      isVector
        ? vectorLayout(cols, { inc: 1, offset, stride })
        : matrixLayout(rows, cols, { layout: order, padding, offset });
    const layout = layoutAt((random.word() % (LENGTH - layoutAt(0).size)) & random.pick([-1, -8]));
    const slots = grid(rows, cols, (i, j) => (isVector ? layout.slot(j) : layout.slot(i, j)));
    const gpu = isVector ? layout.view(buffer.gpu).subarray(0, cols) : layout.view(buffer.gpu);
    const inOrder = slots.flat().sort((a, b) => a - b);
    return {
      buffer,
      gpu,
      slots: inOrder,
      get: () => each(slots, (slot) => buffer.numbers[slot]),
      set: (values) => each(slots, (slot, i, j) => Reflect.set(buffer.numbers, slot, values[i][j] + 0)),
      /** What `read` gives: the elements in the order of memory. */
      stored: () => inOrder.map((slot) => buffer.numbers[slot]),
      write() {
        for (const slot of inOrder) buffer.numbers[slot] = draw(Type);
        gpu.write(stored(Type, this.stored()));
      },
    };
  }

  return {
    buffers,
    vector: (Type, length) => view(Type, 1, length, true),
    matrix: (Type, rows, cols) => view(Type, rows, cols, false),
    refill() {
      for (const buffer of buffers) {
        buffer.numbers = Array.from({ length: LENGTH }, () => draw(buffer.Type));
        buffer.gpu.write(stored(buffer.Type, buffer.numbers));
      }
    },
  };
}
