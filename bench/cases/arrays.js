// ferroblas/math beyond three axes: fused reductions, views in any order, einsum and statistics.

import * as math from "ferroblas/math";
import { denseStrides } from "../../pkg-template/arrays/shapes.js";
import { BYTES, f32, POSITIVE, streaming, sum } from "./case.js";

/** @import { Case, Operand } from "./case.js" */

const { einsum, expr, filter, histogram, matmul, quantile, scope, segmentSum } = math;
const countOf = (/** @type {number[]} */ shape) => shape.reduce((a, b) => a * b, 1);

/** @type {(n: number) => Omit<Case, "name" | "targets" | "ferroblas">} */
const pairs = (n) => ({
  unit: "µs",
  work: 1,
  operands: { x: { ...f32(n), scale: 3 }, result: f32(n) },
  output: "result",
  expected: (i, { x }) => sum(n, (j) => Math.exp(-((x(i) - x(j)) ** 2))),
});

/** @type {Case[]} */
const FUSED = [
  ...[20_000, 4001].map((n) => ({
    name: `Fused row sums of exp(−(xᵢ − xⱼ)²), n = ${n}`,
    ...pairs(n),
    targets: [{ least: 1, of: "jax" }],
    /** @type {Case["ferroblas"]} */
    ferroblas: (_, { x }) => expr.sum({ axis: 1 })`exp(-((${x.slice`:, None`} - ${x}) ** 2))`,
    /** @type {Case["jax"]} */
    jax: ({ numpy }, { x }) => numpy.exp(numpy.square(x.ref.reshape([n, 1]).sub(x)).neg()).sum(1),
    torch: "fused('exp(-(a - b) * (a - b))', a=x[:, None], b=x).sum(1)",
  })),
  {
    name: "The same row sums unfused, n = 20000",
    ...pairs(20_000),
    targets: [],
    ferroblas: (_, { x }) => scope(() => math.sum(expr`exp(-((${x.slice`:, None`} - ${x}) ** 2))`, { axis: 1 })),
  },
  ...[30_000_000, 30_000_001].map((n) => ({
    name: `Fused mean of a squared difference, n = ${n}`,
    ...streaming(8 * n, 0.85),
    operands: { x: f32(n), y: f32(n), result: f32(1) },
    output: "result",
    /** @type {Case["expected"]} */
    expected: (_, { x, y }) => sum(n, (i) => (x(i) - y(i)) ** 2) / n,
    /** @type {Case["ferroblas"]} */
    ferroblas: (_, { x, y }) => expr.mean`(${x} - ${y}) ** 2`,
    /** @type {Case["jax"]} */
    jax: ({ numpy }, { x, y }) => numpy.square(x.sub(y)).mean(),
    torch: "F.mse_loss(x, y)",
  })),
];

/**
 * Where a row-major array has the element that is at `index` when only these axes are counted, in this order.
 * @type {(shape: number[], axes: number[]) => (index: number) => number}
 */
function placeAlong(shape, axes) {
  const [strides, steps] = [denseStrides(shape), denseStrides(axes.map((axis) => shape[axis]))];
  return (index) => sum(axes.length, (at) => (Math.floor(index / steps[at]) % shape[axes[at]]) * strides[axes[at]]);
}

/** @type {(shape: number[], order: number[]) => number} */
const shareOfCopy = (shape, order) => (order.at(-1) === shape.length - 1 ? 0.7 : 0.35);

/** @type {(shape: number[], order: number[]) => Case} */
function permuted(shape, order) {
  const [n, place] = [countOf(shape), placeAlong(shape, order)];
  return {
    name: `expr of ${shape.join(" × ")}, transposed to ${order.join(" ")}`,
    ...streaming(8 * n, shareOfCopy(shape, order)),
    operands: { x: f32(n), result: f32(n) },
    output: "result",
    expected: (i, { x }) => 2 * x(place(i)) + 1,
    ferroblas: (_, { x }) => expr`2 * ${x.reshape(shape).transpose(order)} + 1`,
    torch: `x.view(${shape}).permute(${order}).contiguous().mul_(2).add_(1)`,
  };
}

/** @type {(shape: number[], varying: number[]) => Case} */
function scaled(shape, varying) {
  const [n, narrow] = [countOf(shape), shape.map((size, axis) => (varying.includes(axis) ? size : 1))];
  const [strides, steps] = [denseStrides(shape), denseStrides(narrow)];
  const place = (/** @type {number} */ i) =>
    sum(shape.length, (axis) => (Math.floor(i / strides[axis]) % narrow[axis]) * steps[axis]);
  return {
    name: `expr of ${shape.join(" × ")}, times ${narrow.join(" × ")}`,
    ...streaming(8 * n, 0.7),
    operands: { x: f32(n), y: f32(countOf(narrow)), result: f32(n) },
    output: "result",
    expected: (i, { x, y }) => x(i) * y(place(i)),
    ferroblas: (_, { x, y }) => expr`${x.reshape(shape)} * ${y.reshape(narrow)}`,
    torch: `x.view(${shape}) * y.view(${narrow})`,
  };
}

/** @type {(shape: number[], order: number[], axis: number[]) => Case} */
function summed(shape, order, axis) {
  const groups = [false, true].map((isSummed) => order.filter((_, at) => axis.includes(at) === isSummed));
  const [[first, step], [results, terms]] = [
    groups.map((axes) => placeAlong(shape, axes)),
    groups.map((axes) => countOf(axes.map((at) => shape[at]))),
  ];
  const seen = order.every((from, to) => from === to) ? "" : ` transposed to ${order.join(" ")},`;
  return {
    name: `sum of ${shape.join(" × ")},${seen} along ${axis.join(" ")}`,
    ...streaming(4 * (results * terms + results), shareOfCopy(shape, order)),
    operands: { x: { ...f32(results * terms), ...POSITIVE }, result: f32(results) },
    output: "result",
    expected: (i, { x }) => sum(terms, (at) => x(first(i) + step(at))),
    ferroblas: (_, { x }) => math.sum(x.reshape(shape).transpose(order), { axis }),
    torch: `x.view(${shape}).permute(${order}).sum([${axis}])`,
  };
}

// Each has about `BYTES` of f32.
const PICTURES = [BYTES / 2 ** 22, 64, 128, 128];
const ODD = [67, 61, 129, 127];
const VOLUMES = [16, 32, 48, 40, 64];

const MANY_AXES = [
  ...[PICTURES, ODD].flatMap((shape) => [
    scaled(shape, [1]),
    scaled(shape, [0, 2]),
    permuted(shape, [2, 0, 1, 3]),
    permuted(shape, [0, 2, 3, 1]),
    permuted(shape, [3, 2, 1, 0]),
    ...[[0, 2, 3], [1], [0, 2], [1, 3]].map((axis) => summed(shape, [0, 1, 2, 3], axis)),
    summed(shape, [3, 2, 1, 0], [1, 3]),
  ]),
  scaled(VOLUMES, [0, 2, 4]),
  permuted(VOLUMES, [1, 0, 3, 2, 4]),
  permuted(VOLUMES, [4, 2, 0, 3, 1]),
  summed(VOLUMES, [0, 1, 2, 3, 4], [1, 3]),
  summed(VOLUMES, [0, 1, 2, 3, 4], [0, 2, 4]),
  summed(VOLUMES, [4, 2, 0, 3, 1], [1, 4]),
];

/** @type {(count: number, n: number, text: string, split: number[]) => Case[]} */
function batchedProduct(count, n, text, split) {
  const name = `matmul of ${count} pairs of order ${n}`;
  /** @type {Omit<Case, "name" | "targets" | "ferroblas">} */
  const product = {
    unit: "TFLOP/s",
    work: 2 * count * n ** 3,
    operands: { A: f32(count * n * n), B: f32(count * n * n), result: f32(count * n * n) },
    output: "result",
    expected(i, { A, B }) {
      const [matrix, row, col] = [i - (i % (n * n)), i - (i % n), i % n];
      return sum(n, (k) => A(row + k) * B(matrix + k * n + col));
    },
  };
  /** @type {(x: any, leading: number[]) => any} */
  const batch = (x, leading) => x.reshape([...leading, n, n]);
  return [
    { ...product, name, targets: [], ferroblas: (_, { A, B }) => matmul(batch(A, [count]), batch(B, [count])) },
    {
      ...product,
      name: `The same as einsum ${text}`,
      targets: [{ least: 0.9, of: name }],
      ferroblas: (_, { A, B }) => einsum(text, batch(A, split), batch(B, split)),
    },
  ];
}

const MANY = 10_000_000;

/** @type {Pick<Case, "unit" | "work" | "targets" | "output">} */
const BESIDE_TORCH = { unit: "µs", work: 1, targets: [{ least: 0.5, of: "torch" }], output: "result" };

/** @type {(bins: number) => Case} */
const counted = (bins) => ({
  name: `histogram of 10 million, in ${bins} bins`,
  ...BESIDE_TORCH,
  operands: { x: f32(MANY), result: f32(bins) },
  expected: (bin, { x }) => sum(MANY, (i) => Number(Math.floor(((x(i) + 1) * bins) / 2) === bin)),
  ferroblas: (_, { x }) => scope(() => histogram(x, { bins, range: [-1, 1] }).counts),
  torch: `x.histc(${bins}, -1, 1)`,
});

/** @type {(count: number) => Case} */
const segmented = (count) => ({
  name: `segmentSum of 10 million, into ${count}`,
  ...BESIDE_TORCH,
  operands: {
    x: { ...f32(MANY), ...POSITIVE },
    ids: { shape: [MANY], dtype: "u32", scale: count / 2, shift: count / 2 },
    result: f32(count),
  },
  expected: (id, { x, ids }) => sum(MANY, (i) => (ids(i) === id ? x(i) : 0)),
  ferroblas: (_, { x, ids }) => segmentSum(x, ids, count),
  torch: `x.new_zeros(${count}).index_add_(0, ids, x)`,
});

/** @type {(x: (index: number) => number) => Float32Array} */
const allOf = (x) => new Float32Array(MANY).map((_, at) => x(at));

/** @type {Case[]} */
const STATISTICS = [
  ...[128, 2 ** 14].map(counted),
  ...[100, 100_000].map(segmented),
  {
    name: "quantile of 10 million",
    ...BESIDE_TORCH,
    operands: { x: f32(MANY), result: f32(1) },
    expected: (_, { x }) => allOf(x).sort()[0.9 * MANY],
    ferroblas: (_, { x }) => quantile(x, 0.9),
    torch: "x.quantile(0.9)",
  },
  {
    name: "filter of 10 million, keeping half",
    ...BESIDE_TORCH,
    waits: true,
    // Only the start of the result is checked, since its length depends on the data.
    operands: { x: f32(MANY), result: f32(0.4 * MANY) },
    expected: (i, { x }) => allOf(x).filter((value) => value > 0)[i],
    ferroblas(_, { x }) {
      const mask = expr`${x} > 0`;
      return filter(x, mask).finally(() => mask.destroy());
    },
    torch: "x[x > 0]",
  },
];

export const ARRAYS = [
  ...FUSED,
  ...MANY_AXES,
  ...batchedProduct(64, 512, "bij,bjk->bik", [64]),
  ...batchedProduct(4096, 64, "bhij,bhjk->bhik", [256, 16]),
  ...STATISTICS,
];
