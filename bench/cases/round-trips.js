// Where the GPU starts to pay: one job from typed arrays to a typed array, beside the processor and a plain loop.

import { cpu } from "ferroblas/cpu";
import { array, expr, matmul, scope } from "ferroblas/math";
import { measureBatches } from "../measure.js";
import { check } from "./case.js";

/**
 * @typedef {object} Job
 * @property {[number] | [number, number]} shape Of both operands and the result.
 * @property {(a: any, b: any) => any} call
 * @property {(a: Float32Array, b: Float32Array) => Float32Array} loop
 */

/** @type {(n: number) => Job} */
const product = (n) => ({
  shape: [n, n],
  call: (a, b) => matmul(a, b),
  loop(a, b) {
    const c = new Float32Array(n * n);
    for (let i = 0; i < n; i++) {
      for (let k = 0; k < n; k++) {
        for (let j = 0, factor = a[i * n + k]; j < n; j++) c[i * n + j] += factor * b[k * n + j];
      }
    }
    return c;
  },
});

/** @type {(n: number) => Job} */
const addition = (n) => ({
  shape: [n],
  call: (a, b) => expr`${a} + ${b}`,
  loop(a, b) {
    const c = new Float32Array(n);
    for (let i = 0; i < n; i++) c[i] = a[i] + b[i];
    return c;
  },
});

/** @type {(name: string, job: Job) => import("./case.js").Trial} */
function roundTrip(name, { shape, call, loop }) {
  /** @type {(run: (a: Float32Array, b: Float32Array) => Float32Array | Promise<Float32Array>, settle: number) => Promise<number[]>} */
  async function timeOf(run, settle) {
    // Small integers, so that every sum is exact.
    const [a, b] = [3, 5].map((period) =>
      new Float32Array(shape[0] * (shape[1] ?? 1)).map((_, at) => 1 + (at % period)),
    );
    const [found, expected] = [await run(a, b), loop(a, b)];
    check(
      expected.every((value, at) => value === found[at]),
      "it differs from the loop's",
    );
    const batch = async (/** @type {number} */ count) => {
      for (let at = 0; at < count; at++) await run(a, b);
    };
    return (await measureBatches(batch, async () => {}, settle / 4)).map((seconds) => seconds * 1e3);
  }
  /** @type {(device: GPUDevice, ...operands: Float32Array[]) => Promise<Float32Array>} */
  async function thereAndBack(device, a, b) {
    const result = scope(() => call(array(a, { shape, device }), array(b, { shape, device })));
    return result.read().finally(() => result.destroy());
  }
  return {
    name: `There and back: ${name}`,
    unit: "ms",
    targets: [],
    figures: {
      ferroblas: (device, settle) => timeOf((a, b) => thereAndBack(device, a, b), settle),
      async processor(_, settle) {
        const device = await cpu();
        return timeOf((a, b) => thereAndBack(device, a, b), settle);
      },
      loop: (_, settle) => timeOf(loop, settle),
    },
  };
}

export const ROUND_TRIPS = [
  ...[32, 64, 128, 256, 512, 1024].map((n) => roundTrip(`a product of ${n} × ${n}`, product(n))),
  ...[1e3, 1e5, 1e7].map((n) => roundTrip(`adding ${n.toLocaleString("en")} numbers`, addition(n))),
];
