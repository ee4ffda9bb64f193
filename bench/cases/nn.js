// The operations of `nn`, on 256 MiB.

import { nn } from "ferroblas";
import { BYTES, bf16, cell, f32, POSITIVE, streaming, sum } from "./case.js";

/** @import { Case, Operand, Target } from "./case.js" */

const n = 8192;
const square = f32(n, n);
const silu = (/** @type {number} */ x) => x / (1 + Math.exp(-x));
const gelu = (/** @type {number} */ x) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));
const relu = (/** @type {number} */ x) => Math.max(x, 0);
/** @type {(f: (x: number) => number) => (x: number, grad: number, before: number) => number} */
const backward = (f) => (x, grad, before) => before + (grad * (f(x + 1e-7) - f(x - 1e-7))) / 2e-7;

/**
 * @param {string} name
 * @param {string} args The last that names an operand is the output; the others are numbers.
 * @param {number} passes How many arrays are read or written.
 * @param {(...elements: number[]) => number} formula Of the operands' elements, in order.
 * @param {string} [torch]
 * @param {Case["tfjs"]} [tfjs]
 * @returns {Case}
 */
function elementwise(name, args, passes, formula, torch, tfjs) {
  const names = args.split(" ").filter((arg) => Number.isNaN(Number(arg)));
  const operand = name === "divide" || name === "crossEntropy" ? { ...square, scale: 0.4, shift: 0.5 } : square;
  return {
    name,
    ...streaming(passes * BYTES, 0.9),
    operands: Object.fromEntries(names.map((arg) => [arg, operand])),
    output: name === "sgd" ? names[0] : names[names.length - 1],
    expected: (i, operands) => formula(...names.map((arg) => operands[arg](i))),
    ferroblas: (device, operands) =>
      Reflect.get(nn, name)(device, ...args.split(" ").map((arg) => operands[arg] ?? Number(arg))),
    ...(torch && { torch }),
    ...(tfjs && { tfjs }),
  };
}

/** @type {(name: "addBias" | "addRowBias", axis: number) => Case} */
const biased = (name, axis) => ({
  name,
  ...streaming(2 * BYTES, 0.9),
  operands: { x: square, bias: f32(n), out: square },
  output: "out",
  expected: (at, { x, bias }) => x(at) + bias(cell(at, n)[axis]),
  ferroblas: (device, { x, bias, out }) => nn[name](device, x, bias, out),
  torch: `torch.add(x, bias${axis === 0 ? "[:, None]" : ""}, out=out)`,
});

/** @type {(label: string, rows: number, cols: number) => Case[]} */
function alongLines(label, rows, cols) {
  /** @type {(name: string, targets: Target[]) => Pick<Case, "name" | "targets">} */
  const named = (name, targets) => ({
    name: `${name} ${label}`,
    targets: rows === cols ? targets : [{ least: 0.5, of: `${name} 8192²` }],
  });
  /** @type {(axis: 0 | 1) => Case} */
  const softmax = (axis) => ({
    ...streaming(2 * BYTES),
    ...named(`softmax of ${axis ? "rows" : "columns"}`, [
      { least: 0.6, of: "copy" },
      ...(axis ? [{ least: 1, of: "torch" }] : []),
    ]),
    operands: { x: f32(rows, cols), out: f32(rows, cols) },
    output: "out",
    expected(at, { x }) {
      const [i, j] = cell(at, cols);
      return Math.exp(x(at)) / sum(axis ? cols : rows, (k) => Math.exp(x(axis ? i * cols + k : k * cols + j)));
    },
    ferroblas: (device, { x, out }) => nn.softmax(device, x, out, { axis }),
    torch: `torch.softmax(x, ${axis})`,
    ...(rows === cols && axis === 1 && { tfjs: (tf, { x }) => tf.softmax(x), jax: (jax, { x }) => jax.nn.softmax(x) }),
  });
  return [
    {
      ...streaming(BYTES + 4 * rows),
      ...named("rowSum", [{ least: 0.9, of: "copy" }]),
      operands: { x: { ...f32(rows, cols), ...POSITIVE }, out: f32(rows) },
      output: "out",
      expected: (i, { x }) => sum(cols, (j) => x(i * cols + j)),
      ferroblas: (device, { x, out }) => nn.rowSum(device, x, out),
      torch: "torch.sum(x, 1, out=out)",
    },
    softmax(1),
    softmax(0),
  ];
}

/** @type {(name: string, dtype: Operand["dtype"]) => Omit<Case, "unit" | "work" | "targets">} */
const linear = (name, dtype) => ({
  name,
  operands: { weights: { shape: [2 * n, n], dtype }, x: f32(n), out: f32(2 * n) },
  output: "out",
  expected: (i, { weights, x }) => sum(n, (j) => weights(i * n + j) * x(j)),
  ferroblas: (device, { weights, x, out }) => nn.linear(device, x, weights, out),
});
const BF16_TIME = "linear 16384 × 8192, bf16";

/** @type {Case[]} */
export const NN = [
  elementwise(
    "add",
    "a b out",
    3,
    (a, b) => a + b,
    "torch.add(a, b, out=out)",
    (tf, { a, b }) => tf.add(a, b),
  ),
  elementwise("subtract", "a b out", 3, (a, b) => a - b, "torch.sub(a, b, out=out)"),
  elementwise("multiply", "a b out", 3, (a, b) => a * b, "torch.mul(a, b, out=out)"),
  elementwise("divide", "a b out", 3, (a, b) => a / b, "torch.div(a, b, out=out)"),
  elementwise("scale", "x 0.5 out", 2, (x) => x / 2, "torch.mul(x, 0.5, out=out)"),
  elementwise("fill", "x 0.5", 1, () => 0.5, "x.fill_(0.5)"),
  elementwise("copy", "x out", 2, (x) => x, "out.copy_(x)"),
  elementwise("accumulate", "x out", 3, (x, out) => x + out, "out.add_(x)"),
  elementwise("sgd", "param grad 0.5", 3, (param, grad) => param - grad / 2, "param.add_(grad, alpha=-0.5)"),
  elementwise("relu", "x out", 2, relu, "torch.relu(x)", (tf, { x }) => tf.relu(x)),
  elementwise("gelu", "x out", 2, gelu, "F.gelu(x, approximate='tanh')"),
  elementwise("silu", "x out", 2, silu, "F.silu(x)"),
  elementwise("swiglu", "gate up out", 3, (gate, up) => silu(gate) * up, "F.silu(gate) * up"),
  ...Object.entries({ relu, gelu, silu }).map(([name, f]) =>
    elementwise(`${name}Backward`, "x grad xGrad", 4, backward(f)),
  ),
  elementwise("crossEntropy", "p e out", 3, (p, e) => -e * Math.log(p)),
  biased("addBias", 0),
  biased("addRowBias", 1),
  {
    name: "padRows",
    ...streaming(4 * n * (8000 + n), 0.9),
    operands: { x: f32(n, 8000), out: square },
    output: "out",
    expected: (at, { x }) => (at % n < 8000 ? x(cell(at, n)[0] * 8000 + (at % n)) : 0),
    ferroblas: (device, { x, out }) => nn.padRows(device, x, out),
    torch: `F.pad(x, (0, ${n - 8000}))`,
  },
  ...alongLines("8192²", n, n),
  ...alongLines("8 × 2²³", 8, 2 ** 23),
  ...alongLines("2²³ × 8", 2 ** 23, 8),
  {
    ...linear("linear 16384 × 8192, bf16 weights and x", "bf16"),
    ...streaming(BYTES, 0.9),
    operands: { weights: bf16(2 * n, n), x: bf16(n), out: f32(2 * n) },
    torch: "torch.mv(weights, x)",
  },
  { ...linear(BF16_TIME, "bf16"), unit: "µs", work: 1, targets: [] },
  { ...linear("linear 16384 × 8192, f16", "f16"), ...streaming(BYTES, 0.9) },
  ...Object.entries({ Q8_0: 1.5, Q4_0: 2, Q4_1: 0, Q5_0: 0, Q5_1: 0, Q4_K: 1.8, Q5_K: 0, Q6_K: 1.4 }).map(
    ([format, least]) => ({
      ...linear(`linear 16384 × 8192, ${format}`, /** @type {Operand["dtype"]} */ (format)),
      unit: /** @type {const} */ ("µs"),
      work: 1,
      targets: least ? [{ least, of: BF16_TIME }] : [],
    }),
  ),
];
