// The devices that `init` made or was given.

import { closeContext, contextOf, isDevice, isProcessor, openContext, ownDevice } from "./contexts.js";
import { loadCore } from "./core.js";
import { checkOptions, during, failure, invalid, summary } from "./errors.js";
import { findGpu, lacksGpu, noAdapter } from "./platform.js";
import { readProfile } from "./profiles.js";
import { isPromise } from "./realms.js";

/**
 * @typedef {object} InitOptions
 * @property {"high-performance" | "low-power"} [powerPreference] By default "high-performance".
 * @property {boolean} [benchmark] Adds `gpuTimeMs` to each result, at the cost of a submit and a wait per call.
 * @property {Iterable<string>} [requiredFeatures] Features that your own code needs on the device.
 * @property {import("./profiles.js").Profile | null} [profile] What `tune` resolved to on an earlier visit.
 * @property {boolean} [dumpShaders] Node only, and only on the first call: prints the translated shaders.
 * @property {GPUDevice} [device] A device of your own, or that of `cpu()`, to be the default. Only `profile` may go with it.
 * @property {() => Promise<GPUDevice>} [fallback] `cpu`, from `ferroblas/cpu`. It is called only if no GPU can be had.
 */

/** Those that say what kind of device to make. */
const DEVICE_OPTIONS = /** @type {const} */ (["powerPreference", "benchmark", "requiredFeatures", "dumpShaders"]);

/** @type {GPUFeatureName[]} */
const WELCOME_FEATURES = ["subgroups", "core-features-and-limits"];

/** @type {Map<string, Promise<GPUDevice>>} */
const requests = new Map();

/**
 * Oldest first, but for one that `init` was given; the first is the default. The caller's own have no key. A
 * fallback has the reason why there was no GPU.
 * @type {Map<GPUDevice, { key?: string, reason?: string, info: Partial<GPUAdapterInfo> }>}
 */
let devices = new Map();

/**
 * The device that `init` was last given, while that is the default.
 * @type {GPUDevice | undefined}
 */
let chosen;

/** @param {GPUDevice} device */
function forget(device) {
  const known = devices.get(device);
  if (known?.key) requests.delete(known.key);
  if (device === chosen) chosen = undefined;
  devices.delete(device);
  return known;
}

/**
 * @param {string} key
 * @param {Required<Omit<InitOptions, "profile" | "device" | "fallback">>} options
 */
async function createDevice(key, { powerPreference, benchmark, requiredFeatures, dumpShaders }) {
  const gpu = await findGpu(dumpShaders);
  // The second request takes any adapter, and is the only one that older GPUs answer.
  const adapter =
    (await gpu.requestAdapter({ powerPreference })) ?? (await gpu.requestAdapter({ featureLevel: "compatibility" }));
  if (!adapter) throw noAdapter();
  loadCore();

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

/** @type {(given: GPUDevice, origin?: { key: string, reason: string }) => GPUDevice} */
function choose(given, origin) {
  const device = ownDevice(given);
  contextOf(device);
  if (!devices.has(device)) device.lost.then(() => forget(device));
  devices = new Map([[device, { ...origin, info: device.adapterInfo ?? {} }], ...devices]);
  chosen = device;
  return device;
}

/** @param {InitOptions} options */
function request({
  powerPreference = "high-performance",
  benchmark = false,
  requiredFeatures = [],
  dumpShaders = false,
}) {
  if (powerPreference !== "high-performance" && powerPreference !== "low-power") {
    throw invalid(`powerPreference must be 'high-performance' or 'low-power'; received ${summary(powerPreference)}`);
  }
  if (typeof requiredFeatures !== "object" || !requiredFeatures?.[Symbol.iterator]) {
    throw invalid(`requiredFeatures must be a list of names; received ${summary(requiredFeatures)}`);
  }
  const features = [...new Set(requiredFeatures)].map(String).sort();
  const key = [powerPreference, Boolean(benchmark), ...features].join();
  let made = requests.get(key);
  if (!made) {
    made = createDevice(key, {
      powerPreference,
      benchmark: Boolean(benchmark),
      requiredFeatures: features,
      dumpShaders,
    });
    requests.set(key, made);
    made.catch(() => requests.delete(key));
  }
  return made;
}

/** @type {(error: any, fallback: InitOptions["fallback"]) => Promise<GPUDevice>} */
async function fallBack(error, fallback) {
  const isOurs = typeof error?.code === "string";
  if (isOurs && error.code !== "UNSUPPORTED") throw error;
  if (!fallback) {
    const advice =
      'To run on the processor instead, import { cpu } from "ferroblas/cpu" and call init({ fallback: cpu })';
    throw lacksGpu(error) ? failure("UNSUPPORTED", `${error.message}. ${advice}`, error.cause) : error;
  }
  return choose(await fallback(), { key: "fallback", reason: error.message });
}

/**
 * Gets a device with the adapter's full limits. The same options, whatever their `profile`, give the same device.
 * @param {InitOptions} [options]
 * @returns {Promise<GPUDevice>}
 */
export async function init(options) {
  const given = options ?? {};
  const wish = DEVICE_OPTIONS.find((name) => given[name] !== undefined);
  const useProfile = during("init", () => {
    if (isDevice(options)) throw invalid("to use a device of your own, write init({ device })");
    checkOptions(options, [...DEVICE_OPTIONS, "profile", "device", "fallback"]);
    if (given.fallback !== undefined && typeof given.fallback !== "function")
      throw invalid(`fallback must be a function, as in init({ fallback: cpu }); received ${summary(given.fallback)}`);
    if (isPromise(given.device)) throw invalid("device is a promise: write init({ device: await cpu() })");
    if (given.device !== undefined && wish) throw invalid(`${wish} cannot be used with device, which exists already`);
    const useProfile = given.profile === undefined || given.profile === null ? undefined : readProfile(given.profile);
    if (given.device !== undefined) choose(given.device);
    return useProfile;
  });
  const device = (!wish && chosen) || (await request(given).catch((error) => fallBack(error, given.fallback)));
  if (!isProcessor(device)) useProfile?.(device);
  return device;
}

/**
 * Destroys one device that `init` made, or all of them. Calls still in flight on it reject.
 * A device of your own only stops being the default.
 * @param {GPUDevice} [device]
 */
export function cleanup(device) {
  for (const doomed of device === undefined ? [...devices.keys()] : [ownDevice(device)]) {
    if (!forget(doomed)?.key) continue;
    closeContext(doomed, "the device was destroyed by cleanup()");
    doomed.destroy();
  }
}

/**
 * Names the GPU behind a device that `init` gave; by default the first.
 * @param {GPUDevice} [device]
 * @returns {{ description: string, device: string }}
 */
export function gpuName(device = [...devices.keys()][0]) {
  const { info } = devices.get(ownDevice(device)) ?? {};
  if (!info) throw failure("NOT_INITIALIZED", "WebGPU adapter not initialized: call init() first");
  return { description: info.description || "unknown", device: info.device || "unknown" };
}

/**
 * Tells what a device runs on; by default the first that `init` gave. If that is a fallback, `reason` says why there was no GPU.
 * @param {GPUDevice} [device]
 * @returns {{ kind: "gpu" | "cpu", reason: string | undefined }}
 */
export function deviceInfo(device = defaultDevice()) {
  const own = ownDevice(device);
  during("deviceInfo", () => contextOf(own));
  return { kind: isProcessor(own) ? "cpu" : "gpu", reason: devices.get(own)?.reason };
}

export function defaultDevice() {
  const [device] = devices.keys();
  if (!device) throw failure("NOT_INITIALIZED", "WebGPU device not initialized: call init() first");
  return device;
}
