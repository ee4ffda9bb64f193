// The types of `fft`, `signal`, pictures and own kernels.

import type { ArrayOf, HostArray } from "../arrays/dtypes.js";
import type { Complex32Array } from "../classes/Complex32.js";
import type { GpuBatch } from "../classes/GpuBatch.js";
import type { GpuVector } from "../classes/GpuVector.js";
import type * as T from "./types.js";

/** The option `norm`. */
type Norm = {
  /** Which direction is divided by the length: `"backward"`, the default; `"forward"`; or `"ortho"`, both by its root. */
  norm?: "backward" | "ortho" | "forward";
};
/** The options of a transform along one axis. */
type OneAxis<A> = {
  /** The length that the axis is first cut to, or padded to with zeros: up to 2²⁸. By default it stays as it is. */
  n?: number;
  /** The axis to transform, by default the last. */
  axis?: T.Axis<T.RankOf<A>>;
};
/** Those of one along several. */
type SeveralAxes<A> = {
  /** The sizes that the axes are first cut to, or padded to with zeros. By default they stay as they are. */
  shape?: T.Shape;
  /** The axes to transform: by default all, or as many of the last as `shape` has sizes. */
  axes?: T.Axes<T.RankOf<A>>;
};

/** The complex type of the same precision. */
type Spectrum<A> = T.Widened<T.ElementOf<A> | Complex32Array>;
/** The result of a Fourier transform: of the same rank, and complex unless it goes to a real signal. */
type Transformed<Kind, A> = T.Ranked<T.RankOf<A>, Kind extends "to real" ? T.RealPart<Spectrum<A>> : Spectrum<A>>;
/** An array of the same rank, in the floats that it is computed in. */
type Computed<A, Others = never> = T.Ranked<T.RankOf<A>, T.Widened<T.ElementOf<A | Others>>>;

export type Fourier<Kind extends "complex" | "from real" | "to real", Axes extends "one" | "several"> = <
  A extends T.Operand<Kind extends "from real" ? T.RealArray : HostArray>,
>(
  x: A,
  options?: (Axes extends "one" ? OneAxis<A> : SeveralAxes<A>) & Norm & T.Into<Transformed<Kind, A>>,
) => Transformed<Kind, A>;

export type Cosine = <A extends T.Operand>(
  x: A,
  options?: {
    /** Which of the four kinds, as SciPy numbers them. By default 2. */
    type?: 1 | 2 | 3 | 4;
  } & OneAxis<A> &
    Norm &
    T.Into<Computed<A>>,
) => Computed<A>;

export type Shift = T.Rearranging<[], { axes?: number | readonly number[] }>;

/** A function that makes a vector, and has more options than `dtype`, `device` and `out`. */
type VectorMaker<Arguments extends unknown[], Options, Default extends HostArray> = <
  Class extends T.Dtype = never,
  Out = never,
>(
  ...args: [...Arguments, options?: Options & T.Making<1, Class, Out>]
) => T.Made<1, T.Settled<Class>, T.Settled<Out>, Default>;

export type Frequencies = VectorMaker<
  [n: number],
  {
    /** The time between samples, by default 1. */
    d?: number;
  },
  Float64Array
>;
export type Window<More extends unknown[] = []> = VectorMaker<
  [n: number, ...More],
  {
    /** Whether it is symmetric, as a filter should be. By default true; for a spectrum, make it false. */
    sym?: boolean;
  },
  Float32Array
>;

/** The result of a convolution: of the rank of the signal, in the wider type. */
type Convolved<A, H> = T.Ranked<T.RankOf<A>, T.Summed<T.ElementOf<A | H>>>;

export type Convolving = <A extends T.Operand, H extends T.Operand>(
  x: A,
  h: H,
  options?: {
    /**
     * `"full"`, the default, has every place where the two overlap. `"same"` has the middle of that, in the size of x, and
     * `"valid"` only where they overlap wholly.
     */
    mode?: "full" | "same" | "valid";
    /**
     * The axes of x that those of h lie along, by default the last. For a picture say `[0, 1]`, and for a sound with its
     * channels last, `0`.
     */
    axes?: T.Axes<T.RankOf<A>>;
    /**
     * `"auto"`, the default, takes a direct sum unless that has hundreds of terms for each result, and millions in all. The
     * error of `"fft"` is small only beside the largest results, so ask for `"direct"` if tiny ones among them matter.
     */
    method?: "auto" | "direct" | "fft";
  } & T.Into<Convolved<A, H>>,
) => Convolved<A, H>;

/** The options that `stft` and `istft` share. */
type Segments = {
  /** The samples in a second, by default 1. */
  fs?: number;
  /** The name of a window in `signal` that takes no parameter, by default `"hann"`; or a list or a vector of weights. */
  window?: "hann" | "hamming" | "blackman" | "blackmanHarris" | "bartlett" | "boxcar" | T.Numeric;
  nperseg?: number;
  /** The samples that a segment shares with the next, by default half. */
  noverlap?: number;
  /** The length that a segment is padded to, by default its own. */
  nfft?: number;
  /**
   * What continues the signal for half a segment at each end: `"zeros"`, the default; `"even"`, `"odd"` or `"constant"`; or
   * `null` for nothing.
   */
  boundary?: "zeros" | "even" | "odd" | "constant" | null;
  /** `"spectrum"`, the default; or `"psd"`, for a density. */
  scaling?: "spectrum" | "psd";
};

export type Stft = <A extends T.Operand>(
  x: A,
  options?: Segments & { padded?: boolean; returnOnesided?: boolean; axis?: T.Axis<T.RankOf<A>> },
) => { f: GpuVector<Float64Array>; t: GpuVector<Float64Array>; Zxx: T.Ranked<T.Higher<T.RankOf<A>>, Spectrum<A>> };

/** The signal that `istft` gives. */
type Restored<A, IsReal> = T.Ranked<T.Lower<T.RankOf<A>>, IsReal extends false ? Spectrum<A> : T.RealPart<Spectrum<A>>>;

export type Istft = <A extends T.Operand, IsReal extends boolean = true>(
  Zxx: A,
  options?: Segments & { inputOnesided?: IsReal; freqAxis?: number; length?: number } & T.Into<Restored<A, IsReal>>,
) => Restored<A, IsReal>;

// These describe the browser's classes by their members, so that they compile without the types of the DOM.

/** A canvas, an image, a bitmap, a video, a video frame or `ImageData`. */
export type PictureSource = { width: number; height: number } | { displayWidth: number; displayHeight: number };
/** A canvas, or an `OffscreenCanvas`. */
export type Canvas = { width: number; height: number; getContext(kind: "2d"): unknown };
/** `ImageData`; or where there is no such class, an object with its members. */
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
/** An object with an array for each of a kernel's outputs. */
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
