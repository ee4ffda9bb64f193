// Prints the milliseconds from importing the package to its first result, on a device that is already there.

import assert from "node:assert";
import { create, globals } from "webgpu";

const gpu = create([]);
Object.assign(globalThis, globals, { gpu });
const device = /** @type {GPUDevice} */ (await (await gpu.requestAdapter())?.requestDevice());
const n = 256;
const [A, x] = [n * n, n].map((length) => new Float32Array(length).fill(1));

const start = performance.now();
const { sgemv } = await import("ferroblas");
const { y } = await sgemv(device, "no-transpose", n, n, 1, A, n, x, 1, 0, x, 1);
console.log(performance.now() - start);
assert.ok(y.every((value) => value === n));
process.exit();
