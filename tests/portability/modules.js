// Collects the shader modules that visitors' GPUs would get: every export, with each of its element
// types, on several kinds of GPU, and under each choice that picks a kernel variant. Every kernel
// is also taken with a batch and a status.

import assert from "node:assert";
import * as ferroblas from "ferroblas";
import { force } from "../../dist/internals.js";
import { seeded } from "../support/random.js";
import { SIGNATURES } from "../support/signatures.js";
import { CASES, runBatched } from "../trials/batch-cases.js";
import { classOf, drawArguments, zeroOperands } from "./arguments.js";
import { callLinalg } from "./linalg.js";
import { callMath, callWaitingMath } from "./math.js";
import { callNn } from "./nn.js";
import { GPUS, planningDevice } from "./planning-device.js";
import { callSignals } from "./signals.js";
import { callSparse } from "./sparse.js";

const { routines, operations, choices } = SIGNATURES;
const ROUNDS = 2;
const ATTEMPTS = 5000;
const CLASSES = [
  "Float32Array",
  "Float64Array",
  "Uint32Array",
  "BFloat16Array",
  "HalfArray",
  "Complex32Array",
  "Complex64Array",
];

/** Makes one call that the export accepts. */
async function call(device, signature, random, wanted = {}) {
  const library = signature.level ? ferroblas : ferroblas.nn;
  let refusal;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const owned = [];
    try {
      const args = drawArguments(signature, random, zeroOperands(device, random, owned), wanted);
      return await library[signature.name](device, ...args);
    } catch (error) {
      if (!["INVALID_ARGUMENT", "TOO_LARGE"].includes(error.code)) throw error;
      refusal = error;
    } finally {
      for (const array of owned) array.destroy();
    }
  }
  assert.fail(`${signature.name} accepts nothing from arguments.js with ${JSON.stringify(wanted)}: ${refusal.message}`);
}

/** Views with gaps are packed and unpacked by kernels. */
async function transfer(device) {
  for (const name of CLASSES) {
    const column = ferroblas.GpuMatrix.zeros(device, 99, 3, classOf(name)).column(1);
    column.write(await column.read());
  }
}

const typeChoices = ({ level, params }) =>
  level
    ? []
    : params.flatMap(({ name, values }) =>
        values.length > 1 && name !== "cache" ? values.map((type) => ({ [name]: type })) : [],
      );

/**
 * Returns each distinct module as `{ label, code }`. Operands' layouts combine in too many ways to list,
 * so they are drawn at random.
 */
export async function collectModules() {
  const devices = Object.values(GPUS).map(planningDevice);
  const [desktop] = devices;
  for (const signature of [...routines, ...operations]) {
    const random = seeded(signature.name);
    for (let round = 0; round < ROUNDS; round++) {
      for (const device of devices) await call(device, signature, random);
      for (const wanted of typeChoices(signature)) await call(desktop, signature, random, wanted);
      // Calls that differ only in the choice share all the modules that it does not affect.
      const sameCall = () => call(desktop, signature, seeded(signature.name + round));
      await sameCall();
      for (const [choice, values] of choices) {
        for (const value of values) {
          force(desktop, choice, value);
          await sameCall();
        }
        force(desktop, choice);
      }
    }
  }
  for (const device of devices) await Promise.all([transfer(device), callNn(device), callWaitingMath(device)]);
  for (const device of devices) await ferroblas.prepare(device, () => callMath(device, device === desktop));
  for (const device of devices) await ferroblas.prepare(device, () => callLinalg(device, device === desktop));
  for (const device of devices) await ferroblas.prepare(device, () => callSignals(device, device === desktop));
  for (const device of devices) await ferroblas.prepare(device, () => callSparse(device, device === desktop));
  for (const trial of CASES) await runBatched(desktop, trial);
  const modules = devices.flatMap(({ seen }) => seen.modules);
  return [...new Map(modules.map((module) => [module.code, module])).values()];
}
