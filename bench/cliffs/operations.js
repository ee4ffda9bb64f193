// Draws calls of `nn`. Each pattern matches some operations' names.

/** @import { Draw, Drawer, Type } from "./draw.js" */

/** @type {(d: Draw, types: string) => Type} */
const oneOf = (d, types) => /** @type {Type} */ (d.pick(...types.split(" ")));
const floats = (/** @type {Draw} */ d) => (d.type = oneOf(d, "f32 f32 f64"));
const singles = (/** @type {Draw} */ d) => (d.type = oneOf(d, "f32 f32 f32 f32 bf16 f16"));

/**
 * Arrays of one shape, each with how often it moves, and then other arguments.
 * @type {(passes: number[], rest?: (d: Draw, shape: number[]) => unknown[], typed?: (d: Draw) => unknown) => Drawer}
 */
const alike = (passes, rest, typed) => (d) => {
  typed?.(d);
  const shape = d.sizes(d.pick(1, 2, 2));
  return [...passes.map((passes) => d.array(shape, { passes })), ...(rest?.(d, shape) ?? [])];
};

/** @type {(draw: (d: Draw, m: number, n: number) => unknown[], typed?: (d: Draw) => unknown) => Drawer} */
const ofMatrix = (draw, typed) => (d) => {
  typed?.(d);
  return draw(d, d.size(), d.size());
};

/** @type {(draw: (d: Draw, matrix: (passes?: number) => unknown, lines: number, length: number) => unknown[]) => Drawer} */
const alongAxis = (draw) => (d) => {
  const [[m, n], axis] = [d.sizes(2), d.pick(0, 1)];
  return [...draw(d, (passes) => d.matrix(m, n, { passes }), axis ? m : n, axis ? n : m), { axis }];
};

/** @type {Drawer} */
function linear(d) {
  const [type, tokens, outputs] = [oneOf(d, "f32 f32 bf16 bf16 f16 Q8_0 Q4_0 Q5_0 Q4_K Q6_K"), d.size(512), d.size()];
  const [inputs, swiglu] = [type.endsWith("K") ? 256 * d.size(128) : 32 * d.size(1024), d.pick(false, false, true)];
  const weights = Array.from({ length: swiglu ? 2 : 1 }, () => d.matrix(outputs, inputs, { type }));
  d.flops = 2 * tokens * inputs * outputs * weights.length;
  return [d.matrix(tokens, inputs), weights, d.matrix(tokens, outputs), { swiglu }];
}

/** @type {Drawer} */
function attention(d) {
  const [size, shared, sharing, capacity] = [d.pick(32, 64, 80, 128, 256), d.size(16), d.pick(1, 3, 4), d.size()];
  const [rows, type] = [d.size(capacity), oneOf(d, "f32 bf16")];
  const [q, out] = [0, 1].map(() => d.leading(rows, size * shared * sharing, {}, "row-major")[0]);
  const [keys, values] = [0, 1].map(() => d.leading(capacity, size * shared, { type }, "row-major")[0]);
  d.flops = 4 * rows * (capacity - rows / 2) * size * shared * sharing;
  return [q, keys, values, d.counting(rows, capacity - rows), size, out];
}

/** @type {Record<string, (d: Draw, name: string) => unknown[]>} */
export const NN = {
  "add|subtract|multiply|divide": alike([1, 1, 1], undefined, floats),
  scale: alike([2], () => [-1], floats),
  accumulate: alike([1, 2], undefined, floats),
  fill: alike([1], () => [0.5], singles),
  clear: alike([1], undefined, singles),
  copy: alike([1, 1], undefined, singles),
  "relu|gelu|silu|sigmoid": alike([1, 1]),
  "swiglu|crossEntropy|sigmoidCrossEntropy": alike([1, 1, 1]),
  "(?:relu|gelu|silu|sigmoid|dropout)Backward": alike([1, 1, 2]),
  swigluBackward: alike([1, 1, 1, 2, 2]),
  dropout: alike([2], (d) => [0.1, d.counting(1)]),
  clipByGlobalNorm: alike([3], () => [1]),
  attentionBackward(d) {
    const [size, heads, rows, sequences] = [d.pick(32, 64, 80, 128), d.size(16), d.size(4096), d.size(64)];
    const matrix = (passes = 1) => d.leading(sequences * rows, size * heads, { passes }, "row-major")[0];
    const [inputs, grads] = [
      [1, 1, 1],
      [1, 2, 2, 2],
    ].map((all) => all.map(matrix));
    // Half of the keys are seen, on average, in each of five products.
    d.flops = 5 * sequences * rows * rows * size * heads;
    return [...inputs, d.indices(sequences * rows, rows), size, ...grads, { sequences }];
  },
  "(?:rms|layer)NormBackward": ofMatrix((d, m, n) => [
    d.matrix(m, n),
    d.vector(n),
    d.matrix(m, n),
    d.matrix(m, n, { passes: 2 }),
    { weightGrad: d.vector(n) },
  ]),
  rotaryBackward(d) {
    const [rows, half, heads] = [d.size(), d.pick(16, 32, 40, 64), d.size(32)];
    return [
      d.matrix(rows, 2 * half * heads),
      d.vector(half),
      d.counting(rows),
      d.matrix(rows, 2 * half * heads, { passes: 2 }),
    ];
  },
  crossEntropyBackward: alike([1, 1, 1], (d, shape) => [{ predictedGrad: d.array(shape, { passes: 2 }) }]),
  sgd: alike([2, 1], () => [1e-3]),
  adam: alike([2, 1, 2, 2], (d) => [d.counting(1), 1e-3]),
  padRows: ofMatrix((d, m, n) => [d.matrix(m, n), d.matrix(m, n + d.size(n))], floats),
  "rowSum|addBiasBackward": ofMatrix((d, m, n) => [d.matrix(m, n), d.vector(m)], floats),
  addRowBiasBackward: ofMatrix((d, m, n) => [d.matrix(m, n), d.vector(n)], floats),
  addBias: ofMatrix((d, m, n) => [d.matrix(m, n), d.vector(m), d.matrix(m, n)], floats),
  addRowBias: ofMatrix((d, m, n) => [d.matrix(m, n), d.vector(n), d.matrix(m, n)], floats),
  matmul: ofMatrix((d, m, n) => {
    const k = d.size();
    d.flops = 2 * m * n * k;
    return [d.matrix(m, k), d.matrix(k, n), d.matrix(m, n)];
  }, floats),
  linear,
  attention,
  softmax: alongAxis((_, matrix) => [matrix(), matrix()]),
  softmaxBackward: alongAxis((_, matrix) => [matrix(), matrix(), matrix(2)]),
  softmaxCrossEntropy: alongAxis((d, matrix, lines, length) => [matrix(), d.indices(lines, length), d.vector(lines)]),
  argmax: alongAxis((d, matrix, lines) => [matrix(), d.counting(lines)]),
  topK: ofMatrix((d, m, n) => {
    const k = d.size(Math.min(n, 1000));
    return [d.matrix(m, n), d.matrix(m, k), d.matrix(m, k, { type: "u32" })];
  }),
  sample: ofMatrix((d, m, n) => [d.matrix(m, n), d.counting(1), d.counting(m)]),
  gather: ofMatrix((d, m, n) => {
    const count = d.size();
    return [d.matrix(m, n, { passes: Math.min(1, count / m) }), d.indices(count, m), d.matrix(count, n)];
  }, singles),
  scatter: ofMatrix((d, m, n) => {
    const [count, accumulate] = [d.size(), d.pick(true, false)];
    const [x, table] = [accumulate ? 1 : m / count, count / m].map((share) => ({ passes: Math.min(1, share) }));
    return [d.matrix(count, n, x), d.indices(count, m), d.matrix(m, n, table), { accumulate }];
  }, floats),
  rmsNorm: ofMatrix((d, m, n) => [d.matrix(m, n), d.vector(n), d.matrix(m, n)], singles),
  layerNorm: ofMatrix((d, m, n) => [d.matrix(m, n), d.vector(n), d.vector(n), d.matrix(m, n)], singles),
  rotary(d) {
    const [rows, half, heads] = [d.size(), d.pick(16, 32, 40, 64), d.size(32)];
    return [d.matrix(rows, 2 * half * heads, { passes: 2 }), d.vector(half), d.counting(rows)];
  },
};
