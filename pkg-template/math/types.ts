// How the element type and the rank of a result follow from those of the operands.

import type { ArrayOf, ClassOf, FlatArray, HostArray, IntegerArray } from "../arrays/dtypes.js";
import type { Complex32, Complex32Array } from "../classes/Complex32.js";
import type { Complex64, Complex64Array } from "../classes/Complex64.js";
import type { GpuArray } from "../classes/GpuArray.js";
import type { GpuBatch } from "../classes/GpuBatch.js";
import type { GpuMatrix } from "../classes/GpuMatrix.js";
import type { GpuVector } from "../classes/GpuVector.js";
import type { QuantizedMatrix } from "../classes/QuantizedMatrix.js";
import type { SparseMatrix } from "../sparse/matrix.js";

/** The class that names an element type, such as `Float64Array` itself. */
export type Dtype = ClassOf<HostArray>;
export type RealArray = FlatArray;
export type ComplexArray = Complex32Array | Complex64Array;

/** A GPU array of any rank. */
export type NdArray<T extends HostArray = HostArray> = GpuArray<T>;
/** One whose rank only shows when the program runs, such as a slice. */
export type OfUnknownRank<T extends HostArray> = GpuArray<T> & { length?: undefined; rows?: undefined };
/** What a function takes as an array. */
export type Operand<T extends HostArray = HostArray> = NdArray<T> | QuantizedMatrix;
/** What `matmul` takes. */
export type Factor = Operand | SparseMatrix<HostArray>;
/** What `${…}` may hold. */
export type Hole = Operand | Scalar;
export type Scalar = number | boolean | Complex32 | Complex64;
/** A length, or a size for each axis. */
export type Shape = number | readonly number[];

/** 1, 2 or 3; or else `number`, for an array that has more axes or whose rank is not known. */
export type RankOf<A> = A extends { shape: { length: infer Rank } } ? Rank : never;
export type RankOfShape<S> = S extends { length: infer Rank } ? (Rank extends 1 | 2 | 3 ? Rank : number) : 1;
export type ElementOf<A> = A extends { dtype: infer Class extends Dtype }
  ? ArrayOf<Class>
  : A extends QuantizedMatrix
    ? Float32Array
    : A extends Complex32
      ? Complex32Array
      : never;

/** The array of this rank. A single number is a vector. */
export type Ranked<Rank, T extends HostArray> = Rank extends 1
  ? GpuVector<T>
  : Rank extends 2
    ? GpuMatrix<T>
    : Rank extends 3
      ? GpuBatch<T>
      : GpuArray<T>;
export type Highest<Ranks> = number extends Ranks ? number : 3 extends Ranks ? 3 : 2 extends Ranks ? 2 : 1;
export type Lower<Rank> = Rank extends 3 ? 2 : Rank extends 1 | 2 ? 1 : number;
export type Higher<Rank> = Rank extends 1 ? 2 : Rank extends 2 ? 3 : number;

/** Keeps a type parameter from being inferred here. Unlike `NoInfer`, it leaves no trace in the result. */
export type Settled<T> = [T][T extends unknown ? 0 : never];

type Includes<Union, Wanted> = [Extract<Union, Wanted>] extends [never] ? false : true;

/** The type that arithmetic on all of these is in. */
export type Widened<T> =
  Includes<T, Float64Array | Complex64Array | Uint32Array | Int32Array> extends true
    ? Includes<T, ComplexArray> extends true
      ? Complex64Array
      : Float64Array
    : Includes<T, ComplexArray> extends true
      ? Complex32Array
      : Float32Array;
/** The same where elements are only moved, so that integers stay integers. */
export type Moved<T, All = T> = T extends IntegerArray ? ([All] extends [T] ? T : Widened<All>) : Widened<All>;
/** That of sums and statistics, which for integers are in f64. */
export type Summed<T> = [T] extends [IntegerArray] ? Float64Array : Widened<T>;
export type RealPart<T> = T extends Float64Array | Complex64Array ? Float64Array : Float32Array;

export type Axis<Rank> = Rank extends 1
  ? 0 | -1
  : Rank extends 2
    ? 0 | 1 | -1 | -2
    : Rank extends 3
      ? 0 | 1 | 2 | -1 | -2 | -3
      : number;
export type Axes<Rank> = Axis<Rank> | readonly Axis<Rank>[];

/** `out` takes the result in place of a new array. */
export type Into<Result> = { out?: NoInfer<Result> };

/** The rank that is left of `Rank` without these axes. */
type Without<Rank, Along> = Along extends undefined
  ? 1
  : Along extends number | readonly [number]
    ? Lower<Rank>
    : Along extends readonly [number, number, ...number[]]
      ? Lower<Lower<Rank>>
      : number;
export type Reduced<Rank, Along, Keeps, T extends HostArray> = Ranked<
  Keeps extends true ? Rank : Without<Rank, Along>,
  T
>;

/** The element type of each kind of reduction. */
export type Summaries<T> = {
  sum: Summed<T>;
  size: RealPart<Summed<T>>;
  element: Moved<T>;
  position: Uint32Array;
  truth: Float32Array;
};

export type Skipping = { skipNaN?: boolean };

export type Reduction<Kind extends keyof Summaries<never>, Takes extends HostArray = HostArray, More = Skipping> = <
  A extends Operand<Takes>,
  const Along extends Axes<RankOf<A>> | undefined = undefined,
  Keeps extends boolean = false,
>(
  x: A,
  options?: { axis?: Along; keepDims?: Keeps } & More &
    Into<Reduced<RankOf<A>, Along, Keeps, Summaries<ElementOf<A>>[Kind]>>,
) => Reduced<RankOf<A>, Along, Keeps, Summaries<ElementOf<A>>[Kind]>;

export type Sorting<Kind extends keyof Summaries<never>> = <A extends Operand<RealArray>>(
  x: A,
  options?: { axis?: Axis<RankOf<A>> } & Into<Ranked<RankOf<A>, Summaries<ElementOf<A>>[Kind]>>,
) => Ranked<RankOf<A>, Summaries<ElementOf<A>>[Kind]>;

export type Product<A, B> = Ranked<
  1 extends RankOf<A | B> ? Lower<Highest<RankOf<A | B>>> : Highest<RankOf<A | B>>,
  Widened<ElementOf<A | B>>
>;

/** Real numbers, on the GPU or on the host. */
export type Numeric = NdArray<RealArray> | Data;
export type RankOfNumeric<N> = N extends NdArray ? RankOf<N> : RankOfData<N>;

/** The indices' axes take the place of the one that they index. */
export type Taken<A, Indices, Along, Rank = RankOfNumeric<Indices>> = Ranked<
  Along extends number
    ? RankOf<A> extends 1
      ? Rank
      : Rank extends 1
        ? RankOf<A>
        : Rank extends 2
          ? Higher<RankOf<A>>
          : number
    : Rank,
  Moved<ElementOf<A>>
>;

/** What a function makes from nothing. Its type is `dtype`, or else that of `out`, or else the default. */
export type Made<Rank, Class, Out, Default extends HostArray = Float32Array> = Ranked<
  Rank,
  [Class] extends [never]
    ? [Out] extends [never]
      ? Default
      : ElementOf<Out>
    : Class extends Dtype
      ? ArrayOf<Class>
      : never
>;

export type Making<Rank, Class, Out> = {
  dtype?: Class;
  device?: GPUDevice;
  out?: Out & Settled<Made<Rank, Class, Out>>;
};

/** A function that makes an array of a given rank from these arguments. */
export type Maker<Rank, Arguments extends unknown[], Default extends HostArray = Float32Array> = <
  Class extends Dtype = never,
  Out = never,
>(
  ...args: [...Arguments, options?: Making<Rank, Class, Out>]
) => Made<Rank, Settled<Class>, Settled<Out>, Default>;

/** One whose vector holds the caller's numbers, and so is in f64. */
export type Counter<Arguments extends unknown[]> = Maker<1, Arguments, Float64Array>;

/** One that takes the shape first. */
export type Filler<Arguments extends unknown[] = [], Classes extends Dtype = Dtype, More = unknown> = <
  const S extends Shape,
  Class extends Classes = never,
  Out = never,
>(
  shape: S,
  ...args: [...Arguments, options?: Making<RankOfShape<S>, Class, Out> & More]
) => Made<RankOfShape<Settled<S>>, Settled<Class>, Settled<Out>>;

/** The value gives the type, unless the options do. */
export type Full = <
  const S extends Shape,
  V extends number | Complex32 | NdArray,
  Class extends Dtype = never,
  Out = never,
>(
  shape: S,
  value: V,
  options?: Making<RankOfShape<S>, Class, Out>,
) => Made<
  RankOfShape<Settled<S>>,
  Settled<Class>,
  Settled<Out>,
  V extends number ? Float64Array : V extends Complex32 ? ComplexArray : ElementOf<V>
>;

export type Drawing = Filler<
  [],
  Float32ArrayConstructor | Float64ArrayConstructor,
  { seed?: number | GpuVector<Uint32Array> }
>;

type Numbers = HostArray | Int8Array | Uint16Array | readonly Scalar[];
/** What `array` takes. */
export type Data = number | Numbers | readonly (Numbers | readonly Data[])[];

type IsList<D> = D extends readonly unknown[] | ArrayBufferView ? true : false;
export type RankOfData<D, Rank = 1> = D extends readonly (infer Row)[]
  ? [Row] extends [never]
    ? Rank
    : IsList<Row> extends true
      ? number extends Higher<Rank>
        ? number
        : RankOfData<Row, Higher<Rank>>
      : Rank
  : Rank;

/** Plain numbers become f64. `Complex32` and `Complex64` look alike to the type checker, so lists of them may be either. */
export type ElementOfData<D, Depth extends unknown[] = []> = D extends HostArray
  ? ArrayOf<ClassOf<D>>
  : D extends Int8Array | Uint16Array
    ? Float32Array
    : D extends readonly never[]
      ? Float64Array
      : D extends readonly (infer Row)[]
        ? Depth["length"] extends 8
          ? never
          : ElementOfData<Row, [...Depth, Row]>
        : D extends Complex32
          ? ComplexArray
          : Float64Array;

/** The text decides whether an expression on complex numbers is real, and the type checker cannot read it. */
type Evaluated<Holes, Wide = Widened<ElementOf<Holes>>> = Wide extends ComplexArray ? Wide | RealPart<Wide> : Wide;

export interface Expr {
  <Holes extends Hole[], T extends Evaluated<Holes[number]> = Evaluated<Holes[number]>>(
    text: readonly string[],
    ...holes: Holes
  ): Ranked<Highest<RankOf<Holes[number]>>, T>;
  /** Stores the result in an existing array, converted to its type. That array may be an operand too. */
  into<Out extends NdArray>(out: Out): (text: readonly string[], ...holes: (Hole & Fitting<RankOf<Out>>)[]) => Out;
  /** The sum of an expression's elements, which are never stored: expr.sum({ axis: 1 })`(${x} - ${y}) ** 2`. */
  sum: Fused<"sum">;
  mean: Fused<"sum">;
  min: Fused<"element">;
  max: Fused<"element">;
  argmin: Fused<"position">;
  argmax: Fused<"position">;
}

type Totalled<Holes, Kind extends keyof Summaries<never>, Along, Keeps> = Reduced<
  Highest<RankOf<Holes>>,
  Along,
  Keeps,
  Kind extends "position" ? Uint32Array : Kind extends "element" ? RealPart<Evaluated<Holes>> : Evaluated<Holes>
>;

export interface Fused<Kind extends keyof Summaries<never>> {
  <Holes extends Hole[]>(text: readonly string[], ...holes: Holes): Totalled<Holes[number], Kind, undefined, false>;
  <const Along extends number | readonly number[] | undefined = undefined, Keeps extends boolean = false>(options?: {
    axis?: Along;
    keepDims?: Keeps;
    out?: NdArray;
  }): <Holes extends Hole[]>(text: readonly string[], ...holes: Holes) => Totalled<Holes[number], Kind, Along, Keeps>;
}

/** `expr` within the library, where neither ranks nor element types are known. */
// biome-ignore lint/suspicious/noExplicitAny: composed functions take any element type.
type Tag = (text: readonly string[], ...holes: unknown[]) => GpuArray<any>;
export type Untyped = Tag & { into(out: unknown): Tag } & Record<
    Exclude<keyof Expr, "into">,
    Tag & ((options: object) => Tag)
  >;

/** What broadcasts to an array of this rank. */
type Fitting<Rank> = Scalar | OfUnknownRank<HostArray> | { shape: { length: Rank | Lower<Rank> | 1 } };

export type Joined<Parts extends readonly unknown[]> = Ranked<RankOf<Parts[number]>, Moved<ElementOf<Parts[number]>>>;
export type OfOneRank<Parts extends readonly unknown[]> = readonly {
  shape: { length: Highest<RankOf<Parts[number]>> };
}[];

export type * from "./composed-types.js";

export type RankOfArray<D, S> = [S] extends [never] ? RankOfData<D> : RankOfShape<S>;
