// The types of gradients, which follow from those of the parameters.

import type { HostArray } from "../arrays/dtypes.js";
import type { GpuArray } from "../classes/GpuArray.js";
import type { NdArray, Ranked, RankOf, Widened } from "../math/types.js";

export type Floats = NdArray;

/** The same nest and shapes. That of f16 or bf16 is f32. */
export type Gradient<Params> =
  Params extends NdArray<infer T extends HostArray>
    ? Ranked<RankOf<Params>, Widened<T>>
    : { [Key in keyof Params]: Gradient<Params[Key]> };

type Block<Result, Params> =
  Params extends NdArray<infer T extends HostArray>
    ? RankOf<Result | Params> extends 1
      ? Ranked<2, Widened<T>>
      : GpuArray<Widened<T>>
    : { [Key in keyof Params]: Block<Result, Params[Key]> };

/** A nest like the result, each of whose arrays has become a nest like the parameters. */
export type Jacobian<Result, Params> = Result extends NdArray
  ? Block<Result, Params>
  : { [Key in keyof Result]: Jacobian<Result[Key], Params> };

/** A number; or an array of one, for what changes between the runs of a program. */
export type Setting = number | NdArray;

export type OptimiserOptions = {
  /** The learning rate, by default 0.001. */
  lr?: Setting;
  /** A number, or a function that gives it for each array of the parameters. By default 0. */
  weightDecay?: number | ((param: NdArray) => number);
  /** If the norm of the whole gradient is over this, it is scaled down to this. */
  maxNorm?: number;
};

/** What an optimiser remembers. It is a nest of arrays, so `iterate` and `save` take it. */
export type OptimiserState = Record<string, GpuArray<HostArray>>;

export type Training<Params> = { params: Params; state: OptimiserState };

export interface Optimiser {
  init(params: unknown): OptimiserState;
  /** One step. It gives new arrays, or with `out` writes into those, which may be the same that it is given. */
  update<Params>(
    params: Params,
    grad: NoInfer<Gradient<Params> | Params>,
    state: OptimiserState,
    options?: { out?: Training<NoInfer<Params>> },
  ): Training<Params>;
}

export type MinimizeOptions = {
  /** The most steps, by default 1,000. */
  max?: number;
  /** How near a minimum each parameter must be, as a share of its size. By default 1e-6 in f64, and 1e-3 in f32. */
  tolerance?: number;
  signal?: AbortSignal;
  onProgress?: (progress: { steps: number; value: number }) => void;
};

export type Minimum<Params> = { params: Params; value: number; steps: number; converged: boolean };
