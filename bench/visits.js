// What a page does when it has a browser to itself. cases/first-visits.js starts those browsers.

import { GpuVector, init, prepare, tune } from "ferroblas";
import { profileOf, useProfile, wasmMemoryBytes } from "../dist/internals.js";
import { createLlama } from "../examples/chat/llama.js";
import { ANALYSES } from "./analyses.js";
import { BYTES, check, MIB } from "./cases/case.js";
import { checkDecoder, MODELS, promptOf, randomWeights } from "./cases/decoder.js";
import { CASES } from "./cases/index.js";
import { doubles } from "./cases/level3.js";
import { setUp } from "./cases/linalg.js";
import { product } from "./cases/products.js";
import { transforms } from "./cases/signals.js";
import { operandsOf } from "./contenders/contender.js";
import { create, finish, numberAt, open, untouched } from "./contenders/ferroblas.js";
import { checkerOf } from "./inputs.js";
import { median } from "./measure.js";
import { figuresOf } from "./runner.js";

/** Keeps another device busy, as a page's own drawing would. The function returned stops it, and gives its longest wait. */
async function watchForStalls() {
  const other = /** @type {GPUDevice} */ (await (await navigator.gpu.requestAdapter())?.requestDevice());
  const buffer = other.createBuffer({ size: 16, usage: GPUBufferUsage.COPY_DST });
  const turn = () => {
    other.queue.writeBuffer(buffer, 0, new Uint32Array(4));
    other.queue.submit([other.createCommandEncoder().finish()]);
    return other.queue.onSubmittedWorkDone();
  };
  await turn();
  let [longest, isWatching] = [0, true];
  const watching = (async () => {
    while (isWatching) {
      const start = performance.now();
      await turn();
      longest = Math.max(longest, performance.now() - start);
    }
  })();
  return () => {
    isWatching = false;
    return watching.then(() => longest);
  };
}

/**
 * The ms from the first call, on arrays that are there, to its result.
 * @param {import("./cases/case.js").Case} task
 */
async function firstCall(task) {
  const device = await init();
  const operands = operandsOf(task, (operand, place) => {
    const made = create(device, operand, place);
    return task.output === "result" ? untouched(made) : made;
  });
  const { places, check } = checkerOf(task);
  await finish(device);
  const stop = await watchForStalls();
  const start = performance.now();
  const returned = await task.ferroblas(device, operands);
  const found = await Promise.all(places.map((place) => numberAt(operands[task.output] ?? returned, place)));
  const result = performance.now() - start;
  check(found);
  // If an interim kernel gave that result, the tuned kernel is still compiling, which must stall nobody either.
  await prepare(device, () => task.ferroblas(device, operands));
  return { result, stall: await stop() };
}

/** @type {(routine: "sgemm" | "dgemm", side: number) => ReturnType<typeof firstCall>} */
export const firstProduct = (routine, side) => firstCall(routine === "sgemm" ? product("NN", [side]) : doubles(side));

/** @type {(lines: number, n: number, dtype: "c32" | "c64") => ReturnType<typeof firstCall>} */
export const firstTransform = (lines, n, dtype) => firstCall(transforms(lines, n, dtype));

/**
 * The same for a factorisation of order 1024.
 * @param {string} name
 * @param {boolean} isDouble
 */
export async function firstFactorisation(name, isDouble) {
  const device = await init();
  const { call, verify } = setUp({ name, n: 1024, isDouble });
  await finish(device);
  const [stop, start] = [await watchForStalls(), performance.now()];
  const results = call();
  await numberAt(results[0], 0);
  const result = performance.now() - start;
  await prepare(device, () => void call());
  const stall = await stop();
  await verify(results);
  return { result, stall };
}

/**
 * The same for a short program, with its uploads.
 * @param {string} name
 * @param {number[]} sizes
 */
export async function firstAnalysis(name, ...sizes) {
  await init();
  const [stop, start] = [await watchForStalls(), performance.now()];
  const verify = await ANALYSES[name](...sizes);
  const [result, stall] = [performance.now() - start, await stop()];
  verify();
  return { result, stall };
}

/** The ms from a prompt to its first token, and the same from before the model was set up. The weights are there. */
export async function firstPrompt() {
  const [device, config, prompt] = [await init(), MODELS["SmolLM2-135M"], promptOf(512)];
  const { tensors } = randomWeights(device, config);
  await finish(device);
  const stop = await watchForStalls();
  const start = performance.now();
  const model = await createLlama(device, config, tensors);
  const asked = performance.now();
  await model.generate(prompt, { limit: 1 }).next();
  const answered = performance.now();
  await checkDecoder(model, prompt);
  return { result: answered - asked, withSetup: answered - start, stall: await stop() };
}

/** The ms of a read of four numbers. Firefox's clock counts whole ms, so each figure is the mean of many reads. */
export async function smallReads() {
  const vector = GpuVector.zeros(await init(), 4);
  const [times, reads] = [/** @type {number[]} */ ([]), 40];
  while (times.length < 5) {
    const start = performance.now();
    for (let round = 1; round <= reads; round++) {
      vector.write(new Float32Array(4).fill(round));
      check((await vector.read())[3] === round, "a read gave old numbers");
    }
    times.push((performance.now() - start) / reads);
  }
  return times;
}

/** The MiB of wasm memory after large transfers. That memory never shrinks, so nothing else may have run in the page. */
export async function memoryAfterTransfers() {
  const [device, data] = [await init(), new Float32Array(BYTES / 4)];
  for (let round = 1; round <= 4; round++) {
    const vector = GpuVector.from(device, data.fill(round));
    check(
      (await vector.read(data.fill(0))).every((value) => value === round),
      "the numbers changed on the way",
    );
    vector.destroy();
  }
  return wasmMemoryBytes() / MIB;
}

/** Wrong in every field that `tune` measures. */
const BAD = {
  ...{ cores: 1, operations_per_core: 5, second_pass_bytes_per_ns: 1, unrolls: 0 },
  ...{ speed_of_tile_128: 1, speed_of_tile_64_small_team: 1, speed_of_tile_64: 1, speed_of_tile_32: 100 },
  ...{ reduce_groups: 1, reduce_groups_fewer: 1, reduce_loads_each: 256, share_vector_from: 2 ** 32 - 1 },
  ...{ digits_from_side: 2 ** 32 - 1, packs_digits: 0 },
};
/** Few of these are among the shapes that `tune` times. */
const JUDGES =
  /^(sgemm NN (512³|1000³|2048³|4096³|64 × .*)|sgemm NT 4096³|sgemv . (8192²|2²⁰ × 64|64 × 2²⁰)|sdot 2²⁶|dgemm 2048³)$/;

/** Each judge's speed under the bad profile and after tuning from it, in percent of that under the built-in one. */
export async function tuneFromBad() {
  const [device, contender] = [await init(), await open()];
  const builtIn = profileOf(device);
  useProfile(device, { ...builtIn, ...BAD });
  await tune(device, { seconds: 10 });
  const profiles = [builtIn, profileOf(device), { ...builtIn, ...BAD }];
  const [tuned, bad] = /** @type {number[][]} */ ([[], []]);
  for (const task of [...CASES, doubles(2048)].filter(({ name }) => JUDGES.test(name))) {
    const speeds = [];
    for (const profile of profiles) {
      useProfile(device, profile);
      speeds.push(median(await figuresOf(/** @type {import("./cases/case.js").Case} */ (task), contender, 0.3)));
    }
    tuned.push((100 * speeds[1]) / speeds[0]);
    bad.push((100 * speeds[2]) / speeds[0]);
  }
  return { tuned, bad, profile: profiles[1] };
}
