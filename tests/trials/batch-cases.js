// Calls that between them reach every kernel, and the means to make each on a batch or on one of its matrices.

import assert from "node:assert";
import * as ferroblas from "ferroblas";
import { force, hasPackedDot, profileOf, useProfile } from "../../dist/internals.js";
import { madeUpBlocks } from "../../pkg-template/check/blocks.js";
import { drawArguments } from "../portability/arguments.js";
import { seeded } from "../support/random.js";
import { SIGNATURES } from "../support/signatures.js";
import { firstRows, makeBatch, obey, trials } from "./hooks.js";

/** The status of each matrix of the batch. */
export const STATUS = [0, 7, 0];
const ALL = [...SIGNATURES.routines, ...SIGNATURES.operations];

const trial = (name, settings) => ({ signature: ALL.find((one) => one.name === name), ...settings });
const option = (name, value) => (args) => Boolean(args.at(-1)[name]) === value;
// The data are positive, so relu in place would change nothing.
const hasOut = (args) => args[1] !== undefined;
const isMatrix = (args) => args[0].isMatrix;
// Several sequences are a batch already.
const isOneSequence = (args) => isMatrix(args) && !args.at(-1).sequences && args.at(-1).causal !== false;

export const CASES = [
  ...ALL.filter(({ id, name }) => id % 4 === 0 && !/Strided|attention/.test(name)).map(({ name }) =>
    trial(name, name === "relu" && { accepts: hasOut }),
  ),
  trial("zgemv", { sides: [300], choices: { "reduce.pieces": 3 } }),
  trial("sgemv", { sides: [300], choices: { "reduce.pieces": 3 }, accepts: ([trans]) => trans === "transpose" }),
  trial("ssymv", { sides: [150], choices: { "symv.tiled": 1 } }),
  trial("sgemm", { sides: [150], choices: { "longest.run": 64 } }),
  trial("sgemm", { sides: [13], choices: { "gemm.kernel": 1 } }),
  trial("cgemm", { sides: [37], choices: { "gemm.kernel": 2, "reduce.lanes": 4 } }),
  trial("strsm", { choices: { "substitute.steps": 2 } }),
  trial("dtbsv", { choices: { "substitute.steps": 8 } }),
  trial("dgemm", { choices: { "gemm.digits": 1, "gemm.panel": 32 } }),
  trial("zherk", { choices: { "gemm.digits": 2 }, needsPackedDot: true }),
  trial("softmax", { sides: [300], choices: { "reduce.pieces": 3, "reduce.lanes": 2 } }),
  trial("topK", { sides: [300], accepts: isMatrix }),
  trial("topK", { sides: [300], accepts: ([x, values]) => !x.isMatrix && values.length === 1 }),
  trial("attention", { sides: [160], choices: { "attention.pieces": 3 }, accepts: isOneSequence }),
  trial("attention", { sides: [64], choices: { "attention.queries": 4 }, accepts: isOneSequence }),
  trial("attention", {
    sides: [64],
    choices: { "attention.queries": 16 },
    accepts: (args) => isOneSequence(args) && args[4] === 64,
  }),
  trial("attentionBackward", { sides: [64], accepts: isOneSequence }),
  trial("scatter", { sides: [600], integersBelow: 2, accepts: option("accumulate", true) }),
  trial("gather", { sides: [64], wanted: { table: "Q4_0" } }),
  trial("gather", { sides: [256], wanted: { table: "Q5_K" } }),
  trial("copy", { wanted: { x: "Float32Array", out: "BFloat16Array" } }),
  trial("linear", { sides: [64], wanted: { weights: "Q8_0" }, accepts: (args) => !isMatrix(args) }),
  trial("linear", { wanted: { swiglu: true, accumulate: true }, accepts: isMatrix }),
  trial("linear", { sides: [64], choices: { "gemm.kernel": 2 }, accepts: (args) => isMatrix(args) }),
  trial("linear", { accepts: (args) => Array.isArray(args[1]) && option("swiglu", false)(args) }),
];

/** An array that has yet to be made. Each matrix of the batch has `room` elements, with its own data. */
class Operand {
  isShared = false;

  constructor(type, length, viewOf, isMatrix = false) {
    // Every matrix of the batch is aligned alike, and has spare elements on both sides.
    Object.assign(this, { type, length, viewOf, isMatrix, room: 16 * Math.ceil(length / 16) + 32 });
  }

  get isQuantised() {
    return this.type.startsWith("Q");
  }

  fill(random, integersBelow) {
    const parts = this.type.startsWith("Complex") ? 2 : 1;
    const Flat = this.type === "Uint32Array" ? Uint32Array : this.type.includes("64") ? Float64Array : Float32Array;
    const number = () => (Flat === Uint32Array ? random.word() % integersBelow : 0.25 + (random.word() % 64) / 128);
    const count = this.isQuantised ? this.length : parts * this.room;
    this.data = STATUS.map(() => Flat.from({ length: count }, number));
  }

  /** Uploads the data of these matrices, end to end. Gives the whole array, and the view of the first matrix. */
  make(library, device, matrices) {
    const all = this.data[0].constructor.from(matrices.flatMap((at) => [...this.data[at]]));
    if (this.isQuantised) {
      const side = Math.sqrt(this.length);
      const whole = library.QuantizedMatrix.from(
        device,
        Uint8Array.from(matrices.flatMap((at) => [...madeUpBlocks(this.type, 256 * Math.ceil(this.length / 256), at)])),
        side * matrices.length,
        side,
        this.type,
      );
      return { whole, view: matrices.length > 1 ? firstRows(whole, side) : whole };
    }
    const whole = library.GpuVector.zeros(
      device,
      this.room * matrices.length,
      library[this.type] ?? globalThis[this.type],
    );
    const isNarrow = library[this.type]?.fromFloats;
    whole.write(isNarrow ? library[this.type].fromFloats(all) : all);
    const read = async () => (isNarrow ? (await whole.read()).toFloat32Array() : whole.read(all));
    return { whole, read, view: this.viewOf(whole.subarray(16, 16 + this.length)) };
  }
}

const operandsIn = (value) => {
  if (value instanceof Operand) return [value];
  return Array.isArray(value) || value?.constructor === Object ? Object.values(value).flatMap(operandsIn) : [];
};

function draw({ signature, sides = [36], wanted, integersBelow }, random) {
  const vector = (length, type) => new Operand(type, Math.ceil(length), (elements) => elements);
  const matrix = (side, type) => {
    const layout = random.pick(["row-major", "column-major"]);
    return new Operand(type, side * side, (elements) => elements.asMatrix(side, side, layout), true);
  };
  const args = drawArguments(
    signature,
    random,
    { aligned: true, vector, matrix, scalar: (type) => vector(1, type), sides },
    wanted,
  );
  // The first array of an operation may stand in for its output.
  for (const [at, { name, named, written }] of signature.params.entries()) {
    const mayShare = !written && (signature.level > 0 || at > 0);
    for (const operand of operandsIn(named ? args.at(-1)[name] : args[at]))
      operand.isShared = mayShare && random.pick([true, false, false]);
  }
  return { args, fill: () => operandsIn(args).map((operand) => operand.fill(random, integersBelow ?? sides[0])) };
}

/** Makes the call on these matrices. Returns the contents afterwards of each array that is not shared. */
async function call(library, device, { signature }, args, matrices) {
  const made = new Map(
    operandsIn(args).map((operand) => [operand, operand.make(library, device, operand.isShared ? [0] : matrices)]),
  );
  const own = [...made].flatMap(([operand, arrays]) => (operand.isShared ? [] : { operand, ...arrays }));
  const viewsIn = (value) => {
    if (Array.isArray(value)) return value.map(viewsIn);
    if (value?.constructor !== Object) return made.get(value)?.view ?? value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, viewsIn(item)]));
  };
  const setCount = (count) => matrices.length > 1 && own.map(({ whole }) => makeBatch(whole, count));
  try {
    setCount(matrices.length);
    await (signature.level ? library : library.nn)[signature.name](device, ...viewsIn(args));
    setCount(1);
    const readable = own.filter(({ read }) => read);
    return await Promise.all(readable.map(async ({ operand, read }) => ({ operand, after: await read() })));
  } finally {
    for (const { whole } of made.values()) whole.destroy();
  }
}

/** A batch fills the GPU with less splitting. Without any, it adds in the same order as a single matrix does. */
async function withSamePlans(internals, device, { choices, needsPackedDot }, action) {
  const all = {
    "gemm.pieces": 1,
    unroll: 0,
    ...choices,
    ...(needsPackedDot && !hasPackedDot() && { "gemm.digits": 1 }),
  };
  const profile = internals.profileOf(device);
  internals.useProfile(device, { ...profile, reduce_groups: 1, reduce_groups_fewer: 1, attention_groups: 1 });
  for (const [choice, value] of Object.entries(all)) internals.force(device, choice, value);
  try {
    return await action();
  } finally {
    for (const choice of Object.keys(all)) internals.force(device, choice);
    internals.useProfile(device, profile);
  }
}

/** Draws arguments until the export takes them, and makes the call on a batch that obeys `STATUS`. */
export async function runBatched(device, trial) {
  const random = seeded(trial.signature.name);
  const words = trials.GpuVector.from(device, Uint32Array.from(STATUS));
  makeBatch(words, STATUS.length);
  obey(device, words.subarray(0, 1));
  let refusal;
  try {
    for (let attempt = 0; attempt < 5000; attempt++) {
      const { args, fill } = draw(trial, random);
      const hasFullSizes = trial.signature.params.every(({ name }, at) => !/^[mn]$/.test(name) || args[at] !== 8);
      if (!hasFullSizes || trial.accepts?.(args) === false) continue;
      fill();
      const batched = () => call(trials, device, trial, args, [...STATUS.keys()]);
      try {
        return { args, results: await withSamePlans(trials, device, trial, batched) };
      } catch (error) {
        if (!["INVALID_ARGUMENT", "TOO_LARGE"].includes(error.code) || /batch|status/.test(error.message)) throw error;
        refusal = error;
      }
    }
  } finally {
    obey(device);
  }
  assert.fail(`${trial.signature.name} accepts nothing that was drawn: ${refusal?.message}`);
}

/** The same call through the public API, on one matrix of that batch. */
export const runSingle = (device, trial, args, matrix) =>
  withSamePlans({ force, profileOf, useProfile }, device, trial, () => call(ferroblas, device, trial, args, [matrix]));
