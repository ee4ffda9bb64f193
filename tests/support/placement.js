// Lays an oracle's matrix out in memory as a caller might, with a filler in every unused place.

import { Complex32, Complex32Array, Complex64, Complex64Array, GpuVector } from "ferroblas";

export const PRECISIONS = {
  s: { Host: Float32Array, Flat: Float32Array, parts: 1, epsilon: 2 ** -23, round: Math.fround },
  d: { Host: Float64Array, Flat: Float64Array, parts: 1, epsilon: 2 ** -52, round: Number },
  c: { Host: Complex32Array, Flat: Float32Array, parts: 2, epsilon: 2 ** -23, round: Math.fround, Complex: Complex32 },
  z: { Host: Complex64Array, Flat: Float64Array, parts: 2, epsilon: 2 ** -52, round: Number, Complex: Complex64 },
};

export const realOf = (letter) => PRECISIONS[{ c: "s", z: "d" }[letter] ?? letter];

/** The parts of a host array, interleaved. */
export const flatten = (host, { Flat, parts }) =>
  parts === 1 ? host : Flat.from(host.flatMap(({ re, im }) => [re, im]));

/** `stride` is that of a GPU view, which the increment multiplies. */
export function vectorLayout(length, { inc, offset, stride }) {
  const span = Math.max(length - 1, 0) * Math.abs(inc) + 1;
  return {
    step: inc,
    offset,
    size: offset + span * stride + 5,
    slot: (i) => offset + (inc > 0 ? i : i - length + 1) * inc * stride,
    view: (whole) =>
      whole
        .subarray(offset, offset + span * stride)
        .asMatrix(span, stride)
        .column(0),
  };
}

export function matrixLayout(rows, cols, { layout, padding, offset }) {
  const [outer, inner] = layout === "row-major" ? [rows, cols] : [cols, rows];
  // A padding of "align" keeps wide accesses while the edge is ragged.
  const ld = Math.max(1, padding === "align" ? Math.ceil(inner / 4) * 4 : inner + padding);
  const view = (whole) =>
    whole
      .subarray(offset, offset + outer * ld)
      .asMatrix(...(layout === "row-major" ? [outer, ld] : [ld, outer]), layout)
      .block(0, 0, rows, cols);
  const slot = (i, j) => offset + (layout === "row-major" ? i * ld + j : j * ld + i);
  return { step: ld, offset, size: offset + outer * ld + 5, slot, view };
}

/** Returns the argument to pass, and what the memory holds before and after the call. */
export function place(dense, layout, filler, precision, device) {
  const { Host, Flat, parts } = precision;
  const before = new Flat(layout.size * parts).fill(filler);
  for (let i = 0; i < dense.rows; i++) {
    for (let j = 0; j < dense.cols; j++) {
      const slot = layout.slot(i, j);
      if (slot !== undefined) before.set(dense.at(i, j).slice(0, parts), slot * parts);
    }
  }
  if (device) {
    const whole = GpuVector.zeros(device, layout.size, Host);
    whole.write(before);
    const after = () => whole.read(new Flat(before.length)).finally(() => whole.destroy());
    return { argument: layout.view(whole), before, after };
  }
  const skipped = layout.offset * parts;
  const argument = parts === 1 ? before.slice().subarray(skipped) : new Host(before.subarray(skipped));
  const after = (result = argument) => {
    const flat = new Flat(skipped + result.length * parts);
    flat.set(before.subarray(0, skipped));
    flat.set(flatten(result, precision), skipped);
    return flat;
  };
  return { argument, before, after };
}
