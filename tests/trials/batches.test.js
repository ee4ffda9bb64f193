// Every kernel over a batch, of which the GPU is told to skip one matrix.

import assert from "node:assert";
import { after, test } from "node:test";
import { ownDevice, spy } from "../support/devices.js";
import { rejects, same } from "../support/expect.js";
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

test("those calls have run every kernel, and read every format, with a batch and a status", () => {
  const guarded = codes.filter((code) => code.includes("const BATCHED = true;") && code.includes("params.status"));
  const wanted = Object.keys(SHADER_FILES).filter(
    (file) => /^fn run\(/m.test(SHADER_FILES[file]) || file.includes("formats/"),
  );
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
