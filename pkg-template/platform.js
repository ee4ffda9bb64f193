// Finds the host's WebGPU, and what it can do.

import { failure } from "./errors.js";

const NOT_SUPPORTED = "WebGPU not supported in this environment";
const NO_ADAPTER = "No WebGPU adapter found";

/** Whether an error says that the host has no GPU to offer. */
export const lacksGpu = (/** @type {Error} */ { message }) =>
  [NOT_SUPPORTED, NO_ADAPTER].some((start) => message.startsWith(start));

/**
 * Node's WebGPU. It is kept here because Dawn shuts down if its `GPU` object is collected.
 * @type {Promise<GPU> | undefined}
 */
let dawn;

/** @type {GPU | undefined} */
let loadedDawn;

export const hasPackedDot = () =>
  (globalThis.navigator?.gpu ?? loadedDawn)?.wgslLanguageFeatures?.has("packed_4x8_integer_dot_product") ?? false;

/** The architectures of each vendor, as WebGPU names them, that multiply four bytes in one instruction. */
const NATIVE_PACKED_DOT = /^(nvidia (?!fermi|kepler|maxwell)|amd rdna-(?!1)|intel (gen-1[2-9]|xe))/;

/**
 * Every browser lists `dot4I8Packed`, but emulates it on Metal and on older GPUs.
 * @param {GPUDevice} device
 */
function hasNativePackedDot({ adapterInfo }) {
  const isApple = /^(Mac|iP)/.test(globalThis.navigator?.platform ?? "");
  return hasPackedDot() && !isApple && NATIVE_PACKED_DOT.test(`${adapterInfo?.vendor} ${adapterInfo?.architecture}`);
}

/** How often browsers look for finished reads. No feature tells, so it goes by their names. */
const POLL_INTERVALS = [
  { name: "Firefox/", milliseconds: 100 },
  { name: "Chrome/", milliseconds: 2 },
];

/**
 * What the core needs to know of the browser and the GPU, beyond the device's limits.
 * @param {GPUDevice} device
 */
export const traitsOf = (device) => ({
  hasPackedDot: hasPackedDot(),
  hasNativePackedDot: hasNativePackedDot(device),
  pollInterval: POLL_INTERVALS.find(({ name }) => globalThis.navigator?.userAgent?.includes(name))?.milliseconds,
});

/** @param {boolean} dumpShaders */
async function loadDawn(dumpShaders) {
  // The name is in a variable so that bundlers cannot see it, and do not try to bundle Dawn's native binaries.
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
      `${NOT_SUPPORTED}: Node needs the package webgpu. Run \`npm install webgpu\`. (${cause})`,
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
    if (dumpShaders) console.warn("ferroblas: dumpShaders has no effect in the browser");
    return navigator.gpu;
  }
  if (!Reflect.get(globalThis, "process")?.versions?.node) {
    throw failure("UNSUPPORTED", `${NOT_SUPPORTED}: it needs a browser that has it, on https or localhost`);
  }
  dawn ??= loadDawn(dumpShaders);
  return dawn;
}

/** The error for a host that has WebGPU, but offers no GPU. */
export function noAdapter() {
  const host = Reflect.get(globalThis, "process");
  const forLinux =
    "It needs a Vulkan driver: install your GPU's, or without a GPU Mesa's, as with `apt install libvulkan1 mesa-vulkan-drivers`";
  const forServers = host?.platform === "linux" ? forLinux : "Install or update the GPU's driver";
  const advice = host?.versions?.node
    ? forServers
    : "The browser may have it turned off, or not support this GPU or its driver";
  return failure("UNSUPPORTED", `${NO_ADAPTER}. ${advice}`);
}
