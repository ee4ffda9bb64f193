import { failure } from "./errors.js";
import { initSync } from "./generated/core.js";
import encoded from "./generated/wasm.js";

/** @type {WebAssembly.Memory | undefined} */
let memory;

/** Starts the embedded wasm on first use. It must be synchronous, as `GpuVector.from` is. */
export function loadCore() {
  if (memory) return memory;
  const text = atob(encoded);
  const module = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) module[i] = text.charCodeAt(i);
  try {
    memory = initSync({ module }).memory;
    return memory;
  } catch (cause) {
    const advice = "a Content Security Policy must have 'wasm-unsafe-eval' in script-src";
    throw failure("UNSUPPORTED", `WebAssembly could not be started (${advice}): ${cause}`, cause);
  }
}
