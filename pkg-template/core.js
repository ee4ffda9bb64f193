// Starts the wasm.

import { startFailure } from "./errors.js";
import { initSync } from "./generated/core.js";
// In the slim entry, the build puts wasm-supplied.js in its place.
import { wasmBytes } from "./wasm-embedded.js";

/** @type {WebAssembly.Memory | undefined} */
let memory;

/** Starts the wasm on first use. It must be synchronous, as `GpuVector.from` is. */
export function loadCore() {
  if (memory) return memory;
  const module = wasmBytes();
  try {
    memory = initSync({ module }).memory;
    return memory;
  } catch (cause) {
    throw startFailure(cause);
  }
}
