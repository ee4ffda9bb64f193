// f64 at the shapes that factorisations have, and the solvers that refine f32 factors.

import * as blas from "ferroblas";
import { finish } from "../contenders/ferroblas.js";
import { repeat, TABLE } from "../inputs.js";
import { measure, measureBatches } from "../measure.js";
import { residualOf } from "../residuals.js";
import { cell, check, f64, solved, sum } from "./case.js";
import { doubles } from "./level3.js";

/** @import { Case, Trial } from "./case.js" */

const N = "no-transpose";
const { array, astype, expr, scope, zeros } = blas.math;

/** @type {(k: number, least: number, n?: number) => Case} */
const shallow = (k, least, n = 4000) => ({
  ...{ name: `dgemm ${n} × ${n}, k = ${k}`, unit: "TFLOP/s", work: 2 * n * n * k, targets: [{ least }] },
  operands: { A: f64(n, k), B: f64(k, n), C: f64(n, n) },
  output: "C",
  expected: (at, { A, B }) => sum(k, (l) => A(cell(at, n)[0] * k + l) * B(l * n + (at % n))),
  ferroblas: (device, { A, B, C }) => blas.dgemm(device, N, N, n, n, k, 1, A, k, B, n, 0, C, n),
  torch: "torch.mm(A, B, out=C)",
});

/** @type {(n: number) => Trial} */
const graded = (n) => ({
  name: `dgemm ${n}³ of a Gaussian kernel`,
  unit: "TFLOP/s",
  targets: [{ least: 0.333, of: `dgemm ${n}³` }],
  figures: {
    async ferroblas(device, settle) {
      const [A, C] = [0, 1].map(() => zeros([n, n], { dtype: Float64Array }));
      expr.into(A)`exp(-((row - col) ** 2) / 5000)`;
      const call = () => blas.dgemm(device, N, N, n, n, n, 1, A, n, A, n, 0, C, n);
      const [seconds, a, c] = [
        await measure(call, () => finish(device), settle),
        await A.read(),
        await C.row(9).read(),
      ];
      const isClose = (/** @type {number} */ found, /** @type {number} */ j) =>
        Math.abs(found / sum(n, (k) => a[9 * n + k] * a[k * n + j]) - 1) < n * 2 ** -53;
      check(c.every(isClose), "an element is outside its bound");
      for (const matrix of [A, C]) matrix.destroy();
      return seconds.map((time) => (2 * n ** 3) / time / 1e12);
    },
  },
});

/** @type {(name: string, n: number, columns: number, most: number) => Pick<Case, "name" | "unit" | "work" | "targets" | "operands" | "output" | "expected">} */
const triangular = (name, n, columns, most) => ({
  ...{ name: `${name} ${n}`, unit: "µs", work: 1, targets: [{ most }] },
  operands: { A: { ...f64(n, n), scale: 0.01, diagonal: 1 }, B: columns > 1 ? f64(n, columns) : f64(n) },
  output: "B",
  expected: (at, { A, B }) => solved(A, n, B, columns, at),
});

/** @type {(name: "sgesv" | "sposv" | "dsgesv" | "dsposv", targets?: Trial["targets"]) => Trial} */
const solver = (name, targets = [], n = 4096) => ({
  name: `${name} ${n}`,
  unit: "ms",
  targets,
  figures: {
    async ferroblas(device, settle) {
      const [Type, isPositive] = [name[0] === "d" ? Float64Array : Float32Array, name.endsWith("posv")];
      const [host, b] = [repeat(new Type(n * n), TABLE, 0), Type.from(TABLE.subarray(0, n))];
      for (let i = 0; i < n; i++) {
        host[i * n + i] += n / 8;
        for (let j = 0; j < i; j++) host[j * n + i] = host[i * n + j];
      }
      const [A, B] = [array(host, { shape: [n, n] }), array(b, { shape: [n, 1] })];
      const pivots = isPositive ? [] : [zeros(n, { dtype: Uint32Array })];
      let solution = /** @type {Float32Array | Float64Array} */ (b);
      // Each is awaited, since the mixed ones wait anyway. The f32 ones overwrite their operands, so all get copies.
      const batch = async (/** @type {number} */ count) => {
        for (let call = 0; call < count; call++) {
          const [a, x] = scope(() => [astype(A, Type), astype(B, Type)]);
          const sides = name[0] === "d" ? [B, 1, x, 1] : [x, 1];
          await /** @type {Function} */ (blas[name])(
            device,
            ...(isPositive ? ["lower"] : []),
            n,
            1,
            a,
            n,
            ...pivots,
            ...sides,
          );
          solution = await x.read();
          for (const copy of [a, x]) copy.destroy();
        }
      };
      const seconds = await measureBatches(batch, () => finish(device), settle);
      residualOf("solve", host, [solution], b);
      for (const operand of [A, B, ...pivots]) operand.destroy();
      return seconds.map((time) => 1000 * time);
    },
  },
});

/** @type {(Case | Trial)[]} */
export const DOUBLES = [
  shallow(64, 2.2),
  shallow(128, 2.2),
  shallow(301, 2.2, 3001),
  doubles(1500),
  graded(1500),
  {
    ...triangular("dtrsm", 2000, 2000, 8000),
    ferroblas: (device, { A, B }) =>
      blas.dtrsm(device, "left", "lower", N, "non-unit", 2000, 2000, 1, A, 2000, B, 2000),
    torch: "cublas('Dtrsm', B, 1, 1, 0, 0, 2000, 2000, 1.0, A, 2000, B, 2000)",
  },
  {
    ...triangular("dtrsv", 4000, 1, 2500),
    ferroblas: (device, { A, B }) => blas.dtrsv(device, "lower", N, "non-unit", 4000, A, 4000, B, 1),
    torch: "cublas('Dtrsv', B, 1, 1, 0, 4000, A, 4000, B, 1)",
  },
  solver("sgesv"),
  solver("dsgesv", [{ least: 0.667, of: "sgesv 4096" }]),
  solver("sposv"),
  solver("dsposv", [{ least: 0.333, of: "sposv 4096" }]),
];
