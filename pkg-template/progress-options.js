// Checks the options of the functions that take seconds, report their progress and can be stopped.

import { checkOptionNames, invalid, summary } from "./errors.js";

/**
 * @param {any} options
 * @param {string[]} [own] The names of the function's other options.
 */
export function checkProgressOptions(options, own = []) {
  if (typeof options !== "object") throw invalid(`options must be an object; received ${summary(options)}`);
  checkOptionNames(options, [...own, "onProgress", "signal"]);
  const { onProgress, signal } = options;
  if (onProgress !== undefined && typeof onProgress !== "function")
    throw invalid(`onProgress must be a function; received ${summary(onProgress)}`);
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function")
    throw invalid(`signal must be an AbortSignal; received ${summary(signal)}`);
}
