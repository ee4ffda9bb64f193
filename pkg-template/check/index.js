// `ferroblas/check`: finds out whether this GPU, driver and browser compute what they should.

import { deviceInfo } from "../devices.js";
import { during } from "../errors.js";
import { VERSION } from "../generated/version.js";
import { identityOf } from "../identity.js";
import { openDevice } from "../internals.js";
import { checkProgressOptions } from "../progress-options.js";
import { ARITHMETIC_CHECKS } from "./arithmetic.js";
import { blasChecks } from "./blas.js";
import { LINALG_CHECKS } from "./linalg.js";
import { MATH_CHECKS } from "./math.js";
import { NN_CHECKS } from "./nn.js";
import { SIGNAL_CHECKS } from "./signals.js";
import { SPARSE_CHECKS } from "./sparse.js";
import { Stage } from "./stage.js";
import { TRAINING_CHECKS } from "./training.js";

/**
 * The options of `selfTest`.
 * @typedef {object} SelfTestOptions
 * @property {(progress: { done: number, total: number, name: string }) => void} [onProgress] Gets `{ done, total, name }`
 *   after each check. By default there is none.
 * @property {AbortSignal} [signal] Stops it. The checks under way finish, and then it rejects with the signal's reason. By
 *   default there is none.
 */

/**
 * What `selfTest` found, as plain data for `JSON.stringify`.
 * @typedef {object} SelfTestReport
 * @property {boolean} passed Whether every check did.
 * @property {{ name: string, message: string }[]} failures The `{ name, message }` of each that did not.
 * @property {number} checks How many ran. None is started once the device is lost.
 * @property {number} seconds How long they took.
 * @property {string} version That of ferroblas.
 * @property {string} host The browser's user agent, or Node's version.
 * @property {import("../identity.js").GpuIdentity} adapter The GPU's `{ vendor, architecture, device, description }`.
 * @property {string[]} features The device's features.
 * @property {Record<string, number>} limits Those of its limits that decide which kernels run.
 */

/** How many checks run at a time. Their shaders compile side by side, which is most of the time taken. */
const AT_ONCE = 8;

const LIMITS = /** @type {const} */ ([
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupStorageSize",
]);

/**
 * Resolves to what went wrong, if anything did.
 * @param {GPUDevice} device
 * @param {import("./stage.js").Check} check
 * @returns {Promise<{ message: string, code?: string } | undefined>}
 */
async function attempt(device, check) {
  const stage = new Stage(device);
  let program;
  try {
    check.prepare(stage);
    program = await stage.record(check.choices ?? {});
    await program.run();
    const message = await stage.fault();
    return message === undefined ? undefined : { message };
  } catch (error) {
    return /** @type {Error} */ (error);
  } finally {
    program?.destroy();
    stage.destroy();
  }
}

/** @param {GPUDevice} gpu */
function describe(gpu) {
  const node = Reflect.get(globalThis, "process");
  return {
    version: VERSION,
    host: globalThis.navigator?.userAgent || `Node ${node?.version} on ${node?.platform}`,
    adapter: identityOf(gpu),
    features: [...gpu.features].sort(),
    limits: Object.fromEntries(LIMITS.filter((name) => name in gpu.limits).map((name) => [name, gpu.limits[name]])),
  };
}

/**
 * Checks that this GPU, driver and browser compute what they should.
 *
 * It runs every family of kernels in every element type, on small inputs whose answers are known. Nearly all its time
 * goes on compiling shaders: from half a minute to several minutes, without blocking the page. Your own calls may go on
 * meanwhile.
 * @param {GPUDevice} device What `init` resolved to.
 * @returns {Promise<SelfTestReport>} A promise of a `SelfTestReport`. A wrong answer, a shader that fails and a lost
 *   device all go in that, and do not reject.
 * @python none
 * @job diagnose, driver bug, test my GPU
 * @example
 * const report = await selfTest(device);
 * console.log(report.passed, report.failures); // → true []
 * @param {SelfTestOptions} [options]
 */
export async function selfTest(device, options) {
  const gpu = during("selfTest", () => openDevice(device));
  during("selfTest", () => checkProgressOptions(options ?? {}));
  const { onProgress, signal } = options ?? {};
  const checks = [
    ...ARITHMETIC_CHECKS,
    ...blasChecks(),
    ...NN_CHECKS,
    ...TRAINING_CHECKS,
    ...MATH_CHECKS,
    ...LINALG_CHECKS,
    ...SIGNAL_CHECKS,
    ...SPARSE_CHECKS,
  ].filter(({ needsGpu }) => !needsGpu || deviceInfo(gpu).kind === "gpu");
  const [waiting, started] = [[...checks], performance.now()];
  /** @type {Map<object, string>} */
  const faults = new Map();
  let done = 0;

  async function work() {
    try {
      for (let check = waiting.shift(); check && !signal?.aborted; check = waiting.shift()) {
        const fault = await attempt(gpu, check);
        if (fault) faults.set(check, fault.message);
        done++;
        if (!signal?.aborted) onProgress?.({ done, total: checks.length, name: check.name });
        if (fault?.code === "DEVICE_LOST") break;
      }
    } finally {
      // Whatever stopped this worker early stops the others too.
      waiting.length = 0;
    }
  }
  // Even a stopped test waits for its checks in flight, so that it leaves nothing on the device.
  const outcomes = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
  signal?.throwIfAborted();
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;

  const failures = checks.filter((check) => faults.has(check));
  return {
    passed: failures.length === 0,
    failures: failures.map((check) => ({ name: check.name, message: String(faults.get(check)) })),
    checks: done,
    seconds: Math.round(performance.now() - started) / 1000,
    ...describe(gpu),
  };
}
