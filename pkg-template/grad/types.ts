// The types of gradients, which follow from those of the parameters.

import type { HostArray } from "../arrays/dtypes.js";
import type { GpuArray } from "../classes/GpuArray.js";
import type { NdArray, Ranked, RankOf, Widened } from "../math/types.js";

/** An array of floats, which can have a gradient. */
export type Floats = NdArray;

/** The gradient of some parameters: the same nest, shapes and types, with f32 for f16 and bf16. */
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

/** The options that the optimisers share. */
export type OptimiserOptions = {
  /** The learning rate, by default 0.001. To change it between the runs of a program, make it an array of one element. */
  lr?: Setting;
  /** How strongly the parameters are pulled to 0: a number, or a function that gives one for each array. By default 0. */
  weightDecay?: number | ((param: NdArray) => number);
  /** Scales the whole gradient down to this norm, if it is longer. By default there is no limit. */
  maxNorm?: number;
};

/** What an `Optimiser` remembers between its steps. It is a nest of arrays, so `iterate` and `save` take it. */
export type OptimiserState = Record<string, GpuArray<HostArray>>;

/** Parameters, with their optimiser's state. */
export type Training<Params> = { params: Params; state: OptimiserState };

/** What `adam` and `sgd` make: a way to move parameters down their gradient, a step at a time. */
export interface Optimiser {
  /**
   * Makes what an optimiser remembers between its steps.
   * @param params An array of floats, or any nest of lists and objects of them.
   * @returns An `OptimiserState` of zeros.
   * @python none
   * @example
   * const state = sgd({ momentum: 0.9 }).init({ weights: ones([2, 3]) });
   * console.log(Object.values(state)[0].shape); // → [2, 3]
   */
  init(params: unknown): OptimiserState;
  /**
   * Takes one step of an optimiser.
   *
   * A gradient that overflows makes the parameters NaN, where it might have stalled them unnoticed.
   * @param params An array of floats, or any nest of lists and objects of them.
   * @param grad Their gradient, in the same nest and shapes.
   * @param state What `Optimiser.init` or the last step gave.
   * @option out The `{ params, state }` to write into, which may be those that it is given. A recorded step needs this.
   *   By default it makes new arrays.
   * @returns The next `{ params, state }`.
   * @throws `INVALID_ARGUMENT` if `grad` or `state` does not match the parameters.
   * @python torch.optim.Optimizer.step
   * @example
   * const [optimiser, params] = [sgd({ lr: 0.5 }), array([1, 2])];
   * const state = optimiser.init(params);
   * optimiser.update(params, array([1, 1]), state, { out: { params, state } });
   * console.log(await params.toArray()); // → [0.5, 1.5]
   */
  update<Params>(
    params: Params,
    grad: NoInfer<Gradient<Params> | Params>,
    state: OptimiserState,
    options?: { out?: Training<NoInfer<Params>> },
  ): Training<Params>;
}

/** The options of `minimize`. */
export type MinimizeOptions = {
  /** The most steps, by default 1,000. */
  max?: number;
  /**
   * How near a minimum each parameter must be, as a share of its size. By default 1e-6 in f64, and 1e-3 in f32. One that goes
   * to 0 counts as keeping a hundredth of its largest size.
   */
  tolerance?: number;
  /** An `AbortSignal`, which stops it. By default there is none. */
  signal?: AbortSignal;
  /** Gets `{ steps, value }` after each step. By default there is none. */
  onProgress?: (progress: { steps: number; value: number }) => void;
};

/** What `minimize` has found. */
export type Minimum<Params> = { params: Params; value: number; steps: number; converged: boolean };
