// Puts arrays on the GPU in awkward ways, between canaries, for the tests of ferroblas/math.

import assert from "node:assert";
import * as ferroblas from "ferroblas";

export const classOf = (name) => ferroblas[name] ?? globalThis[name];
const CANARY = 77;

/** `turned` has its axes in reverse order, or for a vector a stride. `inset` is unaligned, and has gaps after its rows. */
export const PLACEMENTS = ["plain", "turned", "inset"];

const countOf = (shape) => shape.reduce((count, size) => count * size, 1);

/**
 * `data` has the numbers in row-major order, with complex ones interleaved. Without it the array holds canaries.
 * Returns the array, and what reads its numbers back in that order after checking the canaries.
 */
export function place(device, { dtype, shape, data }, placement) {
  const parts = dtype.startsWith("Complex") ? 2 : 1;
  const Flat = classOf(dtype.replace("Complex", "Float"));
  const [turned, inset, isVector] = [placement === "turned", placement === "inset", shape.length === 1];
  const spread = turned && isVector ? 3 : 1;
  const stored = turned ? shape.toReversed() : shape.with(-1, shape.at(-1) + (inset && !isVector ? 2 : 0));
  const steps = stored.map((_, axis) => spread * countOf(stored.slice(axis + 1)));
  const [strides, origin, size] = [turned ? steps.toReversed() : steps, inset ? 5 : 8, spread * countOf(stored)];
  const places = Array.from({ length: countOf(shape) * parts }, (_, at) => {
    const indices = shape.map((length, axis) => Math.floor(at / parts / countOf(shape.slice(axis + 1))) % length);
    return indices.reduce((place, index, axis) => place + index * strides[axis], origin) * parts + (at % parts);
  });
  const flat = new Flat((origin + size + 8) * parts).fill(CANARY);
  for (const [at, value] of data?.entries() ?? []) flat[places[at]] = Number(value);
  const whole = ferroblas.GpuVector.zeros(device, flat.length / parts, classOf(dtype));
  whole.write(flat);

  const part = whole.slice`${origin}:${origin + size}:${spread}`.reshape(stored);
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
  return { array: turned ? part.transpose() : part.slice`..., :${shape.at(-1)}`, read };
}
