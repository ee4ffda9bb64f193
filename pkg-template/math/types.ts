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
/** Any `HostArray` of real numbers. */
export type RealArray = FlatArray;
/** A `Complex32Array` or a `Complex64Array`. */
export type ComplexArray = Complex32Array | Complex64Array;

/** A `GpuArray` with any number of axes. `NdArray<Float64Array>` is one in f64. */
export type NdArray<T extends HostArray = HostArray> = GpuArray<T>;
/** One whose rank only shows when the program runs, such as a slice. */
export type OfUnknownRank<T extends HostArray> = GpuArray<T> & { length?: undefined; rows?: undefined };
/** What a function of `ferroblas/math` takes as an array: an `NdArray`, or a `QuantizedMatrix`. */
export type Operand<T extends HostArray = HostArray> = NdArray<T> | QuantizedMatrix;
/** What `matmul` takes. */
export type Factor = Operand | SparseMatrix<HostArray>;
/** What `${…}` may hold in an `expr`: an array, a number, true or false, or a complex number. */
export type Hole = Operand | Scalar;
export type Scalar = number | boolean | Complex32 | Complex64;
/** A length, or a size for each axis. */
export type Shape = number | readonly number[];

/** 1, 2 or 3; or else `number`, for an array that has more axes or whose rank is not known. */
export type RankOf<A> = A extends { shape: { length: infer Rank } } ? Rank : never;
/** The rank of an array of this shape. */
export type RankOfShape<S> = S extends { length: infer Rank } ? (Rank extends 1 | 2 | 3 ? Rank : number) : 1;
/** The element type of an array, as a `HostArray`: `ElementOf<typeof x>`. */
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
/** The highest of some ranks, which is what they broadcast to. */
export type Highest<Ranks> = number extends Ranks ? number : 3 extends Ranks ? 3 : 2 extends Ranks ? 2 : 1;
export type Lower<Rank> = Rank extends 3 ? 2 : Rank extends 1 | 2 ? 1 : number;
/** The rank that is one higher. */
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
/** The real type of the same precision. */
export type RealPart<T> = T extends Float64Array | Complex64Array ? Float64Array : Float32Array;

/** The number of an axis, for an array of this rank. Negative ones count from the end. */
export type Axis<Rank> = Rank extends 1
  ? 0 | -1
  : Rank extends 2
    ? 0 | 1 | -1 | -2
    : Rank extends 3
      ? 0 | 1 | 2 | -1 | -2 | -3
      : number;
/** One such number, or a list of them. */
export type Axes<Rank> = Axis<Rank> | readonly Axis<Rank>[];

/** The option `out`. */
export type Into<Result> = {
  /** An array of the result's shape and type, to write into. It may overlap the inputs. By default a new one is made. */
  out?: NoInfer<Result>;
};

/** The options that say what a reduction goes through. */
export type Over<Along, Keeps> = {
  /** The axis to go through, or a list of them. Negative ones count from the end. By default it is all. */
  axis?: Along;
  /** Keeps those axes with a size of 1, so that the result broadcasts against the input. By default false. */
  keepDims?: Keeps;
};

/** The rank that is left of `Rank` without these axes. */
type Without<Rank, Along> = Along extends undefined
  ? 1
  : Along extends number | readonly [number]
    ? Lower<Rank>
    : Along extends readonly [number, number, ...number[]]
      ? Lower<Lower<Rank>>
      : number;
/** The result of a reduction: an array without those axes, unless it keeps them. */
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

/** The option `skipNaN`. */
export type Skipping = {
  /** Leaves NaN out. By default false. */
  skipNaN?: boolean;
};

export type Reduction<Kind extends keyof Summaries<never>, Takes extends HostArray = HostArray, More = Skipping> = <
  A extends Operand<Takes>,
  const Along extends Axes<RankOf<A>> | undefined = undefined,
  Keeps extends boolean = false,
>(
  x: A,
  options?: Over<Along, Keeps> & More & Into<Reduced<RankOf<A>, Along, Keeps, Summaries<ElementOf<A>>[Kind]>>,
) => Reduced<RankOf<A>, Along, Keeps, Summaries<ElementOf<A>>[Kind]>;

export type Sorting<Kind extends keyof Summaries<never>> = <A extends Operand<RealArray>>(
  x: A,
  options?: {
    /** The axis of the lines, by default the last. */
    axis?: Axis<RankOf<A>>;
  } & Into<Ranked<RankOf<A>, Summaries<ElementOf<A>>[Kind]>>,
) => Ranked<RankOf<A>, Summaries<ElementOf<A>>[Kind]>;

/** The result of `matmul`. */
export type Product<A, B> = Ranked<
  1 extends RankOf<A | B> ? Lower<Highest<RankOf<A | B>>> : Highest<RankOf<A | B>>,
  Widened<ElementOf<A | B>>
>;

/** Real numbers, on the GPU or on the host. */
export type Numeric = NdArray<RealArray> | Data;
/** The rank of an array, or the depth of some lists. */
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

/** The options of a function that makes an array from nothing. */
export type Making<Rank, Class, Out> = {
  /** The element type, such as `Float64Array`. By default it is that of `out`, or else as stated for the result. */
  dtype?: Class;
  /** Where the array is made. By default that is the first device that `init` gave. */
  device?: GPUDevice;
  /** An array of the result's shape, to write into. By default a new one is made. */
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

/** The option `seed`. */
export type Seeded = {
  /**
   * An integer, which makes the draw the same every time; or a `Uint32Array` vector of one element, which each call moves
   * on. By default every call, and every run of a program, draws anew.
   */
  seed?: number | GpuVector<Uint32Array>;
};

/** A function that draws random numbers. */
export type Drawing = Filler<[], Float32ArrayConstructor | Float64ArrayConstructor, Seeded>;

type Numbers = HostArray | Int8Array | Uint16Array | readonly Scalar[];
/** What `array` takes: a number, a typed array, or nested lists of them. */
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
  /**
   * Stores the result of an `expr` in an existing array or view.
   *
   * It is broadcast to that shape, and converted to that type.
   * @usage expr.into(out)`text with ${holes}`
   * @param out The array. It may also be in the expression.
   * @returns A template tag, which gives `out`.
   * @throws `INVALID_ARGUMENT` if `out` is a view that shows an element more than once.
   * @python np.copyto, np.ndarray.__setitem__
   * @job update in place, assign to a slice, set elements
   * @example
   * const A = zeros([2, 2]);
   * expr.into(A.slice`:, 1`)`col + 5`;
   * console.log(await A.toArray()); // → [[0, 5], [0, 6]]
   */
  into<Out extends NdArray>(out: Out): (text: readonly string[], ...holes: (Hole & Fitting<RankOf<Out>>)[]) => Out;
  /**
   * Adds up the elements of an `expr`, without ever storing them.
   *
   * So n × n terms need no n × n memory.
   * @usage expr.sum`text with ${holes}`
   * @usage expr.sum({ axis, keepDims, out })`text with ${holes}`
   * @param text The expression, as for `expr`.
   * @param holes What each `${…}` holds: an array, or a number.
   * @returns An array without the axes that are summed, in the expression's type.
   * @throws `TOO_LARGE` past 2³¹ terms for each result.
   * @python np.vecdot, np.vdot
   * @job fused reduction, sum over all pairs, pairwise distances
   * @example
   * const x = array([1, 2, 4]);
   * console.log(await expr.sum({ axis: 1 })`abs(${x.slice`:, None`} - ${x})`.toArray()); // → [4, 3, 5]
   */
  sum: Fused<"sum">;
  /**
   * The mean of the elements of an `expr`, which are never stored.
   * @usage expr.mean`text with ${holes}`
   * @usage expr.mean({ axis, keepDims, out })`text with ${holes}`
   * @param text The expression, as for `expr`.
   * @param holes What each `${…}` holds: an array, or a number.
   * @returns An array without the axes that are averaged, in the expression's type.
   * @throws `TOO_LARGE` past 2³¹ terms for each result.
   * @python none
   * @job mean squared error
   * @example
   * console.log(await expr.mean`(${array([1, 2, 6])} - ${array([1, 2, 3])}) ** 2`.item()); // → 3
   */
  mean: Fused<"sum">;
  /**
   * The least of the elements of an `expr`, which are never stored.
   * @usage expr.min`text with ${holes}`
   * @usage expr.min({ axis, keepDims, out })`text with ${holes}`
   * @param text The expression, as for `expr`.
   * @param holes What each `${…}` holds: an array, or a number.
   * @returns An array without the axes that are searched, in the expression's type. A line with NaN gives NaN.
   * @throws `INVALID_ARGUMENT` if there are no elements to choose from, or they are complex.
   * @python none
   * @example
   * console.log(await expr.min`abs(${array([-5, 2, -3])})`.item()); // → 2
   */
  min: Fused<"element">;
  /**
   * The greatest of the elements of an `expr`, which are never stored.
   * @usage expr.max`text with ${holes}`
   * @usage expr.max({ axis, keepDims, out })`text with ${holes}`
   * @param text The expression, as for `expr`.
   * @param holes What each `${…}` holds: an array, or a number.
   * @returns An array without the axes that are searched, in the expression's type. A line with NaN gives NaN.
   * @throws `INVALID_ARGUMENT` if there are no elements to choose from, or they are complex.
   * @python none
   * @job largest error
   * @example
   * console.log(await expr.max`abs(${array([-5, 2, -3])})`.item()); // → 5
   */
  max: Fused<"element">;
  /**
   * The first position of the least element of an `expr`, whose elements are never stored.
   * @usage expr.argmin`text with ${holes}`
   * @usage expr.argmin({ axis, keepDims, out })`text with ${holes}`
   * @param text The expression, as for `expr`.
   * @param holes What each `${…}` holds: an array, or a number.
   * @returns An array without the axes that are searched, in `Uint32Array`. A line with NaN gives the position of that.
   * @throws `INVALID_ARGUMENT` if there are no elements to choose from, or they are complex.
   * @python none
   * @job nearest neighbour
   * @example
   * console.log(await expr.argmin`abs(${array([10, 20, 30])} - 22)`.item()); // → 1
   */
  argmin: Fused<"position">;
  /**
   * The first position of the greatest element of an `expr`, whose elements are never stored.
   * @usage expr.argmax`text with ${holes}`
   * @usage expr.argmax({ axis, keepDims, out })`text with ${holes}`
   * @param text The expression, as for `expr`.
   * @param holes What each `${…}` holds: an array, or a number.
   * @returns An array without the axes that are searched, in `Uint32Array`. A line with NaN gives the position of that.
   * @throws `INVALID_ARGUMENT` if there are no elements to choose from, or they are complex.
   * @python none
   * @example
   * console.log(await expr.argmax`abs(${array([-5, 2, -3])})`.item()); // → 0
   */
  argmax: Fused<"position">;
}

/** The result of a fused reduction. */
type Totalled<Holes, Kind extends keyof Summaries<never>, Along, Keeps> = Reduced<
  Highest<RankOf<Holes>>,
  Along,
  Keeps,
  Kind extends "position" ? Uint32Array : Kind extends "element" ? RealPart<Evaluated<Holes>> : Evaluated<Holes>
>;

export interface Fused<Kind extends keyof Summaries<never>> {
  <Holes extends Hole[]>(text: readonly string[], ...holes: Holes): Totalled<Holes[number], Kind, undefined, false>;
  <const Along extends number | readonly number[] | undefined = undefined, Keeps extends boolean = false>(
    options?: Over<Along, Keeps> & Into<NdArray>,
  ): <Holes extends Hole[]>(text: readonly string[], ...holes: Holes) => Totalled<Holes[number], Kind, Along, Keeps>;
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

/** The result of `concat`. */
export type Joined<Parts extends readonly unknown[]> = Ranked<RankOf<Parts[number]>, Moved<ElementOf<Parts[number]>>>;
/** Demands that the arrays of a list have the same rank. */
export type OfOneRank<Parts extends readonly unknown[]> = readonly {
  shape: { length: Highest<RankOf<Parts[number]>> };
}[];

export type * from "./composed-types.js";

/** The rank of what `array` makes, from its option `shape` or else from its data. */
export type RankOfArray<D, S> = [S] extends [never] ? RankOfData<D> : RankOfShape<S>;
