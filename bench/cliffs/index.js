// The cliff finder: times every function at random shapes, beside the least time that the GPU could take.

import * as ferroblas from "ferroblas";
import { finish } from "../contenders/ferroblas.js";
import { Draw, Operand } from "./draw.js";
import { LINALG, MATH } from "./functions.js";
import { NN } from "./operations.js";
import { BLAS, LAPACK } from "./routines.js";

const { math, nn, prepare, randomFloat64Array } = ferroblas;

/**
 * @typedef {{ bytes: number, f32: number, f64: number, call: number }} Roofline Bytes and flops in a second, and a call's seconds.
 * @typedef {{ family: string, name: string, call: string, seconds: number, least: number }} Finding
 */

/** The elements of a call's arrays, and the seconds of its arithmetic, at most. A software adapter gets far less. */
const [MOST, MOST_IN_SOFTWARE] = [2 ** 25, 2 ** 10];
const LONGEST = 2e-3;
const COMPILED_AT_ONCE = 12;
/** The seconds of one timing. */
const BATCH = 0.015;
/** A call that takes this many times the roofline is timed again later, so that a slow moment does not pass for a cliff. */
const SUSPECT = 4;

/** @type {Record<string, import("./draw.js").Type>} */
const PRECISIONS = { s: "f32", d: "f64", c: "c32", z: "c64" };

/** @type {[string, Record<string, any>, typeof BLAS][]} */
const FAMILIES = [
  ["BLAS", ferroblas, BLAS],
  ["LAPACK", ferroblas, LAPACK],
  ["nn", nn, NN],
  ["math", { ...math, ...math.random }, MATH],
  ["linalg", math.linalg, LINALG],
];

/** Every function that a pattern matches. */
export const SUBJECTS = FAMILIES.flatMap(([family, library, drawers]) =>
  Object.keys(library).flatMap((name) => {
    const found = Object.entries(drawers).find(([pattern]) => new RegExp(`^(?:${pattern})$`).test(name));
    if (!found) return [];
    const type = PRECISIONS[name.match(`^(?:${found[0]})$`)?.[1] ?? "s"];
    return [
      { family, name, type, drawer: found[1], run: library[name], takesDevice: drawers !== MATH && drawers !== LINALG },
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
 * @type {(subject: (typeof SUBJECTS)[number], seed: number, most: number, roofline: Roofline) => { args: unknown[], least: number }}
 */
function drawCall({ name, type, drawer }, seed, most, roofline) {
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
      return { args, least: Math.max(draw.bytes / roofline.bytes, computing) + roofline.call };
  }
}

/** @type {(device: GPUDevice, call: () => unknown, batches: number) => Promise<number>} */
async function secondsOf(device, call, batches) {
  const time = async (/** @type {number} */ count) => {
    const start = performance.now();
    await Promise.all(Array.from({ length: count }, call));
    await finish(device);
    return (performance.now() - start) / 1000 / count;
  };
  // The first run may have to allocate.
  let least = await time(1);
  for (let at = 0; at < batches; at++) least = Math.min(least, await time(Math.ceil(BATCH / least)));
  return least;
}

/**
 * Makes a call's arrays, and compiles it.
 * @param {GPUDevice} device
 * @param {(typeof SUBJECTS)[number]} subject
 * @param {unknown[]} described
 */
async function setUp(device, { name, run, takesDevice }, described) {
  const arrays = /** @type {any[]} */ ([]);
  const args = withOperands(described, ({ make }) => arrays[arrays.push(math.scope(() => make(device))) - 1]);
  const call = () => (takesDevice ? run(device, ...args) : math.scope(() => void run(...args)));
  // The mixed solvers wait for the GPU part way, which `prepare` cannot follow.
  await (/^ds..sv$/.test(name) ? call() : prepare(device, call));
  const free = () => arrays.map((array) => array.destroy());
  return { call, free };
}

/** The rates that the library reaches at its best shapes. */
async function measureRoofline(/** @type {GPUDevice} */ device, /** @type {number} */ most) {
  const side = 2 ** Math.floor(Math.log2(most) / 2);
  /** @type {(shape: number[], dtype: any, call: (x: any, out: any) => unknown) => Promise<number>} */
  const timed = async (shape, dtype, call) => {
    const [x, out] = [1, 2].map((seed) => math.random.uniform(shape, { dtype, seed, device }));
    await prepare(device, () => call(x, out));
    const seconds = await secondsOf(device, () => call(x, out), 20);
    for (const array of [x, out]) array.destroy();
    return seconds;
  };
  /** @type {(dtype: any) => Promise<number>} */
  const flops = async (dtype) =>
    (2 * side ** 3) / (await timed([side, side], dtype, (x, out) => nn.matmul(device, x, x, out)));
  /** @type {(length: number) => Promise<number>} */
  const copy = (length) => timed([length], Float32Array, (x, out) => nn.copy(device, x, out));
  return {
    f32: await flops(Float32Array),
    f64: await flops(Float64Array),
    bytes: (16 * most) / (await copy(2 * most)),
    call: await copy(1),
  };
}

/**
 * @param {GPUDevice} device
 * @param {{ draws: number, seed: number, filter: string }} options The calls of each function whose family or name matches.
 * @returns {Promise<{ roofline: Roofline, findings: Finding[] }>}
 */
export async function findCliffs(device, { draws, seed, filter }) {
  const most = device.adapterInfo.isFallbackAdapter ? MOST_IN_SOFTWARE : MOST;
  const roofline = await measureRoofline(device, most);
  const drawn = SUBJECTS.filter(({ family, name }) => new RegExp(filter).test(`${family} ${name}`)).flatMap((subject) =>
    Array.from({ length: draws }, (_, at) => ({
      subject,
      seconds: Infinity,
      ...drawCall(subject, 1000 * seed + at, most, roofline),
    })),
  );
  // A GPU is slow for a while after a pause, so everything is compiled first, several calls at a time.
  const waiting = [...drawn];
  const compile = async () => {
    for (let next = waiting.pop(); next; next = waiting.pop()) (await setUp(device, next.subject, next.args)).free();
  };
  await Promise.all(Array.from({ length: COMPILED_AT_ONCE }, compile));
  for (let pass = 0; pass < 2; pass++) {
    for (const one of drawn.filter(({ seconds, least }) => seconds > SUSPECT * least)) {
      const { call, free } = await setUp(device, one.subject, one.args);
      one.seconds = Math.min(one.seconds, await secondsOf(device, call, 2));
      free();
    }
  }
  const findings = drawn.map(({ subject: { family, name }, args, ...times }) => ({
    family,
    name,
    call: describe(args),
    ...times,
  }));
  return { roofline, findings };
}
