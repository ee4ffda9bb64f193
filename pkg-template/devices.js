// The devices that `init` made.

import { closeContext, openContext, ownDevice } from "./contexts.js";
import { loadCore } from "./core.js";
import { during, failure, invalid, summary } from "./errors.js";
import { findGpu } from "./platform.js";
import { readProfile } from "./profiles.js";

/**
 * @typedef {object} InitOptions
 * @property {"high-performance" | "low-power"} [powerPreference] By default "high-performance".
 * @property {boolean} [benchmark] Adds `gpuTimeMs` to each result, at the cost of a submit and a wait per call.
 * @property {Iterable<string>} [requiredFeatures] Features that your own code needs on the device.
 * @property {import("./profiles.js").Profile | null} [profile] What `tune` resolved to on an earlier visit.
 * @property {boolean} [dumpShaders] Node only, and only on the first call: prints the translated shaders.
 */

/** @type {GPUFeatureName[]} */
const WELCOME_FEATURES = ["subgroups", "core-features-and-limits"];

/** @type {Map<string, Promise<GPUDevice>>} */
const requests = new Map();

/**
 * Oldest first; the first is the default.
 * @type {Map<GPUDevice, { key: string, info: GPUAdapterInfo }>}
 */
const devices = new Map();

/** @param {GPUDevice} device */
function forget(device) {
  const known = devices.get(device);
  if (known) requests.delete(known.key);
  return devices.delete(device);
}

/**
 * @param {string} key
 * @param {Required<Omit<InitOptions, "profile">>} options
 */
async function createDevice(key, { powerPreference, benchmark, requiredFeatures, dumpShaders }) {
  const gpu = await findGpu(dumpShaders);
  loadCore();
  // The second request takes any adapter, and is the only one that older GPUs answer.
  const adapter =
    (await gpu.requestAdapter({ powerPreference })) ?? (await gpu.requestAdapter({ featureLevel: "compatibility" }));
  if (!adapter) throw failure("UNSUPPORTED", "No WebGPU adapter found");

  const features = /** @type {Set<GPUFeatureName>} */ (new Set(requiredFeatures));
  for (const feature of features) {
    if (!adapter.features.has(feature))
      throw failure("UNSUPPORTED", `the adapter lacks the feature ${summary(feature)}`);
  }
  const timed = benchmark && adapter.features.has("timestamp-query");
  if (timed) features.add("timestamp-query");
  else if (benchmark) console.warn("ferroblas: timestamp-query not supported, so calls are not timed");
  for (const feature of WELCOME_FEATURES) if (adapter.features.has(feature)) features.add(feature);
  /** @type {Record<string, number>} */
  const requiredLimits = {};
  for (const name in adapter.limits) requiredLimits[name] = Reflect.get(adapter.limits, name);

  const device = await adapter.requestDevice({ requiredFeatures: [...features], requiredLimits });
  openContext(device, { timed, loud: true });
  devices.set(device, { key, info: adapter.info });
  device.lost.then(() => forget(device));
  return device;
}

/**
 * Gets a device with the adapter's full limits. The same options, whatever their `profile`, give the same device.
 * @param {InitOptions} [options]
 * @returns {Promise<GPUDevice>}
 */
export async function init(options) {
  const {
    powerPreference = "high-performance",
    benchmark = false,
    requiredFeatures = [],
    dumpShaders = false,
    profile,
  } = options ?? {};
  if (powerPreference !== "high-performance" && powerPreference !== "low-power") {
    throw invalid(`powerPreference must be 'high-performance' or 'low-power'; received ${summary(powerPreference)}`);
  }
  if (typeof requiredFeatures !== "object" || !requiredFeatures?.[Symbol.iterator]) {
    throw invalid(`requiredFeatures must be a list of names; received ${summary(requiredFeatures)}`);
  }
  const useProfile = profile === undefined || profile === null ? undefined : during("init", () => readProfile(profile));
  const features = [...new Set(requiredFeatures)].map(String).sort();
  const key = [powerPreference, Boolean(benchmark), ...features].join();
  let request = requests.get(key);
  if (!request) {
    request = createDevice(key, {
      powerPreference,
      benchmark: Boolean(benchmark),
      requiredFeatures: features,
      dumpShaders,
    });
    requests.set(key, request);
    request.catch(() => requests.delete(key));
  }
  const device = await request;
  useProfile?.(device);
  return device;
}

/**
 * Destroys one device that `init` made, or all of them. Calls still in flight on it reject.
 * @param {GPUDevice} [device]
 */
export function cleanup(device) {
  for (const doomed of device === undefined ? [...devices.keys()] : [ownDevice(device)]) {
    if (!forget(doomed)) continue;
    closeContext(doomed, "the device was destroyed by cleanup()");
    doomed.destroy();
  }
}

/**
 * Names the GPU behind a device that `init` made; by default the first.
 * @param {GPUDevice} [device]
 * @returns {{ description: string, device: string }}
 */
export function gpuName(device = [...devices.keys()][0]) {
  const info = devices.get(ownDevice(device))?.info;
  if (!info) throw failure("NOT_INITIALIZED", "WebGPU adapter not initialized: call init() first");
  return { description: info.description || "unknown", device: info.device || "unknown" };
}

export function defaultDevice() {
  const [device] = devices.keys();
  if (!device) throw failure("NOT_INITIALIZED", "WebGPU device not initialized: call init() first");
  return device;
}
