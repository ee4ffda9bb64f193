// The types of the layers. A result is f32, or f64 if an operand is.

import type { GpuVector } from "../classes/GpuVector.js";
import type { ElementOf, Into, NdArray, Numeric, Operand, Ranked, RankOf, RealArray, Widened } from "../math/types.js";

type Real = NdArray<RealArray>;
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

type Seed = { seed?: number | GpuVector<Uint32Array> };

export type Dropout = <A extends NdArray>(
  x: A,
  ...rest: [p?: number] | [...number[], { training?: boolean } & Seed & Into<Alike<A>>]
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
  options?: { isCausal?: boolean; scale?: number; mask?: Real; bias?: Real; dropoutP?: number } & Seed & Into<Alike<A>>,
) => Alike<A>;

export type CrossEntropy = <A extends Real, Reduction extends "mean" | "sum" | "none" = "mean">(
  logits: A,
  labels: Numeric,
  options?: { reduction?: Reduction; ignoreIndex?: number; labelSmoothing?: number; weight?: Real; out?: NdArray },
) => Ranked<Reduction extends "none" ? number : 1, Widened<ElementOf<A>>>;

/** One number for all axes, or one for each. */
export type EachAxis = number | readonly number[];

export type Convolution<Options = { padding?: EachAxis | "valid" | "same" }> = <A extends NdArray, W extends Operand>(
  x: A,
  weight: W,
  ...rest:
    | [bias?: NdArray | null]
    | [
        ...(NdArray | null | undefined)[],
        { stride?: EachAxis; dilation?: EachAxis; groups?: number } & Options & Into<Alike<A, W>>,
      ]
) => Alike<A, W>;

export type Pool<Options> = <A extends Real>(
  x: A,
  kernelSize: EachAxis,
  options?: { stride?: EachAxis; padding?: EachAxis; ceilMode?: boolean } & Options & Into<Alike<A>>,
) => Alike<A>;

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
