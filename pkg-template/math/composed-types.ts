// The types of the functions that are composed of others.

import type { HostArray } from "../arrays/dtypes.js";
import type { GpuArray } from "../classes/GpuArray.js";
import type { GpuMatrix } from "../classes/GpuMatrix.js";
import type { GpuVector } from "../classes/GpuVector.js";
import type {
  Axes,
  Axis,
  Data,
  ElementOf,
  ElementOfData,
  Higher,
  Highest,
  Into,
  Lower,
  Moved,
  NdArray,
  Numeric,
  Operand,
  Over,
  Ranked,
  RankOf,
  RankOfNumeric,
  RankOfShape,
  RealArray,
  Reduced,
  Skipping,
  Summed,
  Widened,
} from "./types.js";

/** An array of the same rank and element type. */
type Same<A> = Ranked<RankOf<A>, Moved<ElementOf<A>>>;
/** A vector of indices or of counts. */
export type Positions = GpuVector<Uint32Array>;

/** A function that moves an array's elements, and keeps its rank. */
export type Rearranging<Arguments extends unknown[], Options> = <A extends Operand>(
  x: A,
  ...args: [...Arguments, options?: Options & Into<Same<A>>]
) => Same<A>;

/** The result of `stack`. */
export type Stacked<Parts extends readonly unknown[]> = Ranked<
  Higher<RankOf<Parts[number]>>,
  Moved<ElementOf<Parts[number]>>
>;
/** The result of `tile`. */
export type Tiled<A, Counts> = Ranked<Highest<RankOf<A> | RankOfShape<Counts>>, Moved<ElementOf<A>>>;
/** The result of `repeat`. */
export type Repeated<A, Along> = Ranked<Along extends number ? RankOf<A> : 1, Moved<ElementOf<A>>>;
/** The result of `diag`. */
export type Diagonal<A> = Ranked<RankOf<A> extends 1 ? 2 : Lower<RankOf<A>>, Moved<ElementOf<A>>>;
/** The result of `meshgrid`: an array for each vector. */
export type Grids<Vectors extends readonly unknown[]> = {
  -readonly [At in keyof Vectors]: Ranked<RankOfShape<Vectors>, Moved<ElementOf<Vectors[At]>>>;
};

/** The result of `outer`. */
export type Outer<A, B> = GpuMatrix<Widened<ElementOf<A | B>>>;
/** The result of `trace`: a number for each matrix. */
export type Trace<A> = Ranked<Lower<Lower<RankOf<A>>>, Summed<ElementOf<A>>>;
/** The result of `einsum`, whose rank only its text tells. */
export type Contracted<Operands extends readonly unknown[]> = GpuArray<Widened<ElementOf<Operands[number]>>>;

/** Running totals: of the same rank along an axis, and else a vector. */
type Accumulated<A, Along> = Ranked<Along extends number ? RankOf<A> : 1, Summed<ElementOf<A>>>;
export type Running = <A extends Operand, Along extends Axis<RankOf<A>> | undefined = undefined>(
  x: A,
  options?: {
    /** The axis to run along. By default it goes through the whole array, row after row. */
    axis?: Along;
  } & Skipping &
    Into<Accumulated<A, Along>>,
) => Accumulated<A, Along>;

/** An array of the same rank, in the floats that it is computed in. */
type Computed<A> = Ranked<RankOf<A>, Widened<ElementOf<A>>>;
export type Differences = <A extends Operand>(
  x: A,
  options?: { n?: number; axis?: Axis<RankOf<A>>; prepend?: Operand | Data; append?: Operand | Data } & Into<
    Computed<A>
  >,
) => Computed<A>;

/** The result of `quantile`, which has one more axis for a list of shares. */
type Quantiles<A, Q, Along, Keeps> = Q extends number
  ? Reduced<RankOf<A>, Along, Keeps, Summed<ElementOf<A>>>
  : [Along, Keeps] extends [undefined, false]
    ? GpuVector<Summed<ElementOf<A>>>
    : GpuArray<Summed<ElementOf<A>>>;
export type Quantile = <
  A extends Operand<RealArray>,
  Q extends number | ArrayLike<number>,
  const Along extends Axes<RankOf<A>> | undefined = undefined,
  Keeps extends boolean = false,
>(
  x: A,
  q: Q,
  options?: Over<Along, Keeps> & Skipping & Into<Quantiles<A, Q, Along, Keeps>>,
) => Quantiles<A, Q, Along, Keeps>;

/** The options of `cov`. */
type CovarianceOptions = { rowVar?: boolean; ddof?: number } & Into<NdArray>;
export interface Covariance {
  <A extends Operand>(x: A, options?: CovarianceOptions): Ranked<RankOf<A>, Summed<ElementOf<A>>>;
  <A extends Operand, B extends Operand>(
    x: A,
    y: B,
    options?: CovarianceOptions,
  ): Ranked<Highest<2 | RankOf<A | B>>, Summed<ElementOf<A | B>>>;
}

/** Counts are whole numbers, unless they have weights. */
type Counts<Weights> = GpuVector<
  [Weights] extends [never]
    ? Uint32Array
    : Summed<Weights extends Operand ? ElementOf<Weights> : ElementOfData<Weights>>
>;
export interface Bincount {
  <Weights extends Operand | Data = never>(
    x: Operand<RealArray>,
    options: { length: number; weights?: Weights; out?: NdArray },
  ): Counts<Weights>;
  <Weights extends Operand | Data = never>(
    x: Operand<RealArray>,
    options?: { minLength?: number; weights?: Weights },
  ): Promise<Counts<Weights>>;
}
export type Histogram = <
  A extends Operand<RealArray>,
  Bins extends Numeric = number,
  Weights extends Operand | Data = never,
  Density extends boolean = false,
>(
  x: A,
  options?: { bins?: Bins; range?: readonly [lowest: number, highest: number]; weights?: Weights; density?: Density },
) => {
  counts: Density extends true ? GpuVector<Float64Array> : Counts<Weights>;
  edges: GpuVector<
    Summed<Bins extends number ? ElementOf<A> : Bins extends Operand ? ElementOf<Bins> : ElementOfData<Bins>>
  >;
};

/** The result of `searchsorted`: a position for each value. */
export type Found<Values> = Ranked<RankOfNumeric<Values>, Uint32Array>;
/** The result of `segmentSum`. */
export type Segments<A, Ids> = Ranked<RankOfNumeric<Ids> extends 1 ? RankOf<A> : number, Summed<ElementOf<A>>>;
export type Filter = <A extends Operand, const Mask extends Operand | Data>(
  x: A,
  mask: Mask,
  options?: { axis?: Axis<RankOf<A>> },
) => Promise<Ranked<RankOf<A> extends 1 ? 1 : RankOfNumeric<Mask> extends 1 ? RankOf<A> : number, Moved<ElementOf<A>>>>;

export interface Unique {
  <A extends Operand<RealArray>>(x: A): Promise<GpuVector<Moved<ElementOf<A>>>>;
  <
    A extends Operand<RealArray>,
    const Options extends { returnIndex?: boolean; returnInverse?: boolean; returnCounts?: boolean },
  >(
    x: A,
    options: Options,
  ): Promise<
    { values: GpuVector<Moved<ElementOf<A>>> } & (Options extends { returnIndex: true }
      ? { index: Positions }
      : unknown) &
      (Options extends { returnInverse: true } ? { inverse: Ranked<RankOf<A>, Uint32Array> } : unknown) &
      (Options extends { returnCounts: true } ? { counts: Positions } : unknown)
  >;
}

/** The same nest of arrays with the same element types. Their ranks are checked when it runs. */
export type Like<State> =
  State extends NdArray<infer T extends HostArray> ? GpuArray<T> : { [Key in keyof State]: Like<State[Key]> };
