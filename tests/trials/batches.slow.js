// Every kernel over a batch, of which the GPU is told to skip one matrix.

import assert from "node:assert";
import { after, test } from "node:test";
import { ownDevice, spy } from "../support/devices.js";
import { rejects, same } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { SHADER_FILES } from "../support/shader-files.js";
import { CASES, runBatched, runSingle, STATUS } from "./batch-cases.js";
import { makeBatch, obey, trials } from "./hooks.js";

const device = await ownDevice();
after(() => device.destroy());
const codes = [];

for (const [number, trial] of CASES.entries()) {
  test(`${number}: ${trial.signature.name} gives each matrix of a batch what it gives that one alone`, async () => {
    let batch;
    const calls = await spy(device, ["createShaderModule"], async () => {
      batch = await runBatched(device, trial);
    });
    codes.push(...calls.createShaderModule.map(([{ code }]) => code));
    for (const [matrix, status] of STATUS.entries()) {
      const alone = status === 0 && (await runSingle(device, trial, batch.args, matrix));
      let changed = 0;
      for (const [at, { operand, after }] of batch.results.entries()) {
        const before = operand.data[matrix];
        const own = after.subarray(matrix * before.length, (matrix + 1) * before.length);
        same(own, alone ? alone[at].after : before, `matrix ${matrix} of array ${at}`);
        changed += own.filter((value, i) => value !== before[i]).length;
        assert.ok(own.every(Number.isFinite));
      }
      assert.strictEqual(changed > 0, status === 0, `whether matrix ${matrix} changed`);
    }
  });
}

// No public export takes a status for these kernels. The rows are long enough to be merged, and summed in pieces.
for (const Type of [Float32Array, Float64Array]) {
  test(`sorts and running sums of a ${Type.name} serve each matrix of a batch that is not skipped`, async () => {
    const [rows, cols, spare, canary] = [2, 20_011, 10, -7];
    const [room, random] = [rows * cols + 2 * spare, seeded("sorted sums")];
    const data = Type.from({ length: STATUS.length * room }, () => 1 + (random.word() % 500));
    const expected = new Type(data.length).fill(canary);
    const [x, out, words] = [data, expected, Uint32Array.from(STATUS)].map((one) => trials.GpuVector.from(device, one));
    const first = (whole) => whole.subarray(spare, spare + rows * cols).asMatrix(rows, cols, "row-major");
    for (const array of [x, out, words]) makeBatch(array, STATUS.length);
    obey(device, words.subarray(0, 1));
    try {
      const calls = await spy(device, ["createShaderModule"], () =>
        trials.sortAndAccumulate(device, first(x), first(out)),
      );
      codes.push(...calls.createShaderModule.map(([{ code }]) => code));
    } finally {
      obey(device);
    }
    for (const [matrix, status] of STATUS.entries()) {
      for (let row = 0; status === 0 && row < rows; row++) {
        const start = matrix * room + spare + row * cols;
        const sums = data.slice(start, start + cols).sort();
        for (let at = 1; at < cols; at++) sums[at] += sums[at - 1];
        expected.set(sums, start);
      }
    }
    makeBatch(out, 1);
    same(await out.read(), expected);
  });
}

for (const name of ["cholesky", "inv", "det", "eigvalsh", "pinv"]) {
  test(`linalg.${name} obeys the status of each matrix`, async () => {
    const [{ array, linalg }, count, n] = [trials.math, 3, 6];
    const element = (matrix, i, j) => (i === j ? 9 + matrix : Math.cos(i * j + matrix));
    const data = Float32Array.from({ length: count * n * n }, (_, at) =>
      element(Math.floor(at / n / n), Math.floor(at / n) % n, at % n),
    );
    const [A, info] = [array(data, { shape: [count, n, n], device }), array(new Uint32Array(count), { device })];
    const options = name === "det" ? {} : { info };
    const large = { "linalg.small": 2, "linalg.panel": 4 };
    for (const choices of name === "det" ? [{}] : [{}, large, { ...large, "linalg.registers": 0 }]) {
      for (const [choice, value] of Object.entries(choices)) trials.force(device, choice, value);
      const out = linalg[name](A, options);
      const whole = await out.read();
      assert.ok(whole.every(Number.isFinite) && !whole.includes(77));
      // Divide and conquer makes a batch of the parts of all the matrices, so it can obey only one status for them all.
      const isDivided = ["eigvalsh", "pinv"].includes(name) && "linalg.small" in choices;
      for (const flags of isDivided ? [[0], [1]] : [[0, 1, 0]]) {
        const status = array(Uint32Array.from(flags), { device });
        out.write(whole.map(() => 77));
        makeBatch(status, flags.length);
        const calls = await spy(device, ["createShaderModule"], async () => {
          obey(device, status.subarray(0, 1));
          linalg[name](A, { ...options, out });
          obey(device);
          const expected = whole.map((value, at) =>
            flags[Math.floor((at * flags.length) / whole.length)] ? 77 : value,
          );
          same(await out.read(), expected);
        });
        codes.push(...calls.createShaderModule.map(([{ code }]) => code));
      }
      for (const choice of Object.keys(choices)) trials.force(device, choice);
    }
  });
}

test("LAPACK's own LU obeys the status of each matrix", async () => {
  const [given, factors] = [
    [1, 2, 4, 4],
    [4, 4, 0.25, 1],
  ];
  const data = [Float32Array.of(...given, ...given), new Uint32Array(4), new Uint32Array(2), Uint32Array.of(1, 0)];
  const [A, pivots, info, status] = data.map((one) => trials.GpuVector.from(device, one));
  const first = [A.subarray(0, 4).asMatrix(2, 2), 2, pivots.subarray(0, 2), info.subarray(0, 1)];
  for (const array of [A, pivots, info, status]) makeBatch(array, 2);
  obey(device, status.subarray(0, 1));
  const calls = await spy(device, ["createShaderModule"], () => trials.sgetrf(device, 2, 2, ...first));
  obey(device);
  codes.push(...calls.createShaderModule.map(([{ code }]) => code));
  makeBatch(A, 1);
  same(await A.read(), [...given, ...factors]);
});

test("those calls have run every kernel, and read every format, with a batch and a status", () => {
  const guarded = codes.filter((code) => code.includes("const BATCHED = true;") && code.includes("params.status"));
  const wanted = Object.keys(SHADER_FILES)
    .filter((file) => /^fn run\(/m.test(SHADER_FILES[file]) || file.includes("formats/"))
    // That one makes a single report for a whole batch.
    .filter((file) => !file.endsWith("report_failure.wgsl"));
  assert.ok(wanted.length > 10);
  assert.deepStrictEqual(
    wanted.filter((file) => !guarded.some((code) => code.includes(`// ${file}\n`))),
    [],
  );
});

test("batches that do not go together are refused", async () => {
  const [x, y, single] = [6, 4, 2].map((length) => trials.GpuVector.zeros(device, length));
  makeBatch(x, 3);
  makeBatch(y, 2);
  await rejects(trials.saxpy(device, 2, 1, x, 1, y, 1), "a batch of 2 cannot be used with one of 3");
  await rejects(trials.saxpy(device, 2, 1, x, 1, single, 1), "a batch of 1 cannot be used with one of 3");
});

test("a status in a buffer that the launch writes is refused", async () => {
  const words = trials.GpuVector.zeros(device, 4, Uint32Array);
  obey(device, words.subarray(0, 1));
  await rejects(trials.nn.fill(device, words.subarray(1), 3), "a status must not be in the same buffer as an output");
  obey(device);
  same(await words.read(), [0, 0, 0, 0]);
});

test("a program reads the status each time it runs, after the calls before it", async () => {
  const [status, x] = [
    trials.GpuVector.zeros(device, 1, Uint32Array),
    trials.GpuVector.from(device, Float32Array.of(1, 3)),
  ];
  const [one, zero] = [1, 0].map((value) => trials.GpuVector.from(device, Uint32Array.of(value)));
  const program = await trials.record(device, () => {
    obey(device, status);
    trials.sscal(device, 2, 2, x, 1);
    obey(device);
    trials.nn.add(device, status, one, status);
  });
  for (let run = 0; run < 3; run++) program.run();
  same(await x.read(), [2, 6]);
  trials.nn.copy(device, zero, status);
  program.run();
  same(await x.read(), [4, 12]);
});
