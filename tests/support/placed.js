// Puts arrays on the GPU in awkward ways, between canaries, for the tests of ferroblas/math.

import assert from "node:assert";
import * as ferroblas from "ferroblas";

export const classOf = (name) => ferroblas[name] ?? globalThis[name];
const CANARY = 77;

/** `turned` is column-major or strided, and `inset` is unaligned and has gaps where its class can. */
export const PLACEMENTS = ["plain", "turned", "inset"];

/**
 * `data` has the numbers in row-major order, with complex ones interleaved. Without it the array holds canaries.
 * Returns the array, and what reads its numbers back in that order after checking the canaries.
 */
export function place(device, { dtype, shape, data }, placement) {
  const parts = dtype.startsWith("Complex") ? 2 : 1;
  const Flat = classOf(dtype.replace("Complex", "Float"));
  const [count, rows, cols] = [1, 1, ...shape].slice(-3);
  const [turned, inset] = [placement === "turned", placement === "inset"];
  const gap = (shape.length === 2 && inset) || (shape.length === 1 && turned) ? 2 : 0;
  const [down, across] = shape.length === 1 ? [0, 1 + gap] : turned ? [1, rows] : [cols + gap, 1];
  const [origin, size] = [inset ? 5 : 8, shape.length === 1 ? cols * across : count * rows * (cols + gap)];
  const places = Array.from({ length: count * rows * cols * parts }, (_, at) => {
    const element = Math.floor(at / parts);
    const [matrix, i, j] = [Math.floor(element / cols / rows), Math.floor(element / cols) % rows, element % cols];
    return (origin + matrix * rows * cols + i * down + j * across) * parts + (at % parts);
  });
  const flat = new Flat((origin + size + 8) * parts).fill(CANARY);
  for (const [at, value] of data?.entries() ?? []) flat[places[at]] = Number(value);
  const whole = ferroblas.GpuVector.zeros(device, flat.length / parts, classOf(dtype));
  whole.write(flat);

  const [part, layout] = [whole.subarray(origin, origin + size), turned ? "column-major" : "row-major"];
  const views = [
    () => (gap ? part.asMatrix(cols, across).column(0) : part),
    () => part.asMatrix(rows, cols + gap, layout).block(0, 0, rows, cols),
    () => part.asBatch(count, rows, cols, layout),
  ];
  async function read() {
    const found = await whole.read(new Flat(flat.length));
    const numbers = places.map((at) => found[at]);
    for (const at of places) found[at] = CANARY;
    assert.ok(
      found.every((value) => value === CANARY),
      "memory beside the array was overwritten",
    );
    return numbers;
  }
  return { array: views[shape.length - 1](), read };
}
