// Calls of ferroblas/math that between them reach each of its kernels in each element type.

import { grad } from "ferroblas/grad";
import * as math from "ferroblas/math";
import { SIGNATURES } from "../support/signatures.js";
import { classOf } from "./arguments.js";

const { astype, expr, random, scope, zeros } = math;
const ORDERED = [
  "Float32Array",
  "Float64Array",
  "Uint32Array",
  "BFloat16Array",
  "Int32Array",
  "Int16Array",
  "Uint8Array",
  "Uint8ClampedArray",
];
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

/** The kernels that only arrays of many axes, fused reductions and the functions of indices reach. */
function callBeyondMatrices(device, dtype) {
  const x = zeros([6, 5, 7, 3, 32], { dtype, device });
  const [mixed, line] = [x.transpose([4, 2, 0, 3, 1]), x.reshape(-1)];
  const [ids, few] = [zeros(line.size, { dtype: Uint32Array, device }), line.slice`:9`];
  const calls = [
    () => expr`${mixed} * ${mixed.flip(1)} + index(2)`,
    () => expr`${x.slice`::2, 1:, ::3`} + 1`,
    () => math.sum(x, { axis: [0, 2, 4] }),
    () => math.max(mixed, { axis: [1, 4], skipNaN: true }),
    () => expr.sum({ axis: 1 })`exp(-((${line.slice`:, None`} - ${line}) ** 2))`,
    () => expr.sum`abs(${line} * I)`,
    () => expr.mean({ axis: [0, 2] })`abs(${x} - ${x.flip(0)})`,
    () => expr.argmin({ axis: 0 })`abs(${x} - ${x.flip(1)})`,
    () => math.cumprod(line),
    () => math.takeAlong(x, ids.reshape(x.shape), { axis: 2 }),
    () => math.searchsorted(few, x),
    () => math.histogram(x, { bins: 9 }),
    () => math.topK(x, 3),
    () => math.quantile(line, [0.5]),
    ...[3, 5000].flatMap((count) => [
      () => math.segmentSum(line, ids, count),
      () => math.segmentSum(line.reshape([-1, 2]), ids.slice`::2`, count),
    ]),
  ];
  calls.forEach(unlessRefused);
}

/** A derivative is an expression too, but a longer one than people write. The SVD's rule also has the kernel that spoils. */
function callGradients(x) {
  const fn = (x) =>
    expr.sum`abs(${math.linalg.svd(x).U} ** 2 / (re(${x.slice`..., :3`}) > 0 ? sqrt(${x.slice`..., :3`}) : 2))`;
  scope(() => void grad(fn)(x));
}

/** Those that wait for the GPU, and so cannot be called within `prepare`. */
export async function callWaitingMath(device) {
  for (const name of TYPES) {
    const x = zeros([9, 5000], { dtype: classOf(name), device });
    await Promise.all([math.filter(x, x), math.nonzero(x)]);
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
    if (/^(Float|Complex32|Uint32)/.test(name)) callBeyondMatrices(device, dtype);
    if (!isThorough) continue;
    unlessRefused(() => math.take(A, [-1]));
    for (const other of TYPES) unlessRefused(() => astype(A, classOf(other)));
    if (name.startsWith("Float"))
      for (const draw of Object.values(random)) draw(9, { dtype, device, seed: indices.subarray(8) });
    if (/^(Float|Complex32)/.test(name)) callGradients(tall);
    if (/^(Float|Complex)/.test(name))
      for (const parts of OPERATIONS) unlessRefused(() => expr(parts, ...parts.slice(1).map(() => tall)));
  }
}
