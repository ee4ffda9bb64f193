// The arrays that BLAS and `nn` take, by their numbers of axes.

import type { HostArray } from "../arrays/dtypes.js";
import type { OfUnknownRank } from "../math/types.js";
import type { GpuBatch } from "./GpuBatch.js";
import type { GpuMatrix } from "./GpuMatrix.js";
import type { GpuVector } from "./GpuVector.js";

/** A GPU array with one axis. */
export type Vector<T extends HostArray> = GpuVector<T> | OfUnknownRank<T>;
/** A GPU array with two axes. */
export type Matrix<T extends HostArray> = GpuMatrix<T> | OfUnknownRank<T>;
/** A vector on the GPU; or a batch of matrices, which counts as the vector of all its elements. */
export type Elements<T extends HostArray> = Vector<T> | GpuBatch<T>;
/** A matrix on the GPU; or an array with more axes, which counts as the matrix of all its rows. */
export type Rows<T extends HostArray> = Matrix<T> | GpuBatch<T>;
/** A GPU array with any number of axes. */
export type AnyRank<T extends HostArray> = GpuVector<T> | Rows<T>;
