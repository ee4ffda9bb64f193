// node examples/search/main.js: the ten nearest of 200,000 embeddings, by cosine.

import assert from "node:assert";
import { cleanup, GpuMatrix, GpuVector, init, nn, randomFloat32Array } from "ferroblas";

const [COUNT, SIZE, K] = [200_000, 384, 10];
/** The rows of one matrix. On many devices an operand has at most 128 MiB. */
const PART = 50_000;
const [embeddings, query] = [randomFloat32Array(COUNT * SIZE, -1, 1, 1), randomFloat32Array(SIZE, -1, 1, 2)];

const device = await init();
const x = GpuVector.from(query);
const [cosines, best, places] = [GpuVector.zeros(COUNT), GpuVector.zeros(K), GpuVector.zeros(K, Uint32Array)];
// With these weights an RMS norm makes each row's length 1. The table needs that only once.
const unit = GpuVector.from(new Float32Array(SIZE).fill(SIZE ** -0.5));
await nn.rmsNorm(device, x, unit, { epsilon: 1e-30 });
for (let first = 0; first < COUNT; first += PART) {
  const table = GpuMatrix.from(embeddings.subarray(first * SIZE), PART, SIZE);
  await nn.rmsNorm(device, table, unit, { epsilon: 1e-30 });
  await nn.linear(device, x, table, cosines.subarray(first, first + PART));
}
await nn.topK(device, cosines, best, places);
const [found, scores] = [await places.read(), await best.read()];
cleanup();

// The same on the CPU.
/** @type {(a: Float32Array, b: Float32Array) => number} */
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const querySquares = dot(query, query);
const expected = Array.from({ length: COUNT }, (_, place) => {
  const row = embeddings.subarray(place * SIZE, (place + 1) * SIZE);
  return { place, cosine: dot(row, query) / Math.sqrt(dot(row, row) * querySquares) };
}).sort((a, b) => b.cosine - a.cosine);
for (const [rank, place] of found.entries()) {
  assert.ok(place === expected[rank].place && Math.abs(scores[rank] - expected[rank].cosine) < 1e-6);
  console.log(`${place}\t${scores[rank].toFixed(6)}`);
}
console.log("The CPU agrees.");
