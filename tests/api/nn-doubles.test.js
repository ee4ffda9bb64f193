// The products, sums and biases of nn in f64. Every input needs more digits than f32 has, and every answer is exact.

import { test } from "node:test";
import { init, nn } from "ferroblas";
import { rejects, same } from "../support/expect.js";
import { place } from "../support/placed.js";

const [M, N, K] = [5, 37, 3];
const grid = (rows, cols, element) =>
  Array.from({ length: rows * cols }, (_, at) => element(Math.floor(at / cols), at % cols));
const sumOf = (count, term) => grid(1, count, (_, at) => term(at)).reduce((a, b) => a + b);
const x = (i, j) => 2 ** 30 + 7 * i - j;
const small = (i, j) => ((i + 2 * j) % 5) - 2;

for (const placement of ["plain", "turned"]) {
  test(`matmul, sums and biases of ${placement} f64 arrays`, async () => {
    const device = await init();
    const made = (shape, element) =>
      place(device, { dtype: "Float64Array", shape, data: grid(shape.at(-2) ?? 1, shape.at(-1), element) }, placement);
    const X = made([M, N], x).array;
    /** The output starts as x. */
    const check = async (name, inputs, shape, answer, options) => {
      const out = made(shape, x);
      await nn[name](device, ...inputs, out.array, options);
      same(await out.read(), grid(shape.at(-2) ?? 1, shape.at(-1), answer), name);
    };
    const product = (i, k) => sumOf(N, (j) => x(i, j) * small(k, j));
    await check("matmul", [X, made([K, N], small).array], [M, K], (i, k) => x(i, k) + product(i, k), {
      transB: true,
      accumulate: true,
    });
    await check("rowSum", [X], [M], (_, i) => sumOf(N, (j) => x(i, j)));
    await check("addBias", [X, made([M], x).array], [M, N], (i, j) => x(i, j) + x(0, i));
    await check("addRowBias", [X, made([N], x).array], [M, N], (i, j) => x(i, j) + x(0, j));
    await check("addBiasBackward", [X], [M], (_, i) => x(0, i) + sumOf(N, (j) => x(i, j)));
    await check("addRowBiasBackward", [X], [N], (_, j) => x(0, j) + sumOf(M, (i) => x(i, j)));
    await check("padRows", [X], [M, N + 2], (i, j) => (j < N ? x(i, j) : 0));
    const single = place(device, { dtype: "Float32Array", shape: [M] }, placement).array;
    await rejects(nn.rowSum(device, X, single), "out must be of Float64Array, to match x");
  });
}
