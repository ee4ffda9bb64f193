import { failure } from "./errors.js";

/**
 * Dawn shuts down when this is collected.
 * @type {Promise<GPU> | undefined}
 */
let dawn;

/** @type {GPU | undefined} */
let loadedDawn;

export const hasPackedDot = () =>
  (globalThis.navigator?.gpu ?? loadedDawn)?.wgslLanguageFeatures?.has("packed_4x8_integer_dot_product") ?? false;

/** @param {boolean} dumpShaders */
async function loadDawn(dumpShaders) {
  // A variable, so that no bundler follows it into native binaries.
  const name = "webgpu";
  try {
    const { create, globals } = await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
    Object.assign(globalThis, globals);
    loadedDawn = create(dumpShaders ? ["enable-dawn-features=dump_shaders,disable_symbol_renaming"] : []);
    return /** @type {GPU} */ (loadedDawn);
  } catch (cause) {
    dawn = undefined;
    throw failure(
      "UNSUPPORTED",
      `WebGPU not supported: Node needs the package webgpu. Run \`npm install webgpu\`. (${cause})`,
      cause,
    );
  }
}

/**
 * The host's WebGPU.
 * @param {boolean} dumpShaders
 * @returns {Promise<GPU>}
 */
export async function findGpu(dumpShaders) {
  if (globalThis.navigator?.gpu) {
    if (dumpShaders) console.warn("ferroblas: dumpShaders has an effect only in Node");
    return navigator.gpu;
  }
  if (!Reflect.get(globalThis, "process")?.versions?.node) {
    throw failure("UNSUPPORTED", "WebGPU not supported: this needs a browser that has it, on https or localhost");
  }
  dawn ??= loadDawn(dumpShaders);
  return dawn;
}
