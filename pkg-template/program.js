import { contextOf } from "./contexts.js";
import { failure, invalid, summary } from "./errors.js";
import { Recorded } from "./generated/core.js";
import { perform, refuseIfRecording, whileRecording } from "./recording.js";

/** Calls that `record` has checked and compiled. */
export class Program {
  #device;
  /** @type {any} */
  #plan;

  /**
   * Internal: programs come from `record`.
   * @param {GPUDevice} device
   * @param {object} plan
   */
  constructor(device, plan) {
    if (!(plan instanceof Recorded)) throw invalid("make a program with record(), not with new");
    this.#device = device;
    this.#plan = plan;
  }

  /**
   * Runs the calls on their operands' current contents, after every call made so far.
   * @returns {Promise<{ gpuTimeMs?: number }>}
   */
  run() {
    return perform(this.#device, () => {
      if (!this.#plan) throw failure("DESTROYED", "run: the program has been destroyed");
      return contextOf(this.#device).run(this.#plan);
    });
  }

  /** Frees the program and lets go of its operands. Runs that were already asked for still happen. */
  destroy() {
    this.#plan?.free();
    this.#plan = undefined;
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
  // Being no plain promise, it learns when it is awaited, even deep in a helper.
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
  const program = compile({ device, failures, result }, calls);
  settle(program.then(() => ({})));
  return program.then();
}

/**
 * @param {import("./recording.js").Recording} recording
 * @param {() => unknown} calls
 */
async function compile(recording, calls) {
  const { device, failures, result } = recording;
  refuseIfRecording("record");
  if (typeof calls !== "function")
    throw invalid(`record: expected a function that makes calls; received ${summary(calls)}`);
  if (Reflect.get(calls, Symbol.toStringTag)) throw invalid(NOT_SYNCHRONOUS);
  contextOf(device).startRecording();
  try {
    const returned = whileRecording(recording, calls);
    if (returned !== result && returned instanceof Promise) {
      returned.catch(() => {});
      failures.push(invalid(NOT_SYNCHRONOUS));
    }
  } catch (error) {
    failures.push(error);
  }
  const compiling = contextOf(device).stopRecording();
  const program = await compiling.then(
    (/** @type {object} */ plan) => new Program(device, plan),
    (/** @type {unknown} */ error) => void failures.push(error),
  );
  if (program && failures.length === 0) return program;
  program?.destroy();
  throw failures[0];
}
