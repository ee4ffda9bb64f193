import { test } from "node:test";
import * as ferroblas from "ferroblas";
import { Dense } from "../support/dense.js";
import { count, f32, holds, rejects, same } from "../support/expect.js";
import { flatten, PRECISIONS } from "../support/placement.js";
import { seeded } from "../support/random.js";

const N = "no-transpose";

for (const [letter, precision] of Object.entries(PRECISIONS)) {
  const name = `${letter}gemmStridedBatched`;
  // Small whole numbers make every result exact.
  test(`${name} makes each product, and leaves the gaps`, async () => {
    const [device, random, { parts, Host, Flat, Complex }] = [await ferroblas.init(), seeded(name), precision];
    for (const [m, n, k, batch] of [
      [1, 1, 1, 1],
      [3, 5, 2, 70],
      [32, 32, 32, 3],
      [33, 17, 35, 2],
      [4, 4, 0, 2],
    ]) {
      const [transA, transB] = [0, 1].map(() => random.pick([N, "transpose", parts === 2 ? "conjugate-transpose" : N]));
      const [layout, onGpu, padding] = [
        random.pick(["row-major", "column-major"]),
        random.pick([true, false]),
        random.pick([0, 0, 3]),
      ];
      const stack = (rows, cols, shared) => {
        const [outer, inner] = layout === "row-major" ? [rows, cols] : [cols, rows];
        const ld = Math.max(1, inner + padding);
        const stride = shared ? 0 : outer * ld + padding;
        const flat = Flat.from(
          { length: ((batch - 1) * stride + outer * ld + 2) * parts },
          () => (random.word() % 7) - 3,
        );
        const slot = (at, i, j) => (at * stride + (layout === "row-major" ? i * ld + j : j * ld + i)) * parts;
        const matrix = (at) =>
          new Dense(rows, cols, (i, j) => [flat[slot(at, i, j)], parts === 2 ? flat[slot(at, i, j) + 1] : 0]);
        const array = onGpu ? ferroblas.GpuVector.from(device, new Host(flat)) : new Host(flat);
        return { flat, slot, matrix, args: [array, ld, stride] };
      };
      const A = stack(...(transA === N ? [m, k] : [k, m]), false);
      const [B, C] = [stack(...(transB === N ? [k, n] : [n, k]), batch === 2), stack(m, n, false)];
      const scalar = (value) => (Complex ? new Complex(value, 0) : value);
      const result = await ferroblas[name](
        device,
        transA,
        transB,
        m,
        n,
        k,
        scalar(2),
        ...A.args,
        ...B.args,
        scalar(-1),
        ...C.args,
        batch,
        layout,
      );
      const expected = C.flat.slice();
      for (let at = 0; at < batch; at++) {
        const product = A.matrix(at)
          .op(transA)
          .dot(B.matrix(at).op(transB))
          .times([2, 0])
          .plus(C.matrix(at).times([-1, 0]));
        product.map((value, i, j) => expected.set(value.slice(0, parts), C.slot(at, i, j)) ?? value);
      }
      const unsigned = (values) => values.map((value) => value + 0);
      same(
        unsigned(flatten(onGpu ? await C.args[0].read() : result.C, precision)),
        unsigned(expected),
        `${[m, n, k, batch]}`,
      );
    }
  });
}

test("a batch that does not fit, or whose results would collide, is refused", async () => {
  const device = await ferroblas.init();
  const call = (strideA, strideC, batch) =>
    ferroblas.sgemmStridedBatched(
      device,
      N,
      N,
      2,
      2,
      2,
      1,
      count(8),
      2,
      strideA,
      count(8),
      2,
      4,
      0,
      count(8),
      2,
      strideC,
      batch,
    );
  await rejects(call(4, 4, 3), "A does not have enough elements");
  await rejects(call(4, 3, 2), "strideC must keep the matrices of C apart");
  await rejects(call(-4, 4, 2), "strideA must be a non-negative integer");
  await rejects(call(4, 4, -1), "must be non-negative");
});

test("batches may interleave in one buffer, and their results with each other, if no element is shared", async () => {
  const device = await ferroblas.init();
  const multiply = (m, A, B, C, stride, ldc, strideC) =>
    ferroblas.sgemmStridedBatched(device, N, N, m, 1, 1, 1, A, 1, stride, B, 1, stride, 0, C, ldc, strideC, 2);
  const v = ferroblas.GpuVector.from(f32(2, 3, 0, 4, 5, 0));
  await multiply(1, v, v.subarray(1), v.subarray(2), 3, 1, 3);
  await holds(v, [2, 3, 6, 4, 5, 20]);
  await rejects(multiply(1, v, v.subarray(1), v.subarray(3), 3, 1, 2), "must not reference the same GPU buffer");
  const columns = ferroblas.GpuVector.zeros(4);
  await multiply(2, v, v.subarray(1), columns, 3, 2, 1);
  await holds(columns, [6, 20, 9, 25]);
});
