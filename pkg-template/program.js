// Records calls into a program that can be run again at little cost, or only compiles them.

import { Region } from "./arrays/region.js";
import { collect } from "./collect.js";
import { contextOf, ownDevice } from "./contexts.js";
import { failure, invalid } from "./errors.js";
import { markOriginal, original } from "./proxies.js";
import { isGated, noteOperands, perform } from "./recording.js";
import { watcher } from "./watching.js";

/** Calls that `record` has checked and compiled, ready to run again and again. */
export class Program {
  static name = "Program";

  #device;
  /** @type {any} */
  #plan;
  /** @type {Set<Region>} */
  #operands;
  /**
   * The arrays that `ferroblas/math` made while it was recorded.
   * @type {Set<Region>}
   */
  #arrays;
  /** The ids of the buffers that it writes. */
  #outputs;
  /** The value of `Region.destructions` when the operands were last checked. */
  #checkedAt = -1;

  /**
   * @internal Programs come from `record`.
   * @param {GPUDevice} device
   * @param {any} plan
   * @param {Set<any>} [operands]
   * @param {Set<any>} [arrays]
   */
  constructor(device, plan, operands = new Set(), arrays = new Set()) {
    if (typeof plan?.outputs !== "function") throw invalid("make a program with record(), not with new");
    this.#device = device;
    this.#plan = plan;
    this.#outputs = plan.outputs();
    this.#operands = operands;
    this.#arrays = arrays;
    markOriginal(this);
  }

  /**
   * wasm cannot do this check: destroying a view or a wrapped array leaves its buffer alive, and that is all wasm
   * sees.
   */
  #checkOperands() {
    if (this.#checkedAt === Region.destructions) return;
    for (const operand of this.#operands) {
      if (operand.bufferId === 0) throw failure("DESTROYED", `an operand has been destroyed: ${operand.label}`);
    }
    this.#checkedAt = Region.destructions;
  }

  #start() {
    if (!this.#plan) throw failure("DESTROYED", "the program has been destroyed");
    if (isGated())
      throw invalid("a program cannot be run in a step of iterate that has until, which could not stop it");
    const context = contextOf(this.#device);
    this.#checkOperands();
    noteOperands(this.#operands);
    return context.run(this.#plan);
  }

  /**
   * Runs a program's calls on what their arrays hold now, after every call made so far.
   * @returns {Promise<{ gpuTimeMs?: number }>} A promise of an empty object, which has `gpuTimeMs` if `init` was given
   *   `benchmark`.
   * @throws `DESTROYED` if the program has been destroyed, or one of its arrays, even a view.
   * @python torch.cuda.CUDAGraph.replay
   * @example
   * const x = array([1]);
   * const double = await record(device, () => expr.into(x)`2 * ${x}`);
   * for (let i = 0; i < 10; i++) double.run();
   * console.log(await x.item()); // → 1024
   */
  run() {
    const program = original(this);
    watcher?.call("run", [...program.#operands], program.#outputs);
    return perform(
      "run",
      program.#device,
      () => program.#start(),
      () => program.#outputs,
    );
  }

  /**
   * Frees a program and the arrays that were made in it, as `using` does too.
   *
   * Runs that were already asked for still happen.
   * @returns Nothing.
   * @python none
   * @example
   * const program = await record(device, () => ones(3));
   * program.destroy();
   * console.log(await program.run().catch((error) => error.code)); // → DESTROYED
   */
  destroy() {
    const program = original(this);
    program.#plan?.free();
    program.#plan = undefined;
    program.#operands.clear();
    for (const region of program.#arrays) if (!region.isKept) region.destroy();
    program.#arrays.clear();
  }

  [Symbol.dispose]() {
    this.destroy();
  }
}

/**
 * Notes some calls as a program, which runs them again at little cost in JavaScript.
 *
 * JavaScript's numbers are fixed in it, so what must change between runs lives in an array. Arrays that
 * `ferroblas/math` makes meanwhile belong to the program: each run refills them, and they cannot be read before the
 * first.
 * @param {GPUDevice} device What `init` resolved to.
 * @param {() => unknown} calls A function that makes the calls, without awaiting them. They do not run yet. It may run
 *   another program.
 * @returns {Promise<Program>} A promise of a `Program`.
 * @throws `INVALID_ARGUMENT` if the function is async, or a call needs the host: typed arrays as operands, a returned
 *   number, a read, a write or `flush`.
 * @python jax.jit, torch.cuda.graph
 * @job compile, replay, capture
 * @see iterate
 * @example
 * const x = array([3, 4]);
 * const halve = await record(device, () => expr.into(x)`${x} / 2`);
 * await halve.run();
 * console.log(await x.toArray()); // → [1.5, 2]
 */
export function record(device, calls) {
  const own = ownDevice(device);
  return collect("record", own, calls).then(({ plan, operands, arrays }) => new Program(own, plan, operands, arrays));
}

/**
 * Compiles the shaders of some calls ahead of time, and runs nothing.
 * @param {GPUDevice} device What `init` resolved to.
 * @param {() => unknown} calls A function that makes the calls, with the sizes, layouts and options of the real ones.
 *   Unlike for `record`, they may take typed arrays.
 * @returns {Promise<void>} A promise that resolves once the shaders are ready.
 * @throws `INVALID_ARGUMENT` if the function is async, or reads, writes or calls `flush`.
 * @python none
 * @job warm up, slow first call
 * @example
 * const x = ones(3);
 * await prepare(device, () => expr.into(x)`${x} + 1`);
 * console.log(await x.toArray()); // → [1, 1, 1]
 */
export const prepare = (device, calls) =>
  collect("prepare", ownDevice(device), calls).then(({ plan, arrays }) => {
    plan.free();
    for (const region of arrays) region.destroy();
  });
