// Draws a call of any function or a short chain of them, and makes it ready to time.

import * as ferroblas from "ferroblas";
import * as layers from "ferroblas/layers";
import { CHAINED, RUNS } from "./chains.js";
import { Draw, Operand } from "./draw.js";
import { LINALG, MATH } from "./functions.js";
import { NN } from "./operations.js";
import { BLAS, LAPACK } from "./routines.js";
import { SIGNALS } from "./signals.js";
import { SPARSE, SPARSE_PRODUCTS } from "./sparse.js";

/** @import { Roofline } from "./index.js" */

const { math, nn, prepare, randomFloat64Array } = ferroblas;

/** The most seconds that a call's arithmetic may need. */
const LONGEST = 2e-3;

/** @type {Record<string, import("./draw.js").Type>} */
const PRECISIONS = { s: "f32", d: "f64", c: "c32", z: "c64" };

/** These wait for the GPU part way, which `prepare` and `scope` cannot follow. */
const WAITING = /^(ds..sv|filter|nonzero|unique)$/;

const FUSED = Object.entries(math.expr).map(([name, tag]) => [
  `expr.${name}`,
  (/** @type {any} */ options, /** @type {any[]} */ ...rest) => /** @type {any} */ (tag)(options)(...rest),
]);

/** @type {[string, Record<string, any>, typeof BLAS][]} */
const FAMILIES = [
  ["BLAS", ferroblas, BLAS],
  ["LAPACK", ferroblas, LAPACK],
  ["nn", nn, NN],
  ["math", { ...math, ...math.random, ...Object.fromEntries(FUSED) }, MATH],
  ["linalg", math.linalg, LINALG],
  ["signals", { ...math.fft, ...math.signal, ...layers }, SIGNALS],
  ["sparse", SPARSE_PRODUCTS, SPARSE],
  ["chain", RUNS, CHAINED],
];

/** Every function that a pattern matches. */
export const SUBJECTS = FAMILIES.flatMap(([family, library, drawers]) =>
  Object.keys(library).flatMap((name) => {
    const found = Object.entries(drawers).find(([pattern]) => new RegExp(`^(?:${pattern})$`).test(name));
    if (!found) return [];
    const type = PRECISIONS[name.match(`^(?:${found[0]})$`)?.[1] ?? "s"];
    return [
      { family, name, type, drawer: found[1], run: library[name], takesDevice: [BLAS, LAPACK, NN].includes(drawers) },
    ];
  }),
);

/** @type {(value: any, change: (operand: Operand) => unknown) => any} */
function withOperands(value, change) {
  if (value instanceof Operand) return change(value);
  if (Array.isArray(value)) return value.map((item) => withOperands(item, change));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withOperands(item, change)]));
}

/** @type {(args: unknown[]) => string} */
const describe = (args) =>
  JSON.stringify(
    withOperands(args, ({ label }) => label),
    (_, value) => value?.re ?? (typeof value === "function" ? value.name : value),
  )
    .slice(1, -1)
    .replaceAll('"', "")
    .replaceAll(",", ", ");

/**
 * Draws until the call is neither so small that any kernel would do, nor slow to time.
 * @type {(subject: (typeof SUBJECTS)[number], seed: number, most: number, roofline: Roofline) => { args: unknown[], call: string, least: number }}
 */
export function drawCall({ name, type, drawer }, seed, most, roofline) {
  let numbers = /** @type {number[]} */ ([]);
  let state = [...name].reduce((hash, letter) => (31 * hash + letter.charCodeAt(0)) % 2 ** 31, seed);
  const random = () => {
    if (numbers.length === 0) numbers = [...randomFloat64Array(4096, 0, 1, state++)];
    return Number(numbers.pop());
  };
  for (;;) {
    const draw = new Draw(random, type, most);
    const args = drawer(draw, name);
    const computing =
      (draw.flops * (draw.type[0] === "c" ? 4 : 1)) / roofline[draw.type.endsWith("64") ? "f64" : "f32"];
    if (draw.elements <= most && draw.elements >= most / 32 && computing <= LONGEST)
      return { args, call: describe(args), least: Math.max(draw.bytes / roofline.bytes, computing) + roofline.call };
  }
}

/**
 * Makes a call's arrays, and compiles it.
 * @param {GPUDevice} device
 * @param {(typeof SUBJECTS)[number]} subject
 * @param {unknown[]} described
 */
export async function setUp(device, { name, run, takesDevice }, described) {
  const arrays = /** @type {any[]} */ ([]);
  const args = withOperands(described, ({ make }) => arrays[arrays.push(math.scope(() => make(device))) - 1]);
  const inScope = () => math.scope(() => void run(...args));
  const awaited = async () => [await run(...args)].flat().map((array) => array.destroy());
  const call = takesDevice ? () => run(device, ...args) : WAITING.test(name) ? awaited : inScope;
  await (WAITING.test(name) ? call() : prepare(device, call));
  const free = () => arrays.map((array) => array.destroy());
  return { call, free };
}
