// The types of the functions in linalg.js.

import type { HostArray } from "../arrays/dtypes.js";
import type { Complex32Array } from "../classes/Complex32.js";
import type { GpuArray } from "../classes/GpuArray.js";
import type { ElementOf, Highest, Into, Lower, Operand, Ranked, RankOf, RealPart, Widened } from "./types.js";

/** A matrix, or a batch of them. */
type Matrices = Operand & { length?: undefined };

/** The option `info`. */
type Status = {
  /**
   * A `Uint32Array` on the GPU, with an element for each matrix. It gets 0 for each that succeeds, and a failure then
   * spoils nothing. By default one spoils the whole result.
   */
  info?: GpuArray<Uint32Array>;
};
/** The option `full`, for square factors in place of thin ones. */
type Full = { full?: boolean };
/** The option `lower`. */
export type Triangle = {
  /** Reads only the lower triangle, or with false only the upper, whatever the other holds. By default both are read. */
  lower?: boolean;
};
/** The option `rcond`. */
export type Cutoff = {
  /**
   * Singular values up to this times the largest count as zero, as in NumPy. By default the columns are first brought to
   * one size, so that their units do not decide the rank, and only rounding error counts as zero.
   */
  rcond?: number;
};

/** The floats that an array is computed in. */
type Computed<A> = Widened<ElementOf<A>>;
/** A matrix for each matrix. */
type Matrix<A> = Ranked<Exclude<RankOf<A>, 1>, Computed<A>>;
/** A vector for each matrix. */
type Vector<A, T extends HostArray = RealPart<Computed<A>>> = Ranked<Lower<RankOf<A>>, T>;
/** A number for each matrix. */
type Scalars<A, T extends HostArray = Computed<A>> = Ranked<Lower<Lower<RankOf<A>>>, T>;
/** The X of A·X = B, which is a vector for each matrix if B is a vector. */
type Solution<A, B> = Ranked<RankOf<B> extends 1 ? Lower<RankOf<A>> : Highest<RankOf<A | B>>, Computed<A | B>>;

export type OfMatrix<More = unknown> = <A extends Matrices>(
  A: A,
  options?: Status & More & Into<Matrix<A>>,
) => Matrix<A>;

export type Solver<More = unknown> = <A extends Matrices, B extends Operand>(
  A: A,
  B: B,
  options?: Status & More & Into<Solution<A, B>>,
) => Solution<A, B>;

/** A function that solves with a triangular factor. */
export type FactorSolver = <A extends Matrices, B extends Operand>(
  L: A,
  B: B,
  options?: Status & Triangle & Into<Solution<A, B>>,
) => Solution<A, B>;

export type Lu = <A extends Matrices>(A: A, options?: Status) => { LU: Matrix<A>; pivots: Vector<A, Uint32Array> };

export type LuSolver = <A extends Matrices, B extends Operand>(
  factors: { LU: A; pivots: NoInfer<Vector<A, Uint32Array>> },
  B: B,
  options?: Status & Into<Solution<A, B>>,
) => Solution<A, B>;

export type Det = <A extends Matrices>(A: A, options?: Into<Scalars<A>>) => Scalars<A>;
export type Slogdet = <A extends Matrices>(A: A) => { sign: Scalars<A>; logAbs: Scalars<A, RealPart<Computed<A>>> };
export type Qr = <A extends Matrices>(A: A, options?: Full) => { Q: Matrix<A>; R: Matrix<A> };
export type Rank = <A extends Matrices>(
  A: A,
  options?: Status & Cutoff & Into<Scalars<A, Uint32Array>>,
) => Scalars<A, Uint32Array>;
export type Cond = <A extends Matrices>(
  A: A,
  options?: { ord?: number | "fro" | "nuc" } & Into<Scalars<A, RealPart<Computed<A>>>>,
) => Scalars<A, RealPart<Computed<A>>>;
export type Exponential = <A extends Matrices>(A: A, options?: Into<Matrix<A>>) => Matrix<A>;
export type Eigh = <A extends Matrices>(A: A, options?: Status & Triangle) => { values: Vector<A>; vectors: Matrix<A> };
export type Values<More = unknown> = <A extends Matrices>(A: A, options?: Status & More & Into<Vector<A>>) => Vector<A>;
export type Svd = <A extends Matrices>(A: A, options?: Status & Full) => { U: Matrix<A>; S: Vector<A>; Vh: Matrix<A> };
/** The complex type of the same precision. */
type Complex<A> = Widened<ElementOf<A> | Complex32Array>;
export type Eigvals = <A extends Matrices>(A: A) => Promise<Vector<A, Complex<A>>>;
export type Eig = <A extends Matrices>(
  A: A,
) => Promise<{ values: Vector<A, Complex<A>>; vectors: Ranked<Exclude<RankOf<A>, 1>, Complex<A>> }>;
