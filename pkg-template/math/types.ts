// How the element type and the rank of a result follow from those of the operands.

import type { ArrayOf, ClassOf, HostArray } from "../arrays/dtypes.js";
import type { BFloat16Array } from "../classes/BFloat16Array.js";
import type { Complex32, Complex32Array } from "../classes/Complex32.js";
import type { Complex64, Complex64Array } from "../classes/Complex64.js";
import type { GpuBatch } from "../classes/GpuBatch.js";
import type { GpuMatrix } from "../classes/GpuMatrix.js";
import type { GpuVector } from "../classes/GpuVector.js";
import type { HalfArray } from "../classes/HalfArray.js";
import type { QuantizedMatrix } from "../classes/QuantizedMatrix.js";

/** The class that names an element type, such as `Float64Array` itself. */
export type Dtype = ClassOf<HostArray>;
export type RealArray = Float32Array | Float64Array | BFloat16Array | HalfArray | Uint32Array;
export type ComplexArray = Complex32Array | Complex64Array;

/** A GPU array of any rank. */
export type NdArray<T extends HostArray = HostArray> = GpuVector<T> | GpuMatrix<T> | GpuBatch<T>;
/** What a function takes as an array. */
export type Operand<T extends HostArray = HostArray> = NdArray<T> | QuantizedMatrix;
/** What `${…}` may hold. */
export type Hole = Operand | number | boolean | Complex32 | Complex64;
export type Shape =
  | number
  | readonly [length: number]
  | readonly [rows: number, cols: number]
  | readonly [count: number, rows: number, cols: number];

export type RankOf<A> = A extends { shape: { length: infer Rank extends 1 | 2 | 3 } } ? Rank : never;
export type RankOfShape<S> = S extends { length: infer Rank } ? Rank : 1;
export type ElementOf<A> = A extends { dtype: infer Class extends Dtype }
  ? ArrayOf<Class>
  : A extends QuantizedMatrix
    ? Float32Array
    : A extends Complex32
      ? Complex32Array
      : never;

/** The array of this rank. A single number is a vector. */
export type Ranked<Rank, T extends HostArray> = Rank extends 3
  ? GpuBatch<T>
  : Rank extends 2
    ? GpuMatrix<T>
    : GpuVector<T>;
export type Highest<Ranks> = 3 extends Ranks ? 3 : 2 extends Ranks ? 2 : 1;
export type Lower<Rank> = Rank extends 3 ? 2 : 1;

/** Keeps a type parameter from being inferred here. Unlike `NoInfer`, it leaves no trace in the result. */
export type Settled<T> = [T][T extends unknown ? 0 : never];

type Includes<Union, Wanted> = [Extract<Union, Wanted>] extends [never] ? false : true;

/** The type that arithmetic on all of these is in. */
export type Widened<T> =
  Includes<T, Float64Array | Complex64Array | Uint32Array> extends true
    ? Includes<T, ComplexArray> extends true
      ? Complex64Array
      : Float64Array
    : Includes<T, ComplexArray> extends true
      ? Complex32Array
      : Float32Array;
/** The same where elements are only moved, so that integers stay integers. */
export type Moved<T> = [T] extends [Uint32Array] ? Uint32Array : Widened<T>;
export type RealPart<T> = T extends Float64Array | Complex64Array ? Float64Array : Float32Array;

export type Axis<Rank> = Rank extends 3 ? 0 | 1 | 2 | -1 | -2 | -3 : Rank extends 2 ? 0 | 1 | -1 | -2 : 0 | -1;

/** `out` takes the result in place of a new array. */
export type Into<Result> = { out?: NoInfer<Result> };

export type Reduced<A, Along, Keeps, T extends HostArray> = Ranked<
  Keeps extends true ? RankOf<A> : Along extends number ? Lower<RankOf<A>> : 1,
  T
>;

/** The element type of each kind of reduction. */
type Summaries<T> = {
  sum: Widened<T>;
  size: RealPart<Widened<T>>;
  element: Moved<T>;
  position: Uint32Array;
};

export type Reduction<Kind extends keyof Summaries<never>, Takes extends HostArray = HostArray, More = unknown> = <
  A extends Operand<Takes>,
  Along extends Axis<RankOf<A>> | undefined = undefined,
  Keeps extends boolean = false,
>(
  x: A,
  options?: { axis?: Along; keepDims?: Keeps } & More & Into<Reduced<A, Along, Keeps, Summaries<ElementOf<A>>[Kind]>>,
) => Reduced<A, Along, Keeps, Summaries<ElementOf<A>>[Kind]>;

export type Sorting<Kind extends keyof Summaries<never>> = <A extends Operand<RealArray>>(
  x: A,
  options?: { axis?: Axis<RankOf<A>> } & Into<Ranked<RankOf<A>, Summaries<ElementOf<A>>[Kind]>>,
) => Ranked<RankOf<A>, Summaries<ElementOf<A>>[Kind]>;

export type Product<A, B> = Ranked<
  1 extends RankOf<A | B> ? Lower<Highest<RankOf<A | B>>> : Highest<RankOf<A | B>>,
  Widened<ElementOf<A | B>>
>;

/** The indices' axes take the place of the one that they index. */
export type Taken<A, Indices, Along, Rank = Indices extends NdArray ? RankOf<Indices> : RankOfData<Indices>> = Ranked<
  Along extends number ? (RankOf<A> extends 1 ? Rank : Rank extends 1 ? RankOf<A> : 3) : Rank,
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
export type Maker<Rank, Arguments extends unknown[]> = <Class extends Dtype = never, Out = never>(
  ...args: [...Arguments, options?: Making<Rank, Class, Out>]
) => Made<Rank, Settled<Class>, Settled<Out>>;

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
  V extends number ? Float32Array : V extends Complex32 ? ComplexArray : ElementOf<V>
>;

export type Drawing = Filler<
  [],
  Float32ArrayConstructor | Float64ArrayConstructor,
  { seed?: number | GpuVector<Uint32Array> }
>;

type Numbers =
  | HostArray
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | readonly (number | boolean | Complex32 | Complex64)[];
/** What `array` takes. */
export type Data = number | Numbers | readonly Numbers[] | readonly (readonly Numbers[])[];

export type RankOfData<D> = D extends readonly (infer Row)[]
  ? [Row] extends [never]
    ? 1
    : Row extends readonly Numbers[]
      ? Row extends readonly never[]
        ? 2
        : 3
      : Row extends Numbers
        ? 2
        : 1
  : 1;

/** Plain numbers become f32. `Complex32` and `Complex64` look alike to the type checker, so lists of them may be either. */
export type ElementOfData<D> = D extends HostArray
  ? ArrayOf<ClassOf<D>>
  : D extends Int32Array
    ? Float64Array
    : D extends readonly never[]
      ? Float32Array
      : D extends readonly (infer Row)[]
        ? ElementOfData<Row>
        : D extends Complex32
          ? ComplexArray
          : Float32Array;

/** The text decides whether an expression on complex numbers is real, and the type checker cannot read it. */
type Evaluated<Holes, Wide = Widened<ElementOf<Holes>>> = Wide extends ComplexArray ? Wide | RealPart<Wide> : Wide;

export interface Expr {
  <Holes extends Hole[], T extends Evaluated<Holes[number]> = Evaluated<Holes[number]>>(
    text: readonly string[],
    ...holes: Holes
  ): Ranked<Highest<RankOf<Holes[number]>>, T>;
  /** Stores the result in an existing array, converted to its type. That array may be an operand too. */
  into<Out extends NdArray>(out: Out): (text: readonly string[], ...holes: (Hole & Fitting<RankOf<Out>>)[]) => Out;
}

/** What broadcasts to an array of this rank. */
type Fitting<Rank> = number | boolean | Complex32 | { shape: { length: Rank | Lower<Rank> | 1 } };

export type Accumulated<A, Along> = Ranked<Along extends number ? RankOf<A> : 1, Widened<ElementOf<A>>>;
export type Joined<Parts extends readonly unknown[]> = Ranked<RankOf<Parts[number]>, Moved<ElementOf<Parts[number]>>>;
export type OfOneRank<Parts extends readonly unknown[]> = readonly {
  shape: { length: Highest<RankOf<Parts[number]>> };
}[];

export type RankOfArray<D, S> = [S] extends [never] ? RankOfData<D> : RankOfShape<S>;
