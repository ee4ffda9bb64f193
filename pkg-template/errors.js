// Makes the errors that callers see, and has the checks of arguments that several modules share.

/**
 * The `code` of one of our errors, such as `"SINGULAR"`. It stays the same from release to release.
 * @typedef {"INVALID_ARGUMENT" | "TOO_LARGE" | "DESTROYED" | "DEVICE_LOST" | "OUT_OF_MEMORY" | "SHADER"
 *   | "GPU_FAILURE" | "UNSUPPORTED" | "NOT_INITIALIZED" | "SINGULAR" | "NOT_POSITIVE_DEFINITE" | "NOT_FINITE"
 *   | "NOT_SYMMETRIC" | "NOT_TRIANGULAR" | "OUT_OF_RANGE" | "NOT_COMPUTED" | "NO_CONVERGENCE" | "NOT_DIFFERENTIABLE"
 *   | "BAD_FILE" | "DOWNLOAD_FAILED"} ErrorCode
 */

/**
 * @param {ErrorCode} code
 * @param {string} message
 * @param {unknown} [cause]
 */
export function failure(code, message, cause) {
  return Object.assign(new Error(message, cause === undefined ? {} : { cause }), { code });
}

/** @param {string} message */
export const invalid = (message) => failure("INVALID_ARGUMENT", message);

/**
 * One of our errors, made again so that it names the call, and so that its stack reaches the caller's
 * line instead of ending among wasm's frames. Any other error is returned as it is.
 * @param {string} call
 * @param {any} error
 */
export function raisedBy(call, error) {
  const { code, message, cause } = error ?? {};
  if (typeof code !== "string" || error.constructor !== Error) return error;
  const isNamed = call === "" || message.startsWith(`${call}:`) || message.startsWith(`${call} `);
  return failure(/** @type {ErrorCode} */ (code), isNamed ? message : `${call}: ${message}`, cause);
}

/** The call under way that will give its name to any error, if there is one. The calls that it is composed of then give none. */
export let currentCall = "";

/**
 * Runs the synchronous part of a call, and throws its errors as `raisedBy` makes them.
 * @template T
 * @param {string} call It may be empty, where several calls share the action.
 * @param {() => T} action
 */
export function during(call, action) {
  if (currentCall) return action();
  currentCall = call;
  try {
    return action();
  } catch (error) {
    throw raisedBy(call, error);
  } finally {
    currentCall = "";
  }
}

/** @param {unknown} cause */
export function startFailure(cause) {
  const advice = "Under a Content Security Policy it needs 'wasm-unsafe-eval' in script-src.";
  return failure("UNSUPPORTED", `WebAssembly could not be started: ${cause}. ${advice}`, cause);
}

/** @param {string} what Something that only a GPU can do, by the name that its user knows. */
export const gpuNeeded = (what) => failure("UNSUPPORTED", `${what} needs a GPU, and this device is the processor`);

/**
 * What a value is, for "received …". Our classes state their own `name`, which bundlers would change.
 * @param {unknown} value
 */
export function summary(value) {
  if (typeof value === "string") return `'${value.slice(0, 40)}'`;
  if (typeof value === "number" || value === undefined || value === null) return String(value);
  if (typeof value === "function" && /^[A-Z]/.test(value.name)) return `the class ${value.name}`;
  const name = typeof value === "object" ? value.constructor?.name || "object" : typeof value;
  const isHidden = value instanceof Object.getPrototypeOf(Uint8Array) && !ArrayBuffer.isView(value);
  return `${/^([AEIOaeio]|HTML|SVG)/.test(name) ? "an" : "a"} ${name}${isHidden ? " behind a Proxy" : ""}`;
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {number} [most]
 * @returns {asserts value is number}
 */
export function checkCount(name, value, most = Number.POSITIVE_INFINITY) {
  if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most) return;
  const range = Number.isFinite(most) ? `an integer from 0 to ${most}` : "a non-negative integer";
  throw invalid(`${name} must be ${range}; received ${summary(value)}`);
}

/** @type {(options: object, names: string[]) => void} */
export function checkOptionNames(options, names) {
  const unknown = Object.keys(options).find((key) => !names.includes(key));
  if (unknown !== undefined)
    throw invalid(`there is no option ${summary(unknown)}; it has ${names.join(", ") || "none"}`);
}

/**
 * The same for options that may be left out, or be something else by mistake.
 * @type {(options: unknown, names: string[]) => void}
 */
export function checkOptions(options, names) {
  if (typeof (options ?? {}) !== "object")
    throw invalid(`options must be an object, such as { ${names[0]}: … }; received ${summary(options)}`);
  checkOptionNames(options ?? {}, names);
}

/**
 * How a matrix is stored: row after row (`"row-major"`), or column after column (`"column-major"`).
 * @typedef {"row-major" | "column-major"} Layout
 */

/** @param {unknown} layout */
export function checkLayout(layout) {
  if (layout === "row-major" || layout === "column-major") return;
  throw invalid(`layout must be 'row-major' or 'column-major'; received ${summary(layout)}`);
}
