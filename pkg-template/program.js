// Records calls into a program that can be run again at little cost.

import { Region } from "./arrays/region.js";
import { contextOf, ownDevice } from "./contexts.js";
import { during, failure, invalid, raisedBy, summary } from "./errors.js";
import { Recorded } from "./generated/core.js";
import { markOriginal, original } from "./proxies.js";
import { isPromise } from "./realms.js";
import { noteOperands, perform, refuseIfRecording, whileRecording } from "./recording.js";

/** Calls that `record` has checked and compiled. */
export class Program {
  static name = "Program";

  #device;
  /** @type {any} */
  #plan;
  /** @type {Set<Region>} */
  #operands;
  /** The value of `Region.destructions` when the operands were last checked. */
  #checkedAt = -1;

  /**
   * Internal: programs come from `record`.
   * @param {GPUDevice} device
   * @param {object} plan
   * @param {Set<any>} [operands]
   */
  constructor(device, plan, operands = new Set()) {
    if (!(plan instanceof Recorded)) throw invalid("make a program with record(), not with new");
    this.#device = device;
    this.#plan = plan;
    this.#operands = operands;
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
    return perform("run", program.#device, () => program.#start());
  }

  /** Frees the program and lets go of its operands. Runs that were already asked for still happen. */
  destroy() {
    const program = original(this);
    program.#plan?.free();
    program.#plan = undefined;
    program.#operands.clear();
  }

  [Symbol.dispose]() {
    this.destroy();
  }
}

const NOT_SYNCHRONOUS = "record: the callback must not be async or await a call, since later calls would be left out";

/**
 * Checks and compiles the calls that `calls` makes, without running them. They take GPU operands
 * and are not awaited. JavaScript numbers are frozen in; what must change lives in a `GpuVector`.
 * @param {GPUDevice} device
 * @param {() => unknown} calls
 * @returns {Promise<Program>}
 */
export function record(device, calls) {
  /** @type {unknown[]} */
  const failures = [];
  /** @type {(outcome: Promise<object>) => void} */
  let settle = () => {};
  const outcome = new Promise((resolve) => {
    settle = resolve;
  });
  outcome.catch(() => {});
  // Every recorded call returns this. Awaiting one would leave the later calls out of the program, so that must be
  // caught. `await` reads a real promise's state directly, but it calls the `then` of any other object, and
  // so this look-alike notices it, even inside a helper that the callback calls.
  const result = Object.setPrototypeOf(
    {
      // biome-ignore lint/suspicious/noThenProperty: it stands for a promise
      then(/** @type {any} */ onValue, /** @type {any} */ onError) {
        if (onValue) failures.push(invalid(NOT_SYNCHRONOUS));
        return outcome.then(onValue, onError);
      },
    },
    Promise.prototype,
  );
  const program = compile({ device: ownDevice(device), failures, operands: new Set(), result }, calls);
  settle(program.then(() => ({})));
  return program.then();
}

/**
 * @param {import("./recording.js").Recording} recording
 * @param {() => unknown} calls
 */
async function compile(recording, calls) {
  const { device, failures, operands, result } = recording;
  refuseIfRecording("record");
  if (typeof calls !== "function")
    throw invalid(`record: expected a function that makes calls; received ${summary(calls)}`);
  if (Reflect.get(calls, Symbol.toStringTag)) throw invalid(NOT_SYNCHRONOUS);
  during("record", () => contextOf(device).startRecording());
  try {
    const returned = whileRecording(recording, calls);
    if (returned !== result && isPromise(returned)) {
      returned.catch(() => {});
      failures.push(invalid(NOT_SYNCHRONOUS));
    }
  } catch (error) {
    failures.push(error);
  }
  const compiling = contextOf(device).stopRecording();
  const program = await compiling.then(
    (/** @type {object} */ plan) => new Program(device, plan, operands),
    (/** @type {unknown} */ error) => void failures.push(raisedBy("record", error)),
  );
  if (program && failures.length === 0) return program;
  program?.destroy();
  throw failures[0];
}
