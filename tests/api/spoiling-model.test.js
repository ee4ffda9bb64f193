// Random programs beside a plain model of the rule: a result is spoiled exactly when it depends on a failure.

import assert from "node:assert";
import { test } from "node:test";
import { flush, init, nn, record } from "ferroblas";
import { array, concat, expr, linalg, take, zeros } from "ferroblas/math";
import { f32, u32 } from "../support/expect.js";
import { seeded } from "../support/random.js";

const SEEDS = Number(globalThis.process?.env.FERROBLAS_SEEDS ?? 2);
const MODULUS = 7;

/** In the model, an array is its four numbers, or `null` if it is spoiled. */
function createWorld(device, random) {
  const fresh = () => ({ gpu: zeros(4), numbers: [0, 0, 0, 0] });
  const cells = Array.from({ length: 10 }, fresh);
  // What these hold when a call runs decides whether it fails.
  const matrix = {
    gpu: array(
      [
        [0, 1],
        [1, 0],
      ],
      { dtype: Float32Array },
    ),
    isGood: true,
  };
  const indices = { gpu: array(u32(3, 2, 1, 0)), isGood: true };
  const [any, draw] = [() => random.pick(cells), () => random.word() % MODULUS];
  const square = (cell) => cell.gpu.asMatrix(2, 2);
  const from = (inputs, isGood, compute) =>
    isGood && inputs.every(({ numbers }) => numbers) ? compute(...inputs.map(({ numbers }) => numbers)) : null;
  const sums = (a, b) => a.map((value, at) => (value + b[at]) % MODULUS);

  /** Each makes a call, and returns what that does to the model. */
  const calls = [
    (a, b, out) => {
      expr.into(out.gpu)`(${a.gpu} + ${b.gpu}) % 7`;
      return () => (out.numbers = from([a, b], true, sums));
    },
    (a, _, out) => {
      linalg.solve(matrix.gpu, square(a), { out: square(out) });
      return () => (out.numbers = from([a], matrix.isGood, (x) => [x[2], x[3], x[0], x[1]]));
    },
    (_, __, out) => {
      linalg.inv(matrix.gpu, { out: square(out) });
      return () => (out.numbers = from([], matrix.isGood, () => [0, 1, 1, 0]));
    },
    (a, _, out) => {
      take(a.gpu, indices.gpu, { out: out.gpu });
      return () => (out.numbers = from([a], indices.isGood, (x) => x.toReversed()));
    },
    (a, b, out) => {
      concat([a.gpu.subarray(0, 2), b.gpu.subarray(2)], { out: out.gpu });
      return () => (out.numbers = from([a, b], true, (x, y) => [x[0], x[1], y[2], y[3]]));
    },
    (a, _, out) => {
      nn.copy(device, a.gpu.subarray(0, 2), out.gpu.subarray(2));
      return () => (out.numbers = from([a, out], true, (x, y) => [y[0], y[1], x[0], x[1]]));
    },
  ];
  const call = () => random.pick(calls)(any(), any(), any());

  const programs = [];
  const run = () => {
    const { program, effects } = random.pick(programs);
    program.run();
    return () => effects.forEach((effect) => void effect());
  };
  const writeWhole = () => {
    const cell = any();
    cell.numbers = [draw(), draw(), draw(), draw()];
    cell.gpu.write(f32(...cell.numbers));
  };
  const writePart = () => {
    const [cell, value] = [any(), draw()];
    cell.gpu.subarray(0, 1).write(f32(value));
    cell.numbers &&= cell.numbers.with(0, value);
  };
  const changeFate = () => {
    [matrix.isGood, indices.isGood] = [0, 1].map(() => random.word() % 4 > 0);
    matrix.gpu.write(matrix.isGood ? f32(0, 1, 1, 0) : f32(1, 2, 2, 4));
    indices.gpu.write(u32(3, 2, indices.isGood ? 1 : 4, 0));
  };
  /** Its memory serves one array after another. */
  const passThroughTemporary = () => {
    const [a, out, temporary] = [any(), any(), fresh()];
    random.pick(calls)(a, any(), temporary)();
    calls[0](temporary, a, out)();
    temporary.gpu.destroy();
  };
  const [callNow, runNow] = [() => call()(), () => run()()];
  const steps = [
    callNow,
    callNow,
    callNow,
    runNow,
    passThroughTemporary,
    writeWhole,
    writeWhole,
    writePart,
    changeFate,
  ];

  return {
    step: () => random.pick(steps)(),
    /** It may run earlier ones, also more than once. */
    async addProgram() {
      const effects = [];
      const program = await record(device, () => {
        for (let at = 0; at < 3; at++) effects.push(programs.length > 0 && random.word() % 3 === 0 ? run() : call());
      });
      programs.push({ program, effects });
    },
    /** Reads now, and returns a promise of what was found beside what should be. */
    look() {
      const { gpu, numbers } = any();
      return gpu.toArray().then(
        (found) => [found, numbers],
        ({ code }) => [/^(SINGULAR|OUT_OF_RANGE)$/.test(code) ? null : code, numbers],
      );
    },
  };
}

for (let seed = 0; seed < SEEDS; seed++) {
  test(`random calls and programs spoil exactly what depends on a failure, with seed ${seed}`, async () => {
    const [device, random] = [await init(), seeded(`spoiling ${seed}`)];
    const world = createWorld(device, random);
    for (let at = 0; at < 5; at++) await world.addProgram();
    const outcomes = [];
    // In a long stretch nothing comes back from the GPU, so what is known of the calls is condensed.
    for (const length of [...Array(20).fill(15), 3000]) {
      const looks = [];
      for (let at = 0; at < length; at++) {
        world.step();
        if (random.word() % 10 === 0) looks.push(world.look());
        if (random.word() % 50 === 0) flush(device);
      }
      outcomes.push(...(await Promise.all(looks)));
    }
    for (const [at, [found, wanted]] of outcomes.entries()) assert.deepStrictEqual(found, wanted, `read ${at}`);
    const spoiled = outcomes.filter(([, wanted]) => !wanted).length / outcomes.length;
    assert.ok(spoiled > 0.15 && spoiled < 0.85, `${spoiled} of the reads were spoiled, so one side is hardly tested`);
  });
}
