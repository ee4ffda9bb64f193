// Runs a step again and again, without waiting for the host in between.

import { ownRegion } from "../arrays/handles.js";
import { isSameShape, shown } from "../arrays/shapes.js";
import { checkCount, during, invalid, summary } from "../errors.js";
import { copyOf } from "../primitives.js";
import { record } from "../program.js";
import { checkProgressOptions } from "../progress-options.js";
import { isPromise } from "../realms.js";
import { refuseIfRecording, unlessSet } from "../recording.js";
import { operand } from "./composing.js";
import { anyExpr as expr } from "./expr.js";
import { zeros } from "./making.js";
import { keep, scope } from "./scope.js";
import { arraysIn, mapArrays } from "./trees.js";

/**
 * @import { GpuVector } from "../classes/GpuVector.js"
 * @import { AnyArray } from "./composing.js"
 * @import { Operand } from "./types.js"
 */

/** The steps are counted in f32, so that their number widens no expression. */
export const MAX_STEPS = 2 ** 24;
/** It looks after twice as many steps each time, until those take about this long. */
const LOOK_MS = 50;

/** @type {(state: unknown, step: unknown, options: any) => void} */
function checkArguments(state, step, options) {
  if (arraysIn(state, "state").size === 0) throw invalid("state must have at least one GPU array");
  if (typeof step !== "function") throw invalid(`step must be a function; received ${summary(step)}`);
  checkProgressOptions(options ?? {}, ["max", "until"]);
  const { max, until } = options ?? {};
  if (max === undefined && until === undefined)
    throw invalid("it needs the option max, until or both, or it would never end");
  if (max !== undefined) checkCount("max", max, MAX_STEPS);
  if (until !== undefined && typeof until !== "function")
    throw invalid(`until must be a function; received ${summary(until)}`);
}

/** @type {(state: unknown, next: unknown) => void} */
function replace(state, next) {
  if (isPromise(next)) throw invalid("step must not be async");
  const [targets, sources] = [arraysIn(state, "state"), arraysIn(next, "state")];
  const odd = [...targets.keys(), ...sources.keys()].find((place) => targets.has(place) !== sources.has(place));
  if (odd) throw invalid(`step must return what it is given, but ${odd} is ${targets.has(odd) ? "missing" : "new"}`);
  const roots = [...targets.values()].map(ownRegion);
  const pairs = [...targets].flatMap(([place, target]) => {
    const source = sources.get(place);
    if (!isSameShape(source.shape, target.shape) || source.dtype !== target.dtype)
      throw invalid(
        `step must keep each shape and type, but ${place} was ${target.description}, and becomes ${source.description}`,
      );
    // Another array of the state may be replaced before this one is.
    const isShared = roots.includes(ownRegion(source).root) && ownRegion(source).root !== ownRegion(target);
    return source === target ? [] : [[target, isShared ? copyOf(source) : source]];
  });
  for (const [target, source] of pairs) expr.into(target)`${source}`;
}

/** @type {(test: unknown) => AnyArray} */
function verdictOf(test) {
  const array = operand(test, "what until returns");
  if (array.size !== 1)
    throw invalid(`until must return one element; received shape ${shown(array.shape)}. Use all or any`);
  return array.reshape(1);
}

/**
 * @typedef {object} Loop
 * @property {((i: AnyArray) => void)[]} turns The steps, which work in place. After the last, the first has its turn again.
 * @property {(steps: AnyArray) => AnyArray} [ask] Gives one element. It is needed if there are several turns.
 * @property {number} max
 * @property {AbortSignal} [signal]
 * @property {(steps: number) => unknown} [onLook] It is awaited.
 */

/**
 * What `iterate` does once it has its own state. It resolves to the number of steps.
 * @type {(device: GPUDevice, loop: Loop) => Promise<number>}
 */
export async function iterateInPlace(device, { turns, ask, max, signal, onLook }) {
  const [count, isDone] = keep([zeros(1, { device }), zeros(1, { device })]);
  const decide = (/** @type {unknown} */ verdict) =>
    void expr.into(isDone)`${isDone} || ${verdict} != 0 || ${count} >= ${max}`;

  /** @param {Loop["turns"][0]} turn */
  function advance(turn) {
    turn(count);
    expr.into(count)`${count} + 1`;
  }
  /** @param {Loop["turns"][0]} turn */
  function advanceUnlessDone(turn) {
    let verdict;
    unlessSet(ownRegion(isDone), () => {
      advance(turn);
      verdict = ask?.(count);
    });
    decide(verdict);
  }

  let program;
  try {
    if (ask) scope(() => decide(ask(count)));
    program = await record(device, () => turns.forEach(ask ? advanceUnlessDone : advance));
    let [steps, stretch, hasEnded] = [0, 1, ask && (await isDone.item())];
    while (steps < max && !hasEnded) {
      signal?.throwIfAborted();
      const [start, { run }] = [performance.now(), program];
      const runs = Array.from({ length: Math.min(stretch, Math.ceil((max - steps) / turns.length)) }, run, program);
      [steps, hasEnded] = await Promise.all([count.item(), ask && isDone.item(), ...runs]);
      if (performance.now() - start < LOOK_MS / 2) stretch *= 2;
      await onLook?.(steps);
    }
    return steps;
  } finally {
    for (const one of [program, count, isDone]) one?.destroy();
  }
}

/**
 * Repeats a step on the GPU, without waiting for JavaScript in between.
 *
 * It ends exactly as if it had asked `until` before each step. `step` and `until` are called only to be recorded, so
 * the rules of `record` hold in them. Everything but the last state is freed.
 * @param {State} state An array, or any nest of lists and objects of them. It is copied, and stays as it is.
 * @param {(state: State, i: GpuVector) => import("./types.js").Like<State>} step Gets the state, and the number of the
 *   step from 0 in an array of one f32. It returns the next state, with the same shapes and types.
 * @option max The most steps. By default 2²⁴, which is the limit.
 * @option until Gets the state, and returns an array of one element that is not 0 once it should end. By default only
 *   `max` ends it.
 * @option signal An `AbortSignal`, which stops it. By default there is none.
 * @option onProgress Gets `{ steps }` now and then. By default there is none.
 * @returns {Promise<{ state: State, steps: number }>} A promise of `{ state, steps }`: the last state, and how many
 *   steps were taken.
 * @throws `INVALID_ARGUMENT` if it has neither `max` nor `until`, or a step changes a shape or a type.
 * @python jax.lax.while_loop, jax.lax.fori_loop
 * @job loop, simulation, time steps, fixed point
 * @example
 * const { state, steps } = await iterate(array([100, 3]), (x) => expr`${x} / 2`, { until: (x) => expr.max`${x} < 1` });
 * console.log(await state.toArray(), steps); // → [25, 0.75] 2
 * @template State
 * @param {{ max?: number, until?: (state: State) => Operand, signal?: AbortSignal,
 *   onProgress?: (progress: { steps: number }) => void }} options
 */
export async function iterate(state, step, options) {
  refuseIfRecording("iterate");
  during("iterate", () => checkArguments(state, step, options));
  const { max = MAX_STEPS, until, signal, onProgress } = options;
  signal?.throwIfAborted();
  const own = during("iterate", () => scope(() => mapArrays(state, (array) => copyOf(operand(array, "state")))));
  const arrays = keep([...arraysIn(own, "state").values()]);
  const ask = () => {
    const test = until?.(own);
    return during("iterate", () => verdictOf(test));
  };
  /** @param {any} count */
  function turn(count) {
    const next = step(own, count);
    during("iterate", () => replace(own, next));
  }
  const onLook = (/** @type {number} */ steps) => void onProgress?.({ steps });
  try {
    const steps = await iterateInPlace(arrays[0].device, { turns: [turn], ask: until && ask, max, signal, onLook });
    return { state: own, steps };
  } catch (error) {
    for (const array of arrays) array.destroy();
    throw error;
  }
}
