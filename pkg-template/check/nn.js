// Known answers for the kernels behind `nn`, in each element type that they take.

import { dequantize, nn } from "../index.js";
import { BLOCKS, madeUpBlocks } from "./blocks.js";
import { each, fractions, grid, inner, softmax, total, turned } from "./numbers.js";

/** @import { Check, Stage } from "./stage.js" */

/** Room for a GPU's own exponentials, logarithms and roots, which need not be correctly rounded. */
const LOOSE = 1e-4;

const zeros = (/** @type {number} */ rows, /** @type {number} */ cols) => grid(rows, cols, () => 0);
const silu = (/** @type {number} */ x) => x / (1 + Math.exp(-x));
const gelu = (/** @type {number} */ x) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));

/**
 * A matrix of any type, and the numbers that it holds.
 * @type {(stage: Stage, type: string, rows: number, cols: number, seed?: number) => [any, number[][]]}
 */
function stored(stage, type, rows, cols, seed) {
  const values = each(fractions(rows, cols, seed), (value) => (type === "u32" ? 32 * value + 64 : value));
  if (!(type in BLOCKS)) return [stage.matrix(type, values), values];
  const format = /** @type {keyof typeof BLOCKS} */ (type);
  const bytes = madeUpBlocks(format, rows * cols, seed);
  const held = dequantize(bytes, format);
  return [stage.quantised(bytes, rows, cols, format), grid(rows, cols, (i, j) => held[i * cols + j])];
}

/** @typedef {(stage: Stage, type: string) => void} Case */

/** @type {(operation: Function, answer: (x: number) => number) => Case} */
const activation = (operation, answer) => (stage) => {
  const [x, values] = stored(stage, "f32", 3, 70);
  stage.call(operation, x);
  stage.expect(x, each(values, answer), LOOSE);
};

/** @type {Case} */
function adam(stage) {
  const [[x, values], [grad, grads]] = [stored(stage, "f32", 3, 70), stored(stage, "f32", 3, 70, 1)];
  const [m, v, step] = [stage.matrix("f32", zeros(3, 70)), stage.matrix("f32", zeros(3, 70)), stage.vector("u32", [0])];
  stage.call(nn.adam, x, grad, m, v, step, 0.25, { beta1: 0.5, beta2: 0.75 });
  stage.expect(
    x,
    each(values, (value, i, j) => value - 0.25 * Math.sign(grads[i][j])),
    LOOSE,
  );
  stage.expect(
    m,
    each(grads, (value) => value / 2),
  );
  stage.expect(
    v,
    each(grads, (value) => value ** 2 / 4),
  );
  stage.expect(step, [1]);
}

/** @type {(axis: 0 | 1) => Case} */
const softmaxAlong = (axis) => (stage) => {
  const [x, values] = stored(stage, "f32", 20, 36);
  stage.call(nn.softmax, x, { axis });
  stage.expect(x, axis ? values.map(softmax) : turned(turned(values).map(softmax)), LOOSE / 20);
};

/** @type {Case} */
function loss(stage) {
  const [[x, values], labels, out] = [stored(stage, "f32", 3, 70), [69, 0, 33], stage.vector("f32", [0, 0, 0])];
  stage.call(nn.softmaxCrossEntropy, x, stage.vector("u32", labels), out);
  stage.expect(
    out,
    values.map((row, i) => -Math.log(softmax(row)[labels[i]])),
    LOOSE,
  );
}

/** @type {(isCentred: boolean) => Case} */
const norm = (isCentred) => (stage, type) => {
  const [[x, values], [weights], out] = [
    stored(stage, type, 3, 72),
    fractions(1, 72, 1),
    stage.matrix("f32", zeros(3, 72)),
  ];
  const weight = stage.vector(type, weights);
  if (isCentred) stage.call(nn.layerNorm, x, weight, weight, out);
  else stage.call(nn.rmsNorm, x, weight, out);
  const rows = each(values, (value, i) => value - (isCentred ? total(values[i]) / 72 : 0));
  const scaled = each(rows, (value, i) => value / Math.sqrt(inner(rows[i], rows[i]) / 72 + 1e-5));
  stage.expect(
    out,
    each(scaled, (value, _, j) => weights[j] * (value + Number(isCentred))),
    LOOSE,
  );
};

/** @type {Case} */
function argmax(stage) {
  const [[x, values], out] = [stored(stage, "f32", 3, 300), stage.vector("u32", [0, 0, 0])];
  stage.call(nn.argmax, x, out);
  stage.expect(
    out,
    values.map((row) => row.indexOf(Math.max(...row))),
  );
}

/** @type {Case} */
function sample(stage) {
  const logits = stage.matrix(
    "f32",
    grid(1000, 3, (_, j) => [0, Math.log(3), -Infinity][j]),
  );
  const [seed, out] = [stage.vector("u32", [5]), stage.vector("u32", new Array(1000).fill(9))];
  stage.call(nn.sample, logits, seed, out);
  stage.expect(seed, ([found]) => (found === 5 ? "the seed did not move on" : undefined));
  stage.expect(out, (draws) => {
    const [first, second] = [0, 1].map((position) => draws.filter((draw) => draw === position).length);
    if (first + second !== 1000 || Math.abs(first - 250) > 70) return `drew ${first} and ${second}, not 250 and 750`;
  });
}

/** @type {Case} */
function topK(stage) {
  const [x] = fractions(1, 1500);
  const [values, indices] = ["f32", "u32"].map((type) => stage.vector(type, new Array(40).fill(0)));
  stage.call(nn.topK, stage.vector("f32", x), values, indices);
  const order = [...x.keys()].sort((i, j) => x[j] - x[i]).slice(0, 40);
  stage.expect(indices, order);
  stage.expect(
    values,
    order.map((at) => x[at]),
  );
}

/** @type {Case} */
function gather(stage, type) {
  const [[table, rows], indices] = [stored(stage, type, 5, 512), [4, 0, 4, 2]];
  const out = stage.matrix(type.startsWith("Q") ? "f32" : type, zeros(4, 512));
  stage.call(nn.gather, table, stage.vector("u32", indices), out);
  stage.expect(
    out,
    indices.map((at) => rows[at]),
  );
}

/** @type {Case} */
function scatter(stage, type) {
  // One index repeats often enough to be summed in blocks, and to a total that bf16 holds.
  const indices = Array.from({ length: 603 }, (_, i) => (i % 201 === 0 ? 0 : 2));
  const [x, table] = [grid(603, 5, (_, j) => 2 ** j), zeros(3, 5)].map((rows) => stage.matrix(type, rows));
  stage.call(nn.scatter, x, stage.vector("u32", indices), table, { accumulate: true });
  stage.expect(
    table,
    grid(3, 5, (i, j) => [3, 0, 600][i] * 2 ** j),
  );
}

/** @type {(tokens: number, swiglu?: boolean) => Case} */
const linear = (tokens, swiglu) => (stage, type) => {
  const length = type.endsWith("K") ? 256 : 96;
  const [[x, rows], out] = [stored(stage, "f32", tokens, length), stage.matrix("f32", zeros(tokens, 20))];
  const [[gate, gates], [up, ups]] = [1, 2].map((seed) => stored(stage, type, 20, length, seed));
  stage.call(nn.linear, x, swiglu ? [gate, up] : up, out, { swiglu });
  const answer = grid(tokens, 20, (i, j) => inner(rows[i], ups[j]) * (swiglu ? silu(inner(rows[i], gates[j])) : 1));
  stage.expect(out, answer, LOOSE);
};

/** @type {Case} */
function decoderStep(stage, type) {
  const [[x, [token]], [weights, rows], [gains]] = [
    stored(stage, "f32", 1, 96),
    stored(stage, type, 2, 96, 1),
    fractions(1, 96, 2),
  ];
  const [cache, positions] = [stage.matrix("f32", zeros(3, 2)), stage.vector("u32", [2])];
  stage.call(nn.linear, x, weights, [], {
    rmsNorm: stage.vector("f32", gains),
    rotary: stage.vector("f32", [0.5]),
    positions,
    cache,
  });
  const normed = token.map((value, j) => (gains[j] * value) / Math.sqrt(inner(token, token) / 96 + 1e-5));
  const [[a, b], [cos, sin]] = [rows.map((row) => inner(row, normed)), [Math.cos(1), Math.sin(1)]];
  stage.expect(cache, [0, 0, 0, 0, a * cos - b * sin, b * cos + a * sin], LOOSE);
}

/** @type {Case} */
function rotary(stage, type) {
  const [[x, rows], out] = [stored(stage, type, 3, 8), stage.matrix("f32", zeros(3, 8))];
  const [frequencies, positions] = [
    [1, 0.375, 2 ** -9, 1e8],
    [1, 77, 131_071],
  ];
  stage.call(nn.rotary, x, stage.vector("f32", frequencies), stage.vector("u32", positions), out);
  const turn = each(rows, (value, i, j) => {
    const angle = positions[i] * frequencies[j % 4];
    return value * Math.cos(angle) + (j < 4 ? -rows[i][j + 4] : rows[i][j - 4]) * Math.sin(angle);
  });
  stage.expect(out, turn, LOOSE);
}

/** @type {Case} */
function attention(stage, type) {
  const [[q, queries], positions, out] = [
    stored(stage, "f32", 3, 16),
    [0, 130, 299],
    stage.matrix("f32", zeros(3, 16)),
  ];
  const [[keys, keyRows], [values, valueRows]] = [1, 2].map((seed) => stored(stage, type, 300, 16, seed));
  stage.call(nn.attention, q, keys, values, stage.vector("u32", positions), 16, out);
  const answer = queries.map((query, i) => {
    const weights = softmax(keyRows.slice(0, positions[i] + 1).map((key) => inner(query, key) / 4));
    return turned(valueRows).map((column) => inner(weights, column));
  });
  stage.expect(out, answer, LOOSE);
}

const WEIGHTS = "f32 bf16 Q8_0 Q4_0";

/**
 * Each has its name, its element types, and the choices to force.
 * @type {[string, string, Case, Record<string, number>?][]}
 */
const CASES = [
  ["map: gelu", "f32", activation(nn.gelu, gelu)],
  ["map: silu", "f32", activation(nn.silu, silu)],
  ["map: adam", "f32", adam],
  ["reduce, along rows: softmax", "f32", softmaxAlong(1)],
  ["reduce, along rows that are read twice: softmax", "f32", softmaxAlong(1), { "reduce.held": 0 }],
  ["reduce, across rows: softmax", "f32", softmaxAlong(0)],
  ["reduce: softmaxCrossEntropy", "f32", loss],
  ["reduce: rmsNorm", "f32 bf16", norm(false)],
  ["reduce: layerNorm", "f32 bf16", norm(true)],
  ["reduce: argmax", "f32", argmax],
  ["reduce: sample", "f32", sample],
  ["token: linear", `${WEIGHTS} f16 Q4_K Q6_K`, linear(1)],
  ["token: linear with swiglu", "f32 Q4_0", linear(1, true)],
  ["token: linear with a norm, rotary and a cache", "bf16", decoderStep],
  ["gemm, thin: linear", "bf16 Q4_0", linear(3)],
  ["gemm: linear", WEIGHTS, linear(33)],
  ["select: topK", "f32", topK],
  ["gather", `${WEIGHTS} f16 Q4_1 Q5_0 Q5_1 Q4_K Q5_K Q6_K f64 u32`, gather],
  ["scatter", "f32 f64 bf16 u32", scatter, { "scatter.tally": 0 }],
  ["rotary", "f32 bf16", rotary],
  ["attention", "f32 bf16", attention, { "attention.pieces": 1 }],
  ["attention of a prompt", "f32", attention, { "attention.queries": 16 }],
  ["attention, in pieces", "f32", attention, { "attention.pieces": 3 }],
];

/** @type {Check[]} */
export const NN_CHECKS = CASES.flatMap(([name, types, check, choices]) =>
  types.split(" ").map((type) => ({
    name: `${name} (${type})`,
    choices,
    /** @type {Check["prepare"]} */
    prepare: (stage) => check(stage, type),
  })),
);
