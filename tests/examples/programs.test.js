import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { GpuMatrix, init } from "ferroblas";
import { loadDigits } from "../../examples/digits/data.js";
import { createNetwork } from "../../examples/digits/network.js";
import { conjugateGradients } from "../../examples/solvers/conjugate-gradients.js";
import { createSystem, scaledResidual } from "../../examples/solvers/system.js";
import { spy } from "../support/devices.js";
import { ON_PROCESSOR } from "../support/engine.js";

const output = (name) => execFileSync("node", [`examples/${name}/main.js`], { encoding: "utf8" });

test("the network's loss falls, and a step moves no data to or from the host", async () => {
  const [device, { training, testing }] = [await init(), await loadDigits()];
  const network = await createNetwork(device, training);
  await network.step.run();
  const first = await network.loss();
  const calls = await spy(device, ["createBuffer", "createCommandEncoder"], async () => {
    for (let i = 0; i < 30; i++) await network.step.run();
  });
  if (!ON_PROCESSOR) assert.deepStrictEqual([calls.createBuffer.length, calls.createCommandEncoder.length], [0, 30]);
  assert.ok(first > 2 && (await network.loss()) < first / 3);
  assert.ok((await network.accuracy(testing)) > 0.8);
});

test("both solvers reach LAPACK's bound at 512 × 512", () => {
  const residuals = [...output("solvers").matchAll(/scaled residual (\S+)/g)].map(([, value]) => Number(value));
  assert.ok(residuals.length === 2 && residuals.every((value) => value < 30), `${residuals}`);
});

test("conjugate gradients take ragged sizes and either layout, and refuse a matrix that is not positive definite", async () => {
  const [device, system] = [await init(), createSystem(70)];
  const A = GpuMatrix.from(device, system.A, 70, 70, 70, "column-major");
  assert.ok(scaledResidual(system, (await conjugateGradients(A, system.b)).x) < 30);
  const singular = GpuMatrix.zeros(device, 70, 70, Float64Array);
  await assert.rejects(conjugateGradients(singular, system.b), /did not converge/);
});
