import {
  BFloat16Array,
  type Complex32,
  Complex32Array,
  type Complex64Array,
  HalfArray,
  init,
  nn,
  sgemmStridedBatched,
} from "ferroblas";
import { cpu } from "ferroblas/cpu";
import { load, save } from "ferroblas/io";
import type { Dtype, GpuArray, GpuBatch, GpuMatrix, GpuVector, NdArray, Shape } from "ferroblas/math";
import * as np from "ferroblas/math";
import { exactly } from "./exactly.js";

const { array, expr, matmul, sum, zeros } = np;
type F32 = Float32Array;
type F64 = Float64Array;
type U32 = Uint32Array;

const device = await init({ fallback: cpu });
const f64 = { dtype: Float64Array };
const [v, A, B] = [array(Float32Array.of(1, 2)), array([[1, 2]]), zeros([2, 1, 2])];
const [z, indices] = [zeros(2, { dtype: Complex32Array }), array(Uint32Array.of(1))];
const rows: number[][] = [[1]];

exactly<GpuVector<F32>>()(v);
exactly<GpuMatrix<F64>>()(A);
exactly<GpuBatch<F32>>()(B.T);
exactly<GpuVector<U32>>()(indices);
exactly<GpuVector<Complex64Array>>()(await np.linalg.eigvals(A));
exactly<GpuBatch<Complex32Array>>()((await np.linalg.eig(B)).vectors);
exactly<GpuMatrix<F64>>()(array(rows));
exactly<GpuBatch<F64>>()(array([rows]));
exactly<GpuBatch<F64>>()(array([[[1], [2]]]));
exactly<GpuVector<F64>>()(array([]));
exactly<GpuMatrix<F64>>()(array([new Float64Array(2)]));
exactly<GpuMatrix<F64>>()(array(new Float64Array(2), { shape: [2, 1] }));
exactly<GpuVector<Complex32Array>>()(array(new Complex32Array(1)));
exactly<GpuMatrix<F64>>()(np.ones([1, 2], { out: A }));
exactly<GpuVector<HalfArray>>()(np.full(3, 1, { dtype: HalfArray }));
exactly<GpuVector<BFloat16Array>>()(np.full(3, 1, { dtype: BFloat16Array }));
exactly<GpuMatrix<F32>>()(np.eye(2));
exactly<GpuVector<F64>>()(np.arange(0, 5));
exactly<GpuVector<U32>>()(np.arange(5, { dtype: Uint32Array }));
exactly<GpuVector<F64>>()(np.arange(0, 5, 2, f64));
exactly<GpuVector<F64>>()(np.linspace(0, 1, 5, f64));
exactly<GpuMatrix<F64>>()(np.random.normal([2, 2], { seed: 1, ...f64 }));
exactly<GpuVector<F32>>()(np.random.uniform(2, { seed: indices }));
exactly<GpuBatch<F64>>()(np.astype(B, Float64Array));

exactly<GpuVector<F32>>()(expr`${v} * ${2}`);
exactly<GpuMatrix<F64>>()(expr`${v} + ${A}`);
exactly<GpuBatch<F64>>()(expr`${B} + ${indices}`);
exactly<GpuVector<Complex32Array | F32>>()(expr`abs(${z})`);
const squares: GpuVector<Complex32Array> = expr`${z} * ${z}`;
exactly<GpuMatrix<F64>>()(expr.into(A)`${v} + ${1}`);

exactly<GpuVector<F64>>()(sum(A));
exactly<GpuMatrix<F32>>()(np.mean(B, { axis: -1 }));
exactly<GpuMatrix<F64>>()(np.std(A, { axis: 0, keepDims: true, ddof: 1 }));
exactly<GpuVector<F64>>()(sum(indices));
exactly<GpuVector<U32>>()(np.max(indices));
exactly<GpuVector<F32>>()(np.norm(squares));
exactly<GpuVector<U32>>()(np.argmin(A, { axis: 1 }));
exactly<GpuVector<F64>>()(np.cumsum(A));
exactly<GpuBatch<F32>>()(np.cumsum(B, { axis: 0 }));
exactly<GpuMatrix<U32>>()(np.argsort(A));
exactly<GpuVector<F64>>()(np.concat([v, A.row(0)]));
exactly<GpuMatrix<F64>>()(np.take(A, indices, { axis: 1 }));
exactly<GpuVector<F64>>()(np.take(A, indices));
exactly<GpuVector<F32>>()(matmul(v, v));
exactly<GpuVector<Complex64Array>>()(matmul(A, z));
exactly<GpuMatrix<F32>>()(matmul(B, v));
exactly<GpuBatch<F64>>()(matmul(B, A.T));
exactly<{ total: GpuVector<F32> }>()(np.scope(() => ({ total: sum(expr`${v} ** 2`) })));

const pictures = zeros([2, 3, 4, 4], { dtype: Uint8Array });
exactly<GpuArray<Uint8Array>>()(pictures.transpose([0, 2, 3, 1]).slice`0, ::2`);
exactly<GpuMatrix<Uint8Array>>()(pictures.reshape([2, -1]));
exactly<GpuArray<F32>>()(expr`${pictures} / 255`);
exactly<GpuMatrix<F32>>()(v.windows(2));
exactly<GpuVector<F64>>()(sum(pictures));
exactly<GpuVector<F32>>()(np.mean(B, { axis: [0, 2] }));
exactly<GpuVector<F64>>()(expr.sum({ axis: 1 })`${A} * ${v}`);
exactly<GpuVector<U32>>()(expr.argmax`${A}`);
exactly<GpuMatrix<F32>>()(np.stack([v, v]));
exactly<GpuMatrix<F64>>()(np.outer(v, A.row(0)));
exactly<GpuArray<F64>>()(np.einsum("ij,j", A, v));
exactly<GpuVector<F32>>()(np.quantile(v, [0.25, 0.75]));
exactly<GpuVector<U32>>()(np.histogram(v).counts);
exactly<GpuMatrix<U32>>()(np.topK(A, 1).indices);
exactly<GpuVector<F32>>()(await np.filter(v, v));
exactly<GpuVector<U32>>()((await np.unique(v, { returnCounts: true })).counts);
exactly<{ v: GpuVector<F32> }>()((await np.iterate({ v }, (state) => state, { max: 1 })).state);
exactly<number[]>()((await load(await save({ A }))).A.shape);

const { linalg } = np;
exactly<GpuVector<F64>>()(linalg.solve(A, v));
exactly<GpuMatrix<F32>>()(linalg.lstsq(B, v, { rcond: 0 }));
exactly<GpuBatch<F64>>()(linalg.solveTriangular(A, B, { lower: true }));
exactly<GpuMatrix<F64>>()(linalg.cholesky(A, { info: indices }));
exactly<GpuVector<F64>>()(linalg.luSolve(linalg.lu(A), v));
exactly<GpuMatrix<U32>>()(linalg.lu(B).pivots);
exactly<GpuVector<F32>>()(linalg.det(B));
exactly<GpuVector<F32>>()(linalg.eigh(z.asMatrix(1, 1)).values);
exactly<GpuMatrix<Complex32Array>>()(linalg.svd(z.asMatrix(1, 1), { full: true }).Vh);
exactly<GpuVector<U32>>()(linalg.matrixRank(A));
exactly<GpuVector<F64>>()(linalg.eigvalsh(linalg.cholesky(A, { lower: false }), { lower: true }));
exactly<GpuVector<F64>>()(np.take(A, [0, -1]));
exactly<GpuVector<F64>>()(np.take(A, v));
exactly<GpuVector<F64>>()(np.full(3, sum(A)));
exactly<GpuVector<F64>>()(np.full(3, 1));
await init({ device });

exactly<[rows: number, cols: number]>()(A.shape);
exactly<number[][][]>()(await B.toArray());
exactly<Complex32>()(await z.item());

export const blank = (shape: Shape, dtype: Dtype): NdArray => zeros(shape, { dtype });
await nn.matmul(device, A, A.T, zeros([1, 1], f64));
await sgemmStridedBatched(device, "no-transpose", "transpose", 1, 1, 2, 1, B, 2, 2, B, 2, 2, 0, v, 1, 1, 2);

// @ts-expect-error: a vector has no inverse
linalg.inv(v);
// @ts-expect-error: a status is an integer
linalg.inv(A, { info: v });
// @ts-expect-error: a plain list
sum([1, 2]);
// @ts-expect-error: no such axis
sum(A, { axis: 2 });
// @ts-expect-error: out of another precision
sum(A, { out: v });
// @ts-expect-error: out of another rank
matmul(A, A.T, { out: A.row(0) });
// @ts-expect-error: out of another rank
zeros([2, 2], { out: v });
// @ts-expect-error: out of another type
zeros(2, { out: v, ...f64 });
// @ts-expect-error: complex numbers have no order
np.sort(z);
// @ts-expect-error: nor can they become real
np.astype(z, Float32Array);
// @ts-expect-error: indices are real
np.take(A, z);
// @ts-expect-error: two ranks
np.concat([v, A]);
// @ts-expect-error: text in a hole
expr`${"1"}`;
// @ts-expect-error: a matrix does not fit in a vector
expr.into(v)`${A}`;
// @ts-expect-error: the result is f32
export const wrong: GpuVector<F64> = expr`${v}`;
// @ts-expect-error: no such mode
np.pad(A, 1, { mode: "mirror" });
// @ts-expect-error: a promise
sum(np.filter(v, v));
// @ts-expect-error: no such format
await save(A, "csv");
// @ts-expect-error: no random integers
np.random.uniform(2, { dtype: Uint32Array });
// @ts-expect-error: async
np.scope(async () => v);
// @ts-expect-error: two precisions
await nn.add(device, v, A.row(0), v);
