// Takes the wasm from the application, for the slim entry.

import { failure, startFailure } from "./errors.js";
import start from "./generated/core.js";

/**
 * Where `loadWasm` finds the file.
 * @typedef {string | URL | Response | BufferSource | WebAssembly.Module} WasmSource
 */

let started = false;

/**
 * Starts the library's WebAssembly from a file that you serve, for the entry `ferroblas/slim`.
 *
 * Await it before anything else of that entry.
 * @param {WasmSource | Promise<Exclude<WasmSource, string | URL>>} source The file `ferroblas/ferroblas.wasm` of this
 *   same version: its URL, a `Response`, its bytes or a `WebAssembly.Module`.
 * @returns A promise that resolves once it has started.
 * @throws `UNSUPPORTED` if it cannot be started.
 * @python none
 * @example
 * import { drotg, loadWasm } from "ferroblas/slim";
 * import address from "ferroblas/ferroblas.wasm?url"; // as Vite names it
 *
 * await loadWasm(address);
 * console.log(drotg(3, 4).a); // → 5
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
