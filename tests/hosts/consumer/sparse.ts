// The types of sparse matrices and of the solvers' results follow from those of their arguments.

import type { GpuMatrix, GpuVector } from "ferroblas/math";
import { array, expr, matmul, zeros } from "ferroblas/math";
import type { SparseMatrix } from "ferroblas/sparse";
import { cg, diags, eigsh, fromCoo, fromCsr, fromDense, gmres, load, multigrid } from "ferroblas/sparse";
import { exactly } from "./exactly.js";

const A = fromCoo([0, 1], Uint32Array.of(1, 0), [2, 3], [2, 2]);
const single = fromCsr([0, 1], [0], Float32Array.of(1));
exactly<SparseMatrix<Float64Array>>()(A.T);
exactly<SparseMatrix<Float32Array>>()(single);
exactly<SparseMatrix<Float32Array>>()(A.withValues(zeros(2)));
exactly<SparseMatrix<Float64Array>>()(diags([-1, [2, 2], -1], [-1, 0, 1], { shape: [2, 2] }));
exactly<SparseMatrix<Float32Array>>()(diags([1, 2], 0, { dtype: Float32Array }));
exactly<SparseMatrix<Float32Array>>()(await fromDense(zeros([2, 2])));
exactly<SparseMatrix<Float64Array>>()(await load("a.mtx"));

exactly<GpuVector<Float64Array>>()(matmul(A, zeros(2)));
exactly<GpuMatrix<Float32Array>>()(matmul(zeros([3, 1]), single));
exactly<GpuVector<Float64Array>>()(A.diagonal());
// @ts-expect-error: only matmul takes one
expr`2 * ${A}`;

const preconditioner = await multigrid(A);
exactly<GpuVector<Float64Array>>()((await cg(A, [1, 2], { preconditioner, onProgress: ({ residual }) => residual })).x);
exactly<GpuVector<Float32Array>>()((await gmres(single, zeros(1), { restart: 5 })).x);
exactly<GpuMatrix<Float64Array>>()((await cg((u: GpuMatrix<Float64Array>) => expr`2 * ${u}`, array([[1]]))).x);
exactly<GpuMatrix<Float64Array>>()((await eigsh(single, 1, { which: "SM" })).vectors);
// @ts-expect-error: there is no such preconditioner
await cg(A, [1, 2], { preconditioner: "ilu" });
