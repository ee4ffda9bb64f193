// Takes the wasm from the application, for the slim entry.

import { failure, startFailure } from "./errors.js";
import start from "./generated/core.js";

/** @typedef {string | URL | Response | BufferSource | WebAssembly.Module} WasmSource */

let started = false;

/**
 * Starts the file `ferroblas/ferroblas.wasm` of this same version. Await it before anything else.
 * @param {WasmSource | Promise<Exclude<WasmSource, string | URL>>} source Its URL, bytes or module.
 */
export async function loadWasm(source) {
  await start({ module_or_path: source }).catch((cause) => {
    throw startFailure(cause);
  });
  started = true;
}

/**
 * Stands in for the function of wasm-embedded.js. It has no bytes to give, since the wasm must have started
 * already.
 */
export function wasmBytes() {
  if (!started) throw failure("NOT_INITIALIZED", "ferroblas/slim has no wasm of its own: await loadWasm() first");
}
