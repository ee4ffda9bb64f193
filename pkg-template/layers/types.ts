// The types of the layers. A result is f32, or f64 if an operand is.

import type {
  ElementOf,
  Into,
  NdArray,
  Numeric,
  Operand,
  Ranked,
  RankOf,
  RealArray,
  Seeded,
  Widened,
} from "../math/types.js";

/** A GPU array of real numbers. */
type Real = NdArray<RealArray>;
/** An array of real numbers that may be left out. */
export type Optional = Real | null | undefined;

/** The shape of A, in the type that it and the others are computed in. */
type Alike<A, Others = never> = Ranked<RankOf<A>, Widened<ElementOf<A | Others>>>;

/** Any of the arguments at the end may be left out before the options. */
type ThenOptions<Args extends unknown[], Options> = Args | [...Args, Options];

export type Activation<Options = unknown> = <A extends Real>(x: A, options?: Options & Into<Alike<A>>) => Alike<A>;

export type Linear = <A extends NdArray, W extends Operand>(
  x: A,
  weight: W,
  ...rest: ThenOptions<[bias?: NdArray | null], Into<Alike<A, W>>> | [Into<Alike<A, W>>]
) => Alike<A, W>;

export type Norm<Args extends unknown[], Options = unknown> = <A extends Real>(
  x: A,
  ...rest: Args | [...Args[number][], Options & { eps?: number } & Into<Alike<A>>]
) => Alike<A>;

export type Dropout = <A extends NdArray>(
  x: A,
  ...rest: [p?: number] | [...number[], { training?: boolean } & Seeded & Into<Alike<A>>]
) => Alike<A>;

export type Rotary = <A extends Real>(
  x: A,
  ...rest:
    | [positions?: Numeric]
    | [...(Numeric | undefined)[], { base?: number; frequencies?: Real; interleaved?: boolean } & Into<Alike<A>>]
) => Alike<A>;

export type Attention = <A extends Real>(
  q: A,
  k: Real,
  v: Real,
  options?: { isCausal?: boolean; scale?: number; mask?: Real; bias?: Real; dropoutP?: number } & Seeded &
    Into<Alike<A>>,
) => Alike<A>;

export type CrossEntropy = <A extends Real, Reduction extends "mean" | "sum" | "none" = "mean">(
  logits: A,
  labels: Numeric,
  options?: { reduction?: Reduction; ignoreIndex?: number; labelSmoothing?: number; weight?: Real } & Into<NdArray>,
) => Ranked<Reduction extends "none" ? number : 1, Widened<ElementOf<A>>>;

/** One number for all axes, or one for each. */
export type EachAxis = number | readonly number[];

/** The options of every convolution. */
type Sliding = {
  /** The step from one place of a filter to the next: one number, or one for each axis. By default 1. */
  stride?: EachAxis;
  /** The step between a filter's elements, by default 1. */
  dilation?: EachAxis;
  /** How many sets the channels and the outputs are split into, which do not mix. By default 1. */
  groups?: number;
};

/** The option `padding` of a convolution. */
type Padded = {
  /**
   * The zeros that are added at both ends: one number, or one for each axis. By default 0, which is also called `"valid"`.
   * With `"same"`, the result has the size of x.
   */
  padding?: EachAxis | "valid" | "same";
};

export type Convolution<Options = Padded> = <A extends NdArray, W extends Operand>(
  x: A,
  weight: W,
  ...rest: [bias?: NdArray | null] | [...(NdArray | null | undefined)[], Sliding & Options & Into<Alike<A, W>>]
) => Alike<A, W>;

export type Pool<Options> = <A extends Real>(
  x: A,
  kernelSize: EachAxis,
  options?: {
    /** The step from one window to the next: one number, or one for each axis. By default `kernelSize`. */
    stride?: EachAxis;
    /** What is added at both ends, up to half of `kernelSize`. By default 0. */
    padding?: EachAxis;
    /** Also takes a last window that reaches past the end. By default false. */
    ceilMode?: boolean;
  } & Options &
    Into<Alike<A>>,
) => Alike<A>;

/** The options of `resize`. */
type Resampling = {
  mode?: "nearest" | "nearest-exact" | "bilinear" | "bicubic" | "area";
  alignCorners?: boolean;
  antialias?: boolean;
};

export type Resize = <A extends Real>(
  x: A,
  ...rest:
    | [size: EachAxis, options?: Resampling & Into<Alike<A>>]
    | [options: { scaleFactor: EachAxis } & Resampling & Into<Alike<A>>]
) => Alike<A>;
