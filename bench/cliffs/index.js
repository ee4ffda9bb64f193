// The cliff finder: times every function at random shapes, beside the least time that the GPU could take.

import { math, nn, prepare } from "ferroblas";
import { finish } from "../contenders/ferroblas.js";
import { drawCall, SUBJECTS, setUp } from "./calls.js";

/**
 * @typedef {{ bytes: number, f32: number, f64: number, call: number }} Roofline Bytes and flops in a second, and a call's seconds.
 * @typedef {{ family: string, name: string, call: string, seconds: number, least: number }} Finding
 */

/** The most elements in a call's arrays. A software adapter gets far less. */
const [MOST, MOST_IN_SOFTWARE] = [2 ** 25, 2 ** 10];
const COMPILED_AT_ONCE = 12;
/** The seconds of one timing. */
const BATCH = 0.015;
/** A call that takes this many times the roofline is timed again later, so that a slow moment does not pass for a cliff. */
const SUSPECT = 4;
/** A sparse matrix is uploaded, which leaves the GPU slow for about a second. So its timing goes on for that long. */
const [BATCHES, BATCHES_AFTER_UPLOAD] = [2, 80];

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

/** The rates that the library reaches at its best shapes. */
async function measureRoofline(/** @type {GPUDevice} */ device, /** @type {number} */ most) {
  const side = 2 ** Math.floor(Math.log2(most) / 2);
  /** @type {(shape: math.Shape, dtype: any, call: (x: any, out: any) => unknown) => Promise<number>} */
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
  const subjects = SUBJECTS.filter(({ family, name }) => new RegExp(filter).test(`${family} ${name}`));
  if (subjects.length === 0) throw new Error(`No function matches ${filter}`);
  const most = device.adapterInfo.isFallbackAdapter ? MOST_IN_SOFTWARE : MOST;
  const roofline = await measureRoofline(device, most);
  const drawn = subjects.flatMap((subject) =>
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
      const batches = one.subject.family === "sparse" && pass > 0 ? BATCHES_AFTER_UPLOAD : BATCHES;
      one.seconds = Math.min(one.seconds, await secondsOf(device, call, batches));
      free();
    }
  }
  const findings = drawn.map(({ subject: { family, name }, call, seconds, least }) => ({
    family,
    name,
    call,
    seconds,
    least,
  }));
  return { roofline, findings };
}
