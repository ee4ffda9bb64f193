// Families of shapes far from the square and the streaming ones: few rows, tiny matrices, short lines and crowded indices.

import { nn, sgemmStridedBatched } from "ferroblas";
import { cell, f32, streaming, sum } from "./case.js";
import { product } from "./products.js";

/** @import { Case, Operand, Target } from "./case.js" */

const count = (/** @type {number} */ value) => (value === 1e6 ? "10⁶" : value.toLocaleString("en"));
/** @type {(targets: Target[]) => Pick<Case, "unit" | "work" | "targets">} */
const timed = (targets) => ({ unit: "µs", work: 1, targets });
/** @type {(length: number, below: number) => Operand} */
const integers = (length, below) => ({ shape: [length], dtype: "u32", scale: below / 2, shift: below / 2 });

/** @type {(dtype: "bf16" | "Q4_0", shape: number[], tokens: number) => Case} */
function linear(dtype, [m, k], tokens) {
  const name = (/** @type {number} */ rows) => `linear ${m} × ${k}, ${dtype}, ${rows} row${rows > 1 ? "s" : ""}`;
  const [few, more] = dtype === "bf16" ? [1.3, 2] : [2, 4];
  return {
    name: name(tokens),
    ...timed(tokens > 1 ? [{ least: 1 / (tokens <= 4 ? few : more), of: name(1) }] : []),
    operands: { weights: { shape: [m, k], dtype }, x: f32(tokens, k), out: f32(tokens, m) },
    output: "out",
    expected: (at, { weights, x }) => sum(k, (j) => weights((at % m) * k + j) * x(cell(at, m)[0] * k + j)),
    ferroblas: (device, { weights, x, out }) => nn.linear(device, x, weights, out),
  };
}

/** @type {(rows: number, cols: number, height: number) => Case} */
const scatter = (rows, cols, height) => ({
  name: `scatter adding ${count(rows)} × ${cols} into ${count(height)} rows`,
  ...timed([{ least: 0.25, of: "torch" }]),
  operands: { x: f32(rows, cols), indices: integers(rows, height), table: f32(height, cols) },
  output: "table",
  expected(at, { x, indices, table }) {
    const [row, j] = cell(at, cols);
    return table(at) + sum(rows, (i) => (indices(i) === row ? x(i * cols + j) : 0));
  },
  ferroblas: (device, { x, indices, table }) => nn.scatter(device, x, indices, table, { accumulate: true }),
  torch: "table.index_add_(0, indices, x)",
});

/** @type {(k: number, rows: number, cols: number) => Case} */
const topK = (k, rows, cols) => ({
  name: `topK ${k} of each of ${count(rows)} × ${count(cols)}`,
  ...timed([{ least: 1, of: "torch" }]),
  // Far from 1, so that the check tells neighbouring ranks apart.
  operands: { x: { ...f32(rows, cols), shift: -1 }, values: f32(rows, k), indices: { shape: [rows, k], dtype: "u32" } },
  output: "values",
  expected: (at, { x }) =>
    Float64Array.from({ length: cols }, (_, j) => x(cell(at, k)[0] * cols + j)).sort()[cols - 1 - (at % k)],
  ferroblas: (device, { x, values, indices }) => nn.topK(device, x, values, indices),
  torch: `torch.topk(x, ${k}).values`,
});

/** @type {(n: number, matrices: number) => Case} */
const batch = (n, matrices) => ({
  name: `sgemmStridedBatched, ${count(matrices)} of ${n} × ${n}`,
  ...streaming(12 * n * n * matrices, 0.6),
  operands: { A: f32(matrices * n * n), B: f32(matrices * n * n), C: f32(matrices * n * n) },
  output: "C",
  expected: (at, { A, B }) => sum(n, (k) => A(at - (at % n) + k) * B(at - (at % (n * n)) + n * k + (at % n))),
  ferroblas: (device, { A, B, C }) =>
    sgemmStridedBatched(
      device,
      "no-transpose",
      "no-transpose",
      n,
      n,
      n,
      1,
      A,
      n,
      n * n,
      B,
      n,
      n * n,
      0,
      C,
      n,
      n * n,
      matrices,
    ),
  torch: `torch.bmm(A.view(-1, ${n}, ${n}), B.view(-1, ${n}, ${n}), out=C.view(-1, ${n}, ${n}))`,
});

/** @type {(m: number, n: number) => Case} */
function tall(m, n) {
  const { operands, output, expected, ferroblas, torch } = product("NN", [m, n, n]);
  return {
    name: `sgemm, tall: ${count(m)} × ${n} × ${n}`,
    ...streaming(8 * m * n, 0.5),
    operands,
    output,
    expected,
    ferroblas,
    torch,
  };
}

/** @type {(tokens: number, heads: number, size: number) => Case} */
function attention(tokens, heads, size) {
  const [width, matrix] = [heads * size, f32(tokens, heads * size)];
  const byHead = (/** @type {string} */ name) => `${name}.view(1, ${tokens}, ${heads}, ${size}).transpose(1, 2)`;
  return {
    name: `attention over a prompt of ${count(tokens)}, ${heads} heads of ${size}`,
    ...timed([{ least: 0.8, of: "torch" }]),
    operands: {
      q: matrix,
      keys: matrix,
      values: matrix,
      positions: { shape: [tokens], dtype: "u32", counts: true },
      out: matrix,
    },
    output: "out",
    expected(at, { q, keys, values }) {
      const [[i, j], head] = [cell(at, width), (at % width) - (at % size)];
      const score = (/** @type {number} */ key) =>
        sum(size, (e) => q(i * width + head + e) * keys(key * width + head + e));
      const weights = Array.from({ length: i + 1 }, (_, key) => Math.exp(score(key) / Math.sqrt(size)));
      return sum(i + 1, (key) => weights[key] * values(key * width + j)) / sum(i + 1, (key) => weights[key]);
    },
    ferroblas: (device, { q, keys, values, positions, out }) =>
      nn.attention(device, q, keys, values, positions, size, out),
    torch: `F.scaled_dot_product_attention(${["q", "keys", "values"].map(byHead).join(", ")}, is_causal=True).transpose(1, 2)`,
  };
}

/** @type {(name: "softmax" | "rmsNorm" | "layerNorm", cols: number) => Case} */
function shortRows(name, cols) {
  const rows = Math.floor(2 ** 26 / cols);
  return {
    name: `${name} of rows of ${count(cols)}`,
    ...streaming(8 * rows * cols, 0.85),
    operands: { x: f32(rows, cols), weight: f32(cols), bias: f32(cols), out: f32(rows, cols) },
    output: "out",
    expected(at, { x, weight, bias }) {
      /** @type {(term: (value: number) => number) => number} */
      const total = (term) => sum(cols, (j) => term(x(at - (at % cols) + j)));
      if (name === "softmax") return Math.exp(x(at)) / total(Math.exp);
      const [mean, shift] = name === "layerNorm" ? [total((value) => value) / cols, bias(at % cols)] : [0, 0];
      return (
        (weight(at % cols) * (x(at) - mean)) / Math.sqrt(total((value) => (value - mean) ** 2) / cols + 1e-5) + shift
      );
    },
    ferroblas: (device, { x, weight, bias, out }) =>
      /** @type {any} */ (nn[name])(
        device,
        x,
        ...{ softmax: [], rmsNorm: [weight], layerNorm: [weight, bias] }[name],
        out,
      ),
    torch: {
      softmax: "torch.softmax(x, 1)",
      rmsNorm: `F.rms_norm(x, (${cols},), weight, 1e-5)`,
      layerNorm: `F.layer_norm(x, (${cols},), weight, bias)`,
    }[name],
  };
}

export const SHAPES = [
  .../** @type {const} */ (["bf16", "Q4_0"]).flatMap((dtype) => [
    ...[1, 2, 3, 4, 8, 16].map((tokens) => linear(dtype, [8192, 8192], tokens)),
    ...[1, 4, 16].map((tokens) => linear(dtype, [14_336, 4096], tokens)),
  ]),
  ...[scatter(1e6, 32, 100), scatter(1e6, 32, 100_000), scatter(1e6, 1, 100), scatter(16_384, 768, 50_000)],
  ...[topK(10, 1000, 20_000), topK(10, 1, 1e6), topK(50, 64, 128_000), topK(4, 100_000, 128)],
  ...[batch(2, 1e6), batch(3, 1e6), batch(4, 1e6), batch(8, 250_000), tall(1e6, 3), tall(4e6, 4), tall(1e6, 8)],
  ...[attention(2048, 16, 64), attention(512, 32, 64), attention(4096, 8, 128)],
  .../** @type {const} */ (["softmax", "rmsNorm", "layerNorm"]).flatMap((name) =>
    [128, 768, 1024, 1001, 4096, 8192].map((cols) => shortRows(name, cols)),
  ),
];
