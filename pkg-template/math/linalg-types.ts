// The types of the functions in linalg.js.

import type { HostArray } from "../arrays/dtypes.js";
import type { Complex32Array } from "../classes/Complex32.js";
import type { GpuArray } from "../classes/GpuArray.js";
import type { ElementOf, Highest, Into, Lower, Operand, Ranked, RankOf, RealPart, Widened } from "./types.js";

/** A matrix, or a batch of them. */
type Matrices = Operand & { length?: undefined };

/** `info` takes the status of each matrix, so that a failure spoils nothing. */
type Status = { info?: GpuArray<Uint32Array> };
type Full = { full?: boolean };
/** Which triangle to read, whatever the other holds. By default the matrix itself must show that. */
export type Triangle = { lower?: boolean };
export type Cutoff = { rcond?: number };

type Computed<A> = Widened<ElementOf<A>>;
type Matrix<A> = Ranked<Exclude<RankOf<A>, 1>, Computed<A>>;
type Vector<A, T extends HostArray = RealPart<Computed<A>>> = Ranked<Lower<RankOf<A>>, T>;
type Scalars<A, T extends HostArray = Computed<A>> = Ranked<Lower<Lower<RankOf<A>>>, T>;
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
type Complex<A> = Widened<ElementOf<A> | Complex32Array>;
export type Eigvals = <A extends Matrices>(A: A) => Promise<Vector<A, Complex<A>>>;
export type Eig = <A extends Matrices>(
  A: A,
) => Promise<{ values: Vector<A, Complex<A>>; vectors: Ranked<Exclude<RankOf<A>, 1>, Complex<A>> }>;
