// The devices that `init` made or was given.

import { closeContext, contextOf, isDevice, isProcessor, openContext, ownDevice } from "./contexts.js";
import { loadCore } from "./core.js";
import { checkOptions, during, failure, invalid, summary } from "./errors.js";
import { findGpu, lacksGpu, noAdapter } from "./platform.js";
import { readProfile } from "./profiles.js";
import { isPromise } from "./realms.js";

/**
 * The options of `init`.
 * @typedef {object} InitOptions
 * @property {() => Promise<GPUDevice>} [fallback] `cpu`, to run on the processor if no GPU can be had. By default that
 *   is an error.
 * @property {"high-performance" | "low-power"} [powerPreference] Which of a laptop's two GPUs to take:
 *   `"high-performance"`, the default, or `"low-power"`.
 * @property {import("./profiles.js").Profile | null} [profile] What `tune` measured on an earlier visit. By default, or
 *   with `null`, the GPU has its vendor's.
 * @property {GPUDevice} [device] `await cpu()` or a device of your own, to use from now on. Only `profile` may go with it,
 *   and `cleanup` does not destroy it. By default `init` makes one.
 * @property {Iterable<string>} [requiredFeatures] Features that your own code needs on the device. By default none.
 * @property {boolean} [benchmark] Adds `gpuTimeMs` to each result of BLAS and `nn`. Each call is then sent alone, and
 *   waited for. Chrome and Node count in steps of 65.5 µs, so a short call can take 0. By default false.
 * @property {boolean} [dumpShaders] In Node, on the first call: prints the translated shaders. By default false.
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
 * Finds the GPU. Call it before anything else.
 *
 * The same options, whatever their `profile`, give the same device, so each part of a page may call it. The first
 * device is the default for arrays that are made without one.
 * @returns {Promise<GPUDevice>} A promise of WebGPU's own `GPUDevice`, with the GPU's full limits, and the feature
 *   `subgroups` where it is offered.
 * @throws `UNSUPPORTED` if there is no WebGPU, adapter or required feature, and no `fallback`.
 * @python none
 * @job start, set up, get a device
 * @see cpu, cleanup
 * @example
 * const device = await init({ fallback: cpu });
 * console.log(device === (await init())); // → true
 * @param {InitOptions} [options]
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
 * Destroys the devices that `init` made, with all their arrays.
 *
 * That lets Node exit; a page need not call it. Calls still under way reject. A device of your own only stops being the
 * default.
 * @param {GPUDevice} [device] The one to destroy. By default all are.
 * @returns Nothing.
 * @python none
 * @example
 * const x = ones(3);
 * cleanup();
 * console.log(await x.read().catch((error) => error.code)); // → DEVICE_LOST
 */
export function cleanup(device) {
  for (const doomed of device === undefined ? [...devices.keys()] : [ownDevice(device)]) {
    if (!forget(doomed)?.key) continue;
    closeContext(doomed, "the device was destroyed by cleanup()");
    doomed.destroy();
  }
}

/**
 * Names the GPU behind a device.
 * @param {GPUDevice} [device] One that `init` gave, by default the first.
 * @returns {{ description: string, device: string }} `{ description, device }`, as the browser tells them. What it
 *   hides is `"unknown"`.
 * @throws `NOT_INITIALIZED` before `init`.
 * @python torch.cuda.get_device_name
 * @example
 * console.log(typeof gpuName().description); // → string
 */
export function gpuName(device = [...devices.keys()][0]) {
  const { info } = devices.get(ownDevice(device)) ?? {};
  if (!info) throw failure("NOT_INITIALIZED", "WebGPU adapter not initialized: call init() first");
  return { description: info.description || "unknown", device: info.device || "unknown" };
}

/**
 * Tells whether a device is a GPU or the processor.
 * @param {GPUDevice} [device] By default the first that `init` gave.
 * @returns {{ kind: "gpu" | "cpu", reason: string | undefined }} `{ kind, reason }`. `kind` is `"gpu"` or `"cpu"`. For
 *   a fallback, `reason` says why there was no GPU.
 * @throws `NOT_INITIALIZED` before `init`.
 * @python torch.cuda.is_available
 * @example
 * console.log(deviceInfo(await cpu()).kind); // → cpu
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
