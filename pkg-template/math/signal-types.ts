// The types of `fft`, `signal`, pictures and own kernels.

import type { ArrayOf, HostArray } from "../arrays/dtypes.js";
import type { Complex32Array } from "../classes/Complex32.js";
import type { GpuBatch } from "../classes/GpuBatch.js";
import type { GpuVector } from "../classes/GpuVector.js";
import type * as T from "./types.js";

/** Which direction is divided by the length. With "ortho", both are by its root. */
type Norm = { norm?: "backward" | "ortho" | "forward" };
type OneAxis<A> = { n?: number; axis?: T.Axis<T.RankOf<A>> };
type SeveralAxes<A> = { shape?: T.Shape; axes?: T.Axes<T.RankOf<A>> };

type Spectrum<A> = T.Widened<T.ElementOf<A> | Complex32Array>;
type Transformed<Kind, A> = T.Ranked<T.RankOf<A>, Kind extends "to real" ? T.RealPart<Spectrum<A>> : Spectrum<A>>;
type Computed<A, Others = never> = T.Ranked<T.RankOf<A>, T.Widened<T.ElementOf<A | Others>>>;

export type Fourier<Kind extends "complex" | "from real" | "to real", Axes extends "one" | "several"> = <
  A extends T.Operand<Kind extends "from real" ? T.RealArray : HostArray>,
>(
  x: A,
  options?: (Axes extends "one" ? OneAxis<A> : SeveralAxes<A>) & Norm & T.Into<Transformed<Kind, A>>,
) => Transformed<Kind, A>;

export type Cosine = <A extends T.Operand>(
  x: A,
  options?: { type?: 1 | 2 | 3 | 4 } & OneAxis<A> & Norm & T.Into<Computed<A>>,
) => Computed<A>;

export type Shift = T.Rearranging<[], { axes?: number | readonly number[] }>;

/** A function that makes a vector, and has more options than `dtype`, `device` and `out`. */
type VectorMaker<Arguments extends unknown[], Options, Default extends HostArray> = <
  Class extends T.Dtype = never,
  Out = never,
>(
  ...args: [...Arguments, options?: Options & T.Making<1, Class, Out>]
) => T.Made<1, T.Settled<Class>, T.Settled<Out>, Default>;

export type Frequencies = VectorMaker<[n: number], { d?: number }, Float64Array>;
export type Window<More extends unknown[] = []> = VectorMaker<[n: number, ...More], { sym?: boolean }, Float32Array>;

type Convolved<A, H> = T.Ranked<T.RankOf<A>, T.Summed<T.ElementOf<A | H>>>;

export type Convolving = <A extends T.Operand, H extends T.Operand>(
  x: A,
  h: H,
  options?: {
    mode?: "full" | "same" | "valid";
    axes?: T.Axes<T.RankOf<A>>;
    method?: "auto" | "direct" | "fft";
  } & T.Into<Convolved<A, H>>,
) => Convolved<A, H>;

type Segments = {
  /** The samples in a second. */
  fs?: number;
  window?: "hann" | "hamming" | "blackman" | "blackmanHarris" | "bartlett" | "boxcar" | T.Numeric;
  /** The samples in a segment, and how many of them the next has too: by default 256, and half. */
  nperseg?: number;
  noverlap?: number;
  /** The length that a segment is padded to. */
  nfft?: number;
  /** What the signal is continued with at both ends. */
  boundary?: "zeros" | "even" | "odd" | "constant" | null;
  scaling?: "spectrum" | "psd";
};

export type Stft = <A extends T.Operand>(
  x: A,
  options?: Segments & { padded?: boolean; returnOnesided?: boolean; axis?: T.Axis<T.RankOf<A>> },
) => { f: GpuVector<Float64Array>; t: GpuVector<Float64Array>; Zxx: T.Ranked<T.Higher<T.RankOf<A>>, Spectrum<A>> };

type Restored<A, IsReal> = T.Ranked<T.Lower<T.RankOf<A>>, IsReal extends false ? Spectrum<A> : T.RealPart<Spectrum<A>>>;

export type Istft = <A extends T.Operand, IsReal extends boolean = true>(
  Zxx: A,
  options?: Segments & { inputOnesided?: IsReal; freqAxis?: number; length?: number } & T.Into<Restored<A, IsReal>>,
) => Restored<A, IsReal>;

// These describe the browser's classes by their members, so that they compile without the types of the DOM.

/** A canvas, an image, a bitmap, a video, a video frame or `ImageData`. */
export type PictureSource = { width: number; height: number } | { displayWidth: number; displayHeight: number };
export type Canvas = { width: number; height: number; getContext(kind: "2d"): unknown };
export type Pixels = typeof globalThis extends { ImageData: { prototype: infer Own } }
  ? Own
  : { data: Uint8ClampedArray; width: number; height: number };

export type FromImage = <Class extends T.Dtype = never, Out = never>(
  source: PictureSource,
  options?: T.Making<3, Class, Out>,
) => GpuBatch<T.ElementOf<T.Made<3, T.Settled<Class>, T.Settled<Out>>>>;

/** By default an output is f32, and has the shape of the first array among the arguments. */
export type Output = { shape?: T.Shape | ((...args: (T.NdArray & number)[]) => T.Shape); dtype?: T.Dtype };

type OutputArray<Form> = T.NdArray<Form extends { dtype: infer Class extends T.Dtype } ? ArrayOf<Class> : Float32Array>;
type ByName<Outputs> = Outputs extends readonly string[]
  ? { [Name in Outputs[number]]: T.NdArray<Float32Array> }
  : { -readonly [Name in keyof Outputs]: OutputArray<Outputs[Name]> };
/** The one array, if there is only one. */
type Results<All, Name extends keyof All = keyof All> = Name extends unknown
  ? [keyof All] extends [Name]
    ? All[Name]
    : All
  : never;

export type Kernel = <
  const Inputs extends readonly string[],
  const Outputs extends readonly string[] | Record<string, Output>,
>(definition: {
  inputs: Inputs;
  outputs: Outputs;
  code: string;
}) => (
  ...args: [...{ [At in keyof Inputs]: T.Operand | number }, options?: { device?: GPUDevice; out?: T.NdArray }]
) => Results<ByName<Outputs>>;
