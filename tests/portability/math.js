// Calls of ferroblas/math that between them reach each of its kernels in each element type.

import * as math from "ferroblas/math";
import { SIGNATURES } from "../support/signatures.js";
import { classOf } from "./arguments.js";

const { astype, expr, random, scope, zeros } = math;
const ORDERED = ["Float32Array", "Float64Array", "Uint32Array", "BFloat16Array"];
const TYPES = [...ORDERED, "Complex32Array", "Complex64Array"];

/** The text around the operands of each operation that the core declares. */
const OPERATIONS = SIGNATURES.steps.flatMap(([name, arity]) => {
  if (arity === 0) return [];
  if (/^\w+$/.test(name)) return [[`${name}(`, ...Array(arity - 1).fill(", "), ")"]];
  return [
    [
      [name[0], ""],
      ["", name, ""],
      ["re(", ") ? ", " : ", " + row + col"],
    ][arity - 1],
  ];
});

function unlessRefused(call) {
  try {
    scope(() => void call());
  } catch (error) {
    if (!/complex|only real/.test(error.message)) throw error;
  }
}

/** `isThorough` adds what does not depend on the kind of GPU. */
export function callMath(device, isThorough) {
  for (const name of isThorough ? TYPES : TYPES.slice(0, 2)) {
    const dtype = classOf(name);
    const [A, tall] = [zeros([64, 40_000], { dtype, device }), zeros([9, 3, 5], { dtype, device })];
    const indices = zeros(9, { dtype: Uint32Array, device });
    for (const x of [A, tall]) {
      for (const axis of x === A && ORDERED.slice(0, 2).includes(name) ? [0, 1] : [1]) {
        for (const call of "mean std norm min argmax cumsum sort argsort".split(" "))
          unlessRefused(() => math[call](x, { axis }));
        unlessRefused(() => math.take(x, indices, { axis }));
      }
      if (!isThorough) break;
    }
    if (!isThorough) continue;
    unlessRefused(() => math.take(A, [-1]));
    for (const other of TYPES) unlessRefused(() => astype(A, classOf(other)));
    if (name.startsWith("Float"))
      for (const draw of Object.values(random)) draw(9, { dtype, device, seed: indices.subarray(8) });
    if (/^(Float|Complex)/.test(name))
      for (const parts of OPERATIONS) unlessRefused(() => expr(parts, ...parts.slice(1).map(() => tall)));
  }
}
