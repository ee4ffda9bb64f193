// The benchmark's cliff finder can call every function, at the sizes that a real GPU gets.

import assert from "node:assert";
import { test } from "node:test";
import * as math from "ferroblas/math";
import { drawCall, SUBJECTS, setUp } from "../../bench/cliffs/calls.js";
import { SIGNATURES } from "../support/signatures.js";
import { GPUS, planningDevice } from "./planning-device.js";

const ROOFLINE = { bytes: 3e12, f32: 4e13, f64: 3e12, call: 4e-6 };

test("it has a way to draw every routine, operation and function", () => {
  const { routines, lapack, operations } = SIGNATURES;
  const withoutKernels = /^(Gpu.*|array|iterate|keep|scope|linalg|random|fft|signal|nextFastLen|r?fftfreq)$/;
  // These take something other than arrays, or do not run on the GPU.
  const others = /^(kernel|draw|fromImage|toImageData|eig|eigvals)$/;
  const functions = Object.keys({ ...math, ...math.linalg, ...math.random, ...math.fft }).filter(
    (name) => !withoutKernels.test(name) && !others.test(name),
  );
  const names = [...[...routines, ...lapack, ...operations].map(({ name }) => name), ...functions];
  assert.deepStrictEqual(
    names.filter((wanted) => !SUBJECTS.some(({ name }) => name === wanted)),
    [],
  );
});

test("what it draws is accepted, repeats with its seed, and has a roofline", async () => {
  const device = planningDevice(GPUS.desktop);
  for (const subject of SUBJECTS) {
    const [first, again] = [0, 1].map(() => drawCall(subject, 7, 2 ** 20, ROOFLINE));
    assert.ok(first.call === again.call && first.least > ROOFLINE.call, subject.name);
    (await setUp(device, subject, first.args)).free();
  }
});
