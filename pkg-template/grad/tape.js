// A tape lists the steps by which a function's result came from its argument. Going through them backwards gives the gradient.
//
// Several tapes may listen at once. The way back of an inner one is made of ordinary calls, so an outer one notes those too,
// and that gives second derivatives.

import { ownRegion, viewOf } from "../arrays/handles.js";
import { Region } from "../arrays/region.js";
import { currentCall, during, failure, raisedBy } from "../errors.js";
import { isInteger } from "../math/promotion.js";
import { scope } from "../math/scope.js";
import { copyOf } from "../primitives.js";
import { recordingDevice } from "../recording.js";
import { held, mayOverlap, mayShareElements, withoutRepeats } from "./memory.js";
import { Sums, zerosFor } from "./sums.js";

/**
 * @import { Storage } from "../arrays/storage.js"
 * @import { AnyArray } from "../math/composing.js"
 */

/**
 * @typedef {object} Inputs Takes the gradients of a step's inputs.
 * @property {(x: any, gradient: (shape: number[]) => AnyArray) => void} add As in `Sums`. It does nothing unless x varies.
 * @property {(inputs: AnyArray[], kernel: (places: AnyArray[]) => void) => void} addInPlace For a kernel that adds to them.
 *
 * @typedef {object} Rule
 * @property {Record<string, AnyArray | undefined>} [kept] The arrays whose elements it needs. It gets them as they were.
 * @property {(kept: Record<string, AnyArray>, grads: any[], inputs: Inputs) => void} backward It gets a gradient for each
 *   result, or `undefined` where nothing depends on that.
 * @property {() => AnyArray | undefined} [pattern] Gives an array like the result, with 0 where that is known not to vary.
 * @property {string} [key] The same for calls that have the same results if they have the same operand.
 *
 * @typedef {object} Call
 * @property {string} [name] For the errors of its rule, unless that is the user's code.
 * @property {AnyArray[]} inputs
 * @property {AnyArray[]} results
 * @property {boolean} [isFinal] Whether its rule must not be differentiated, unless the user asks for that.
 *
 * @typedef {(x: unknown) => boolean} Varies
 * @typedef {Call & Rule & { varies: Varies, kept: any }} Step
 */

/**
 * Those that are open, with the oldest first.
 * @type {Tape[]}
 */
export const tapes = [];

/** The tapes that users have asked for, and whose functions are running. */
export const listeners = () => tapes.filter((tape) => tape.isListening && !tape.isShadow);

/** @type {(x: unknown) => boolean} Whether it depends on the argument of a function that is being differentiated. */
export const isFollowed = (x) => listeners().filter((tape) => tape.follows(x)).length > 0;

/** @type {(message: string) => never} Throws, and has each gradient fail too, as a promise may swallow the error. */
export function refuse(message) {
  const error = raisedBy(currentCall, failure("NOT_DIFFERENTIABLE", message));
  for (const tape of listeners()) tape.refusal ??= error;
  throw error;
}

/** @type {(step: Step) => void} */
function release({ kept }) {
  for (const array of Object.values(kept)) array.destroy();
}

/** @type {(sums: Sums, varies: Varies) => Inputs} */
const inputsOf = (sums, varies) => ({
  add: (x, gradient) => void (varies(x) && sums.add(x, gradient)),
  addInPlace(inputs, kernel) {
    /** @type {(x: AnyArray, at: number) => boolean} */
    const hasPlace = (x, at) =>
      varies(x) && !mayOverlap(ownRegion(x)) && !inputs.slice(0, at).some((other) => mayShareElements(x, other));
    const places = inputs.map((x, at) => (hasPlace(x, at) ? sums.placeOf(x) : zerosFor(x)));
    kernel(places);
    for (const [at, x] of inputs.entries()) if (varies(x) && !hasPlace(x, at)) sums.add(x, () => places[at]);
  },
});

export class Tape {
  /** @type {Step[]} */
  steps = [];
  /**
   * The arrays that depend on its argument.
   * @type {Set<Region>}
   */
  #variables = new Set();
  /**
   * The one array through which their memory may be written. That of the argument has none.
   * @type {Map<Storage, Region | null>}
   */
  writers = new Map();
  /**
   * Where the steps keep views of each piece of memory.
   * @type {Map<Storage, [kept: Record<string, AnyArray>, key: string][]>}
   */
  #keepers = new Map();
  /**
   * Tapes that its rules have opened for their own use; see rules/gaps.js.
   * @type {Tape[]}
   */
  shadows = [];
  isListening = true;
  /** Whether any call has been given what it follows. */
  isUsed = false;
  isRecorded = Boolean(recordingDevice());
  /** @type {unknown} */
  refusal;

  /**
   * @param {AnyArray[]} leaves Whole arrays, each with a name of its own.
   * @param {boolean} [isShadow] If so, it closes itself at a step that it cannot follow.
   */
  constructor(leaves, isShadow = false) {
    this.isShadow = isShadow;
    for (const { variable, storage } of leaves.map(ownRegion)) {
      this.#variables.add(variable);
      this.writers.set(storage, null);
    }
    tapes.push(this);
  }

  /** @param {unknown} x An array, its region, or anything else. */
  follows(x) {
    const isKnown = this.#variables.has(/** @type {Region} */ ((x instanceof Region ? x : Region.of(x))?.variable));
    this.isUsed ||= isKnown;
    return isKnown;
  }

  /** @type {(call: Call, ruleFor: (varies: Varies, tape: Tape) => Rule | undefined) => void} */
  note(call, ruleFor) {
    const varying = new Set(call.inputs.filter((x) => this.follows(x)));
    if (varying.size === 0 && !call.results.some((x) => this.follows(x))) return;
    if (call.isFinal && this.isShadow) return this.close();
    const varies = (/** @type {any} */ x) => varying.has(x);
    const [rule, kept] = [ruleFor(varies, this), /** @type {Record<string, AnyArray>} */ ({})];
    if (!rule) return;
    for (const [key, array] of Object.entries(rule.kept ?? {})) {
      if (!array) continue;
      kept[key] = held(array);
      const { storage } = ownRegion(array);
      if (!this.#keepers.get(storage)?.push([kept, key])) this.#keepers.set(storage, [[kept, key]]);
    }
    for (const { variable, storage, dtype } of call.results.map(ownRegion)) {
      if (isInteger(dtype)) continue;
      this.#variables.add(variable);
      this.writers.set(storage, variable);
    }
    this.steps.push({ ...call, ...rule, kept, varies });
  }

  /**
   * Copies what its steps keep of memory that is about to be overwritten.
   * @param {Storage} storage
   */
  rescue(storage) {
    for (const [kept, key] of this.#keepers.get(storage) ?? []) {
      const old = kept[key];
      if (ownRegion(old).destroyed) continue;
      const copy = copyOf(ownRegion(old).strides.includes(0) ? viewOf(old, withoutRepeats) : old);
      kept[key] = held(copy.broadcastTo(old.shape));
      for (const array of [old, copy]) array.destroy();
    }
    this.#keepers.delete(storage);
  }

  /**
   * A function that gives the `pattern` of x as it is now, if it has one.
   * @type {(x: AnyArray) => () => AnyArray | undefined}
   */
  patternOf(x) {
    const region = ownRegion(x);
    const step = this.steps.findLast(({ results }) =>
      results.some((one) => ownRegion(one).variable === region.variable),
    );
    return () => {
      const whole = step?.pattern?.();
      return whole && viewOf(whole, () => region);
    };
  }

  /** @param {number} id That of a buffer. */
  storagesOf(id) {
    return [...this.#keepers.keys(), ...this.writers.keys()].filter((storage) => storage.id === id);
  }

  /**
   * The gradients of some leaves, given that of one or more results. A leaf that those do not depend on has none.
   * @param {[result: AnyArray, gradient: AnyArray][]} seeds
   * @param {AnyArray[]} leaves
   * @param {boolean} isLast If so, each step frees what it kept as soon as it has been used.
   */
  pull(seeds, leaves, isLast) {
    const [sums, wasListening, lengths] = [new Sums(), this.isListening, this.shadows.map(({ steps }) => steps.length)];
    this.isListening = false;
    for (const shadow of this.shadows) shadow.isListening = true;
    try {
      for (const [result, seed] of seeds) if (this.follows(result)) sums.add(result, () => seed);
      for (const step of this.steps.toReversed()) {
        scope(() => {
          const grads = step.results.map((result) => sums.take(result));
          if (grads.some(Boolean))
            during(step.name ?? "", () => step.backward(step.kept, grads, inputsOf(sums, step.varies)));
        });
        if (isLast) release(step);
      }
      return leaves.map((leaf) => sums.takeOwn(leaf));
    } finally {
      sums.destroy();
      this.isListening = wasListening;
      // What they heard of this way back has no bearing on the next.
      for (const [at, { steps }] of this.shadows.entries()) steps.splice(lengths[at]).forEach(release);
    }
  }

  get isOpen() {
    return tapes.includes(this);
  }

  close() {
    if (this.isOpen) tapes.splice(tapes.indexOf(this), 1);
    this.steps.splice(0).forEach(release);
    for (const shadow of this.shadows) shadow.close();
  }
}

/** @type {Tape["note"]} Adds a call that has been made to each tape that follows one of its arrays. */
export function note(call, ruleFor) {
  for (const tape of tapes.filter(({ isListening }) => isListening)) tape.note(call, ruleFor);
}
