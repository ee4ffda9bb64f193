// Calls a function, and collects the calls that it makes into one compiled plan.

import { contextOf } from "./contexts.js";
import { during, invalid, raisedBy, summary } from "./errors.js";
import { isAsyncOrGenerator, isPromise } from "./realms.js";
import { refuseIfRecording, whileRecording } from "./recording.js";

/**
 * @import { Recorded } from "./generated/core.js"
 * @import { Recording } from "./recording.js"
 */

/** @param {string} name */
const notSynchronous = (name) =>
  invalid(`${name}: the callback must not be async or await a call, since later calls would be left out`);

/**
 * @param {Recording["name"]} name
 * @param {GPUDevice} device
 * @param {() => unknown} calls
 */
export function collect(name, device, calls) {
  /** @type {unknown[]} */
  const failures = [];
  /** @type {(outcome: Promise<object>) => void} */
  let settle = () => {};
  const outcome = new Promise((resolve) => {
    settle = resolve;
  });
  outcome.catch(() => {});
  // Every collected call returns this. Awaiting one would leave the later calls out of the plan, so that must be
  // caught. `await` reads a real promise's state directly, but it calls the `then` of any other object, and
  // so this look-alike notices it, even inside a helper that the callback calls.
  const result = Object.setPrototypeOf(
    {
      // biome-ignore lint/suspicious/noThenProperty: it stands for a promise
      then(/** @type {any} */ onValue, /** @type {any} */ onError) {
        if (onValue) failures.push(notSynchronous(name));
        return outcome.then(onValue, onError);
      },
    },
    Promise.prototype,
  );
  const memory = { operands: new Set(), arrays: new Set(), refilled: new Map(), spares: new Map() };
  const compiled = compile({ name, device, failures, ...memory, result }, calls);
  settle(compiled.then(() => ({})));
  return compiled;
}

/**
 * @param {Recording} recording
 * @param {() => unknown} calls
 */
async function compile(recording, calls) {
  const { name, device, failures, operands, arrays, result } = recording;
  refuseIfRecording(name);
  if (typeof calls !== "function")
    throw invalid(`${name}: expected a function that makes calls; received ${summary(calls)}`);
  if (isAsyncOrGenerator(calls)) throw notSynchronous(name);
  during(name, () => contextOf(device).startRecording(name === "prepare"));
  try {
    const returned = whileRecording(recording, calls);
    if (returned !== result && isPromise(returned)) {
      returned.catch(() => {});
      failures.push(notSynchronous(name));
    }
  } catch (error) {
    failures.push(error);
  }
  /** @type {Promise<Recorded>} */
  const compiling = contextOf(device).stopRecording();
  const plan = await compiling.catch((error) => void failures.push(raisedBy(name, error)));
  for (const operand of operands) if (operand.root.isRetired) operands.delete(operand);
  if (plan && failures.length === 0) return { plan, operands, arrays };
  plan?.free();
  for (const region of arrays) region.destroy();
  throw failures[0];
}
