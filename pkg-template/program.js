// Records calls into a program that can be run again at little cost, or only compiles them.

import { Region } from "./arrays/region.js";
import { collect } from "./collect.js";
import { contextOf, ownDevice } from "./contexts.js";
import { failure, invalid } from "./errors.js";
import { markOriginal, original } from "./proxies.js";
import { isGated, noteOperands, perform } from "./recording.js";
import { watcher } from "./watching.js";

/** Calls that `record` has checked and compiled. */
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
   * Internal: programs come from `record`.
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
   * Runs the calls on their operands' current contents, after every call made so far.
   * @returns {Promise<{ gpuTimeMs?: number }>}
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

  /** Frees the program and its own arrays, and lets go of its operands. Runs that were already asked for still happen. */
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
 * Checks and compiles the calls that `calls` makes, without running them. They take GPU operands
 * and are not awaited. JavaScript numbers are frozen in; what must change lives in a `GpuVector`.
 * @param {GPUDevice} device
 * @param {() => unknown} calls
 * @returns {Promise<Program>}
 */
export function record(device, calls) {
  const own = ownDevice(device);
  return collect("record", own, calls).then(({ plan, operands, arrays }) => new Program(own, plan, operands, arrays));
}

/**
 * Compiles the shaders that `calls` needs, and runs nothing. The same calls later find them ready. Unlike
 * `record`, it also takes host arrays.
 * @param {GPUDevice} device
 * @param {() => unknown} calls
 * @returns {Promise<void>}
 */
export const prepare = (device, calls) =>
  collect("prepare", ownDevice(device), calls).then(({ plan, arrays }) => {
    plan.free();
    for (const region of arrays) region.destroy();
  });
