// Random sequences of calls, writes, reads and programs on views of shared buffers, beside the same
// in plain arithmetic. The numbers are small integers, so every answer is exact.

import assert from "node:assert";
import { test } from "node:test";
import { record } from "ferroblas";
import { force } from "../../dist/internals.js";
import { ownDevice, spy, withLimits } from "../support/devices.js";
import { gpuTest } from "../support/engine.js";
import { same } from "../support/expect.js";
import { mirroredBuffers, numbersOf } from "../support/mirror.js";
import { seeded } from "../support/random.js";
import { drawChoices, STEPS } from "../support/steps.js";

const SEEDS = Number(process.env.FERROBLAS_SEEDS ?? 1);
const MOVES = 200;
/** bf16 holds every integer up to here. */
const LARGEST = 256;

const meet = (a, b) => a !== b && a.buffer === b.buffer && a.slots.some((slot) => b.slots.includes(slot));
const clashes = ({ reads, writes }) =>
  writes.flatMap((out) => [...reads, ...writes].filter((other) => meet(out, other)).map((other) => [out, other]));

/** `nn` reads its inputs before it writes, where BLAS refuses an overlap. */
const isRefused = (step) => step.isBlas && clashes(step).length > 0;

/** Plays one sequence, and counts what came of its moves. With `mayRefuse`, a call may be too large. */
async function play(device, seed, mayRefuse) {
  const random = seeded(seed);
  const memory = mirroredBuffers(device, random);
  const [pending, programs, counts] = [[], [], { calls: 0, runs: 0, reads: 0, overlaps: 0 }];
  const later = (promise, move) =>
    pending.push(
      promise.then(
        () => undefined,
        (error) => `${seed}, move ${move}: ${error.stack}`,
      ),
    );
  const isTooLarge = (error) => (mayRefuse && error.code === "TOO_LARGE" ? undefined : Promise.reject(error));

  function drawStep() {
    const [name, draw] = random.pick(Object.entries(STEPS));
    const step = { ...draw(drawChoices(device, memory, random)), isBlas: /^(axpy|swap|dot|gem.)$/.test(name) };
    // Some calls allow an output that is one of their inputs, and others do not.
    return clashes(step).some(([a, b]) => a.slots.join() === b.slots.join()) ? drawStep() : step;
  }

  /** Applies the steps to the mirror, unless a number would grow too large or an index is out of range. */
  function apply(steps) {
    const before = memory.buffers.map(({ numbers }) => [...numbers]);
    const fits = steps.every((step) => {
      if (step.fits?.() === false) return false;
      const results = step.results();
      for (const [at, view] of step.writes.entries()) view.set(results[at]);
      return results.flat(2).every((value) => Math.abs(value) <= LARGEST);
    });
    if (!fits) for (const [at, buffer] of memory.buffers.entries()) buffer.numbers = before[at];
    return fits;
  }

  function check(gpu, expected, move) {
    later(
      gpu.read().then((found) => same(numbersOf(found), expected)),
      move,
    );
    counts.reads++;
  }
  const checkAll = (move) => memory.buffers.map(({ gpu, numbers }) => check(gpu, [...numbers], move));
  function startAgain(move) {
    checkAll(move);
    memory.refill();
  }
  const compile = (steps) => record(device, () => steps.map(({ call }) => call())).catch(isTooLarge);
  const anyView = () => drawStep().writes[0];

  const moves = {
    async call(move) {
      const step = drawStep();
      if (clashes(step).length > 0) counts.overlaps++;
      if (isRefused(step)) {
        return later(assert.rejects(step.call(), mayRefuse ? /same GPU buffer|too large/ : /same GPU buffer/), move);
      }
      // The mirror must know at once whether the call will be refused, and recording it tells.
      if (mayRefuse && !(await compile([step]))) return;
      if (!apply([step])) return startAgain(move);
      counts.calls++;
      later(step.call(), move);
    },
    write: () => anyView().write(),
    read(move) {
      const view = anyView();
      check(view.gpu, view.stored(), move);
    },
    async record() {
      const steps = [drawStep(), drawStep(), drawStep()].filter((step) => !isRefused(step));
      const program = await compile(steps);
      if (program) programs.push({ program, steps });
    },
    run(move) {
      if (programs.length === 0) return;
      const { program, steps } = random.pick(programs);
      if (!apply(steps)) return startAgain(move);
      counts.runs++;
      later(program.run(), move);
    },
    wait: () => pending.at(-1),
  };

  memory.refill();
  const names = "call call call call call call write write read read run run run record wait".split(" ");
  for (let move = 0; move < MOVES; move++) {
    const name = random.pick(names);
    const outcome = moves[name](move);
    // Other moves pile up in one tick, where their order is the library's to keep.
    if (name === "record" || name === "wait" || mayRefuse) await outcome;
    else later(Promise.resolve(outcome), move);
  }
  checkAll(MOVES);
  assert.deepStrictEqual((await Promise.all(pending)).filter(Boolean).slice(0, 1), []);
  assert.ok(counts.calls > 30 && counts.runs > 5 && counts.reads > 20 && counts.overlaps > 0, JSON.stringify(counts));
}

async function playOn(device, name, mayRefuse = false) {
  for (let seed = 0; seed < SEEDS; seed++) await play(device, `${name} ${seed}`, mayRefuse);
  device.destroy();
}

test("random sequences match plain arithmetic", async () => playOn(await ownDevice(), "plain"));

test("so they do with a real GPU's choices", async () => {
  const device = await ownDevice();
  force(device, "software", 0);
  await playOn(device, "hardware");
});

gpuTest("so they do when a binding reaches only part of a buffer", async () => {
  const limit = 4096;
  const device = withLimits(await ownDevice(), { maxStorageBufferBindingSize: limit });
  const { createBindGroup } = await spy(device, ["createBindGroup"], () => playOn(device, "tiny", true));
  const ranges = createBindGroup.flatMap(([{ entries }]) => entries.slice(1).map(({ resource }) => resource));
  // The library's own buffer of verdicts has one size, far below the limit of any real device.
  const VERDICT_BYTES = 8192;
  assert.ok(ranges.every(({ size, buffer }) => (size ?? buffer.size) <= limit || buffer.size === VERDICT_BYTES));
  assert.ok(ranges.some(({ offset }) => offset > 0));
});
