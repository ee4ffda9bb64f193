// Times cases of the project's benchmark, off the page's thread so that they can be cancelled.

import { f32 } from "../../../bench/cases/case.js";
import { product as gemm } from "../../../bench/cases/products.js";
import { product as gemv, vectors } from "../../../bench/cases/streams.js";
import { operandsOf } from "../../../bench/contenders/contender.js";
import { checkerOf, hostArray } from "../../../bench/inputs.js";
import { median } from "../../../bench/measure.js";
import { rounded } from "../dom.js";
import { downloaded } from "../work.js";

/**
 * @import { Case } from "../../../bench/cases/case.js"
 * @typedef {Case & { loops: (operands: Record<string, Float32Array>) => void }} Task
 */

/** @type {(n: number, side: number, length: number) => Task[]} */
const tasksOf = (n, side, length) => [
  {
    ...gemm("NN", [n]),
    name: `Matrix × matrix, ${n} × ${n}`,
    loops({ A, B, C }) {
      C.fill(0);
      for (let i = 0; i < n; i++) {
        for (let k = 0; k < n; k++) {
          for (let j = 0, a = A[i * n + k]; j < n; j++) C[i * n + j] += a * B[k * n + j];
        }
      }
    },
  },
  {
    ...gemv("", side, side, false),
    name: `Matrix × vector, ${side} × ${side}`,
    loops({ A, x, y }) {
      for (let i = 0; i < side; i++) {
        let sum = 0;
        for (let j = 0; j < side; j++) sum += A[i * side + j] * x[j];
        y[i] = sum;
      }
    },
  },
  {
    ...vectors("", f32(length), f32(length))[0],
    name: `Vector + vector, ${length.toLocaleString("en")}`,
    loops({ x, y }) {
      for (let i = 0; i < length; i++) y[i] += x[i];
    },
  },
];

/** @type {(task: Task, places: number[], settle: number) => Promise<{ seconds: number[], found: number[] }>} */
async function runLoops(task, places, settle) {
  const operands = operandsOf(task, hostArray);
  task.loops(operands);
  const [found, start] = [places.map((place) => operands[task.output][place]), performance.now()];
  let runs = 0;
  for (; performance.now() - start < 1000 * settle; runs++) task.loops(operands);
  return { seconds: [(performance.now() - start) / 1000 / runs], found };
}

/** @type {Record<string, () => Promise<{ run(task: Task, places: number[], settle: number): ReturnType<typeof runLoops> }>>} */
const CONTENDERS = {
  ferroblas: async () => (await import("../../../bench/contenders/ferroblas.js")).open(),
  "TensorFlow.js": async () => (await import("../../../bench/contenders/tfjs.js")).open(),
  "jax-js": async () => (await import("../../../bench/contenders/jax.js")).open(),
  JavaScript: async () => ({ run: runLoops }),
};

addEventListener("message", async ({ data: size }) => {
  const [tasks, settle] = size === "small" ? [tasksOf(128, 512, 2 ** 18), 0.3] : [tasksOf(1024, 4096, 2 ** 24), 1];
  const total = tasks.length * Object.keys(CONTENDERS).length;
  for (const [contender, open] of Object.entries(CONTENDERS)) {
    const opened = downloaded(contender, open());
    for (const task of tasks) {
      postMessage({ running: `${contender}: ${task.name}…` });
      const figure = { task: task.name, contender, label: "failed" };
      try {
        const [{ run }, { places, check }] = [await opened, checkerOf(task)];
        const { seconds, found } = await run(task, places, settle);
        check(found);
        const rate = task.work / median(seconds) / 1e9;
        const label = `${rounded(rate)} ${task.unit.replace("TFLOP", "GFLOP")}`;
        postMessage({ figure: { ...figure, rate, label }, total });
      } catch (error) {
        postMessage({ figure, total, failure: `${contender}, ${task.name}: ${error}.` });
      }
    }
  }
});
