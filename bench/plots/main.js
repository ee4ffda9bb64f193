// npm run bench:plot [-- FILE]: draws docs/plots from docs/measurements.csv, after adding to that the run that --json saved.

import { readFileSync, writeFileSync } from "node:fs";
import { readMeasurements, recordMeasurements } from "../measurements.js";
import { bars } from "./bars.js";
import { sweep } from "./sweep.js";

/** By file: the case, its title, and the native library beside it. */
const BARS = {
  product: ["sgemm NN 4096³", "Matrix × matrix, 4096 × 4096", "cuBLAS (native)"],
  "matrix-vector": ["sgemv N 8192²", "Matrix × vector, 8192 × 8192", "cuBLAS (native)"],
  expression: ["expr: the same, of 64 MiB each", "A formula of ten operations, on 64 MiB", "PyTorch (native)"],
  solve: ["solve f32 1024", "Solving 1,024 equations", "cuSOLVER (native)"],
  f64: ["SVD f64 2048", "An SVD in f64, 2048 × 2048", "cuSOLVER (native)"],
  training: ["One training step, 784–256–10, batch 128", "A training step on digits", "PyTorch (native)"],
  decoding: ["SmolLM2-135M, decoding at 256 tokens", "Writing text, at SmolLM2-135M's size", "PyTorch (native)"],
  prompt: ["SmolLM2-135M, a prompt of 512 tokens", "Reading a prompt, at the same size", "PyTorch (native)"],
};

/** By file: the cases' panel, and its title. */
const SWEEPS = {
  "product-shapes": ["sgemm NN", "Matrix × matrix, by shape"],
  "matrix-vector-shapes": ["sgemv N", "Matrix × vector, by shape"],
};

for (const run of process.argv.slice(2)) recordMeasurements(JSON.parse(readFileSync(run, "utf8")));
const measurements = readMeasurements();
for (const [file, [name, title, native]] of Object.entries(BARS)) {
  const lines = measurements.filter((line) => line.case === name);
  writeFileSync(`docs/plots/${file}.svg`, bars(title, native, lines));
}
for (const [file, [panel, title]] of Object.entries(SWEEPS))
  writeFileSync(`docs/plots/${file}.svg`, sweep(title, panel, measurements));
