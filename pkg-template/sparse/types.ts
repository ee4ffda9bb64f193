// The types of `ferroblas/sparse`.

import type { ArrayOf, HostArray } from "../arrays/dtypes.js";
import type { Complex32Array } from "../classes/Complex32.js";
import type { Complex64Array } from "../classes/Complex64.js";
import type { GpuMatrix } from "../classes/GpuMatrix.js";
import type { GpuVector } from "../classes/GpuVector.js";
import type { Data, ElementOf, ElementOfData, NdArray, Ranked, RankOfNumeric, Summed, Widened } from "../math/types.js";
import type { SparseMatrix } from "./matrix.js";

/** Whole numbers on the host, which count from 0. */
export type Indices = ArrayLike<number> | BigInt64Array | BigUint64Array;
/** Numbers on the host or on the GPU. */
export type Values = Data | NdArray;
/** The element types that a sparse matrix may have. */
export type SparseDtype =
  Float32ArrayConstructor | Float64ArrayConstructor | typeof Complex32Array | typeof Complex64Array;
/** The numbers of rows and of columns. */
export type Sides = readonly number[];

/** The floats that these numbers are computed in. */
type ElementOfValues<V> = Summed<V extends NdArray ? ElementOf<V> : ElementOfData<V>>;
/** Its type is `dtype`, or else that of the values. Plain numbers and integers become f64. */
export type Built<V, Class> = SparseMatrix<
  [Class] extends [never] ? Widened<ElementOfValues<V>> : Class extends SparseDtype ? ArrayOf<Class> : never
>;
/** The options of a function that makes a sparse matrix. */
export type Building<Class> = {
  /** The element type: f32 or f64, real or complex. By default that of the values, with f64 for plain numbers and integers. */
  dtype?: Class;
  /** Where it is made. By default that is where the values are, or else the first device that `init` gave. */
  device?: GPUDevice;
};

export type Builder<Places extends [Indices, Indices]> = <V extends Values, Class extends SparseDtype = never>(
  ...args: [...Places, values: V, shape?: Sides, options?: Building<Class>]
) => Built<V, NoInfer<Class>>;

export type Diags = <V extends Values | readonly Values[], Class extends SparseDtype = never>(
  diagonals: V,
  offsets?: number | ArrayLike<number>,
  options?: Building<Class> & { shape?: Sides },
) => Built<V extends readonly (infer One)[] ? One : V, NoInfer<Class>>;

export type FromDense = <V extends Values, Class extends SparseDtype = never>(
  x: V,
  options?: Building<Class>,
) => Promise<Built<V, NoInfer<Class>>>;

/** Multiplies by a matrix. It is recorded, so it is called only a few times, and must not read or change its argument. */
// biome-ignore lint/suspicious/noExplicitAny: it gets the shape of b, and the type that holds A and b.
export type Multiplier = (x: any) => NdArray;
/** The A of a solver: a sparse or a dense matrix, or a function that multiplies by one. */
export type System = SparseMatrix<HostArray> | NdArray | Multiplier;

/** What `multigrid` makes: a function that gives roughly A⁻¹·b. Its `destroy()` frees its memory. */
export type Multigrid = (<B extends NdArray>(b: B) => NdArray) & { destroy(): void } & Disposable;

/** What a sparse solver tells its `onProgress`. */
export interface Progress {
  /** How many it has taken. */
  steps: number;
  /** An estimate of the result's `residual`. */
  residual: number;
}

/** The options that the solvers share. */
export interface Iterating {
  /** The `residual` that is good enough. By default 1e-8, or 1e-4 if both A and b are f32. */
  tolerance?: number;
  /** The most steps. By default 10 for each unknown, from 100 up to 2²⁴. */
  max?: number;
  /**
   * Something cheap that is roughly the inverse of A, and so saves steps: `"jacobi"`, `"multigrid"`, what `multigrid` made,
   * or a function of your own. By default there is none.
   */
  preconditioner?: "jacobi" | "multigrid" | Multiplier;
  /** An `AbortSignal`, which stops it. By default there is none. */
  signal?: AbortSignal;
  /** Gets a `Progress` now and then. By default there is none. */
  onProgress?: (progress: Progress) => void;
}

export type Solver<More = unknown> = <A extends System, const B extends Values>(
  A: A,
  b: B,
  options?: Iterating & {
    /** A first guess, in the shape of b. By default zeros. */
    x0?: Values;
  } & More,
) => Promise<{
  x: Ranked<RankOfNumeric<B>, Widened<ElementOfValues<B> | ElementOf<A extends (x: never) => infer Y ? Y : A>>>;
  steps: number;
  /** The length of b − A·x, over that of b. */
  residual: number;
}>;

export type Eigsh = <A extends System>(
  A: A,
  k?: number,
  options?: Iterating & {
    which?: "LM" | "SM" | "LA" | "SA";
    size?: number;
    device?: GPUDevice;
  },
) => Promise<{
  values: GpuVector<Float64Array>;
  vectors: GpuMatrix<Widened<Float64Array | ElementOf<A extends (x: never) => infer Y ? Y : A>>>;
  steps: number;
  /** The longest A·v − λ·v. */
  residual: number;
}>;
