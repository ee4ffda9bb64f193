// Hears every call while a tape is open. It notes the primitives, sees that nothing which a rule needs is overwritten, and
// refuses what no gradient can pass through.

import { arrayOver, ownRegion } from "../arrays/handles.js";
import { Region } from "../arrays/region.js";
import { during } from "../errors.js";
import { DECLARED } from "../generated/grad/primitives.js";
import { isInteger } from "../math/promotion.js";
import { ITSELF, queuePrimitive } from "../primitives.js";
import { isPlainObject } from "../realms.js";
import { recordingDevice } from "../recording.js";
import { setWatcher } from "../watching.js";
import { ARE_FINAL, RULES, SUBSTITUTES } from "./rules/index.js";
import { isFollowed, listeners, note, refuse, Tape, tapes } from "./tape.js";

/**
 * @import { Storage } from "../arrays/storage.js"
 * @import { AnyArray } from "../math/composing.js"
 * @import { Watcher } from "../watching.js"
 */

const DEPENDS = "depends on the argument of the function that is being differentiated";
/** The parameters of primitives that are written, though they are no results. */
const COUNTERS = ["info", "seed"];

/** @type {(values: unknown[]) => any[]} The GPU arrays among a call's arguments. */
const arraysAmong = (values) => values.flat().filter((value) => Region.of(value));

/** @param {Storage} storage */
function rescue(storage) {
  for (const tape of [...tapes]) tape.rescue(storage);
}

/**
 * A tape knows an array by one name. A write by another would change it unseen.
 * @param {Region} region
 */
function beforeWrite({ storage, variable }) {
  for (const { writers } of listeners()) {
    const writer = writers.get(storage);
    if (writer === null)
      refuse("it would overwrite the argument of the function that is being differentiated. Write to a copy");
    if (writer && writer !== variable) refuse(`it would overwrite, by another name, an array that ${DEPENDS}`);
  }
  rescue(storage);
}

/** @param {Region} region */
function checkName({ storage, variable }) {
  const isRenamed = variable.root !== variable;
  if (!isRenamed && listeners().some(({ writers }) => (writers.get(storage) ?? variable) !== variable))
    refuse(`an operand wraps the buffer of another array, which ${DEPENDS}. Use that array, or a view of it`);
}

/** @type {(out: AnyArray, value?: AnyArray) => void} Without a value, `out` has got numbers that do not vary. */
function noteWrite(out, value) {
  const rule = /** @type {import("./tape.js").Rule} */ ({ backward: (_, [grad], { add }) => add(value, () => grad) });
  note({ inputs: value ? [value] : [], results: [out] }, () => rule);
}

/**
 * Computes a new result, and then copies that to `out`. So no rule need know of `out`, even where that is an operand too.
 * @type {Watcher["primitive"]}
 */
function throughNewResult(name, device, values) {
  const out = /** @type {AnyArray} */ (values.at(-1));
  const [{ shape, dtype, variable }, own] = [ownRegion(out), values.with(-1, undefined)];
  if (variable.root !== variable) refuse("it cannot write to what stopGradient gives. Write to a copy");
  if (name === "evaluate") own.splice(1, 2, own[1] ?? (own[2] === undefined ? shape : undefined), own[2] ?? dtype.code);
  const results = primitive(name, device, own);
  const result = results.at(-1);
  try {
    rescue(ownRegion(out).storage);
    queuePrimitive("evaluate", device, [[ITSELF, result], result.shape, ownRegion(result).dtype.code, false, out]);
    noteWrite(out, result);
  } finally {
    result.destroy();
  }
  return results.slice(0, -1);
}

/** @type {Watcher["primitive"]} */
function primitive(name, device, given) {
  if (listeners().some(({ isRecorded }) => !isRecorded) && recordingDevice())
    refuse("record and iterate cannot be used in a function that is being differentiated. Use a plain loop");
  const { params, results: places, reason } = DECLARED[name];
  const values = params.map((_, at) => given[at]);
  const [inputs, out] = [arraysAmong(values.slice(0, -1)), /** @type {any} */ (values.at(-1))];
  inputs.map(ownRegion).forEach(checkName);
  const [varies, writes] = [
    tapes.some((tape) => tape.isListening && inputs.some((x) => tape.follows(x))),
    Region.of(out),
  ];
  if (writes) beforeWrite(writes);
  if (writes && varies) return throughNewResult(name, device, values);
  for (const counter of arraysAmong(values.filter((_, at) => COUNTERS.includes(params[at]))))
    beforeWrite(ownRegion(counter));

  const substitute = inputs.some(isFollowed) && SUBSTITUTES[name]?.(values);
  if (substitute) return substitute;
  const results = queuePrimitive(name, device, [...values]);
  if (writes) noteWrite(out);
  if (!varies || results.every((result) => isInteger(ownRegion(result).dtype))) return results;
  if (reason) refuse(`it has no gradient, since ${reason}. Multiply by a mask instead, or use take`);
  // A primitive that makes fewer results than it could leaves out the first.
  for (const [at, result] of results.entries()) values[places[places.length - results.length + at]] = result;
  const call = { name: `the gradient of ${name}`, inputs, results: [...results], isFinal: ARE_FINAL.includes(name) };
  note(call, (varies, tape) => RULES[name](values, varies, tape));
  return results;
}

/** @type {Watcher} */
const WATCHER = {
  primitive,
  call(name, values, outputs) {
    const operands = values.flatMap((value) => (isPlainObject(value) ? Object.values(Object(value)) : [value])).flat();
    if (operands.some(isFollowed))
      refuse(
        `${name}: it has no gradient, and an operand ${DEPENDS}. Use ferroblas/math, ferroblas/layers or customGrad`,
      );
    const written = new Set([...outputs].flatMap((id) => tapes.flatMap((tape) => tape.storagesOf(id))));
    for (const storage of written) {
      if (listeners().some(({ writers }) => writers.has(storage)))
        refuse(`${name}: it would overwrite an array that ${DEPENDS}`);
      rescue(storage);
    }
  },
  read(name, region) {
    if (isFollowed(region))
      refuse(
        `${name}: the array ${DEPENDS}, and no gradient can follow it off the GPU. Use expr to compute with it, or stopGradient to look at it`,
      );
  },
  write(region) {
    during("write", () => beforeWrite(region));
    noteWrite(arrayOver(region));
  },
};

/**
 * Runs `use` with a new tape.
 * @type {<T>(leaves: AnyArray[], use: (tape: Tape) => T) => T}
 */
export function withTape(leaves, use) {
  const tape = new Tape(leaves);
  setWatcher(WATCHER);
  try {
    return use(tape);
  } finally {
    tape.close();
    if (tapes.length === 0) setWatcher(undefined);
  }
}
