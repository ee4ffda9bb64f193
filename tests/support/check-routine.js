// Calls a routine once, in a randomly drawn setting, and compares all its memory with the oracle.

import assert from "node:assert";
import * as ferroblas from "ferroblas";
import { Dense } from "./dense.js";
import { same } from "./expect.js";
import { matrixLayout, PRECISIONS, place, realOf, vectorLayout } from "./placement.js";
import { drawSetting, isArray, isScalar, isVector } from "./settings.js";
import { specialise, specialLayout } from "./structures.js";

const CANARY = -1e10;
const INDEX = { Host: Uint32Array, Flat: Uint32Array, parts: 1, epsilon: 0 };
const isZero = (scalar) => scalar?.every((part) => part === 0);

function within(actual, [re, im, size], terms, { epsilon, parts }, label) {
  const error = Math.abs(actual[0] - re) + (parts === 2 ? Math.abs(actual[1] - im) : 0);
  // A complex product has two real products in each part.
  const bound = terms * parts * epsilon * size;
  if (!(error <= bound)) assert.fail(`${label()} is ${[...actual]}, not ${[re, im]}: off by ${error}, over ${bound}`);
}

/** Checks that only the output's own places changed, and returns what they hold. */
function extract({ layout, before }, after, { rows, cols }, { parts }, label) {
  const untouched = after.slice();
  const found = new Dense(rows, cols, (i, j) => {
    const at = layout.slot(i, j) * parts;
    if (Number.isNaN(at)) return [0, 0];
    untouched.set(before.subarray(at, at + parts), at);
    return [after[at], parts === 2 ? after[at + 1] : 0];
  });
  same(untouched, before, `${label} outside the output`);
  return found;
}

function compare(found, expected, layout, precision, label) {
  expected.map((wanted, i, j) => {
    if (layout.slot(i, j) !== undefined)
      within(found.at(i, j), wanted, expected.terms, precision, () => `${label}(${i}, ${j})`);
    return wanted;
  });
}

/** Each array as the oracle sees it, as it is to be stored, and where. */
function drawArrays(routine, setting, random) {
  const { parts, round } = PRECISIONS[routine.precision];
  const shapes = routine.shapes?.(setting) ?? {};
  const draw = () => [round(random.between(-1, 1)), parts === 2 ? round(random.between(-1, 1)) : 0];
  const describe = (name) => {
    const dense = new Dense(...(shapes[name] ?? (isVector(name) ? [setting.n, 1] : [setting.m, setting.n])), draw);
    const [kind, spot] = [routine.structure?.[name], setting.places[name]];
    if (!kind)
      return {
        meant: dense,
        kept: dense,
        layout: isVector(name) ? vectorLayout(dense.rows, spot) : matrixLayout(dense.rows, dense.cols, spot),
      };
    // A call with nothing to add may leave even the rubbish alone.
    const adds = !isZero(setting.alpha) && (routine.level === 2 || setting.k !== 0);
    const { meant, kept, isStored } = specialise(dense, kind, routine.storage, setting, round, adds);
    return { meant, kept, layout: specialLayout(dense, isStored, routine.storage, setting, spot) };
  };
  return Object.fromEntries(routine.args.filter(isArray).map((name) => [name, describe(name)]));
}

/** `fixed` has the sizes, and whatever else of the setting is not to be drawn. */
export async function checkRoutine(device, routine, random, fixed) {
  const precision = PRECISIONS[routine.precision];
  const setting = drawSetting(routine, random, fixed);
  const label = `${routine.name} ${JSON.stringify(setting)}`;
  const arrays = drawArrays(routine, setting, random);
  const given = { ...setting, round: precision.round };
  for (const [name, { meant }] of Object.entries(arrays)) given[name] = meant;
  const expected = routine.result(given);

  const placed = {};
  for (const [name, { kept, layout }] of Object.entries(arrays)) {
    const isOutput = name in expected;
    const ignored = isZero(isOutput && !routine.overwrites ? setting.beta : setting.alpha);
    const dense = ignored ? kept.map(() => [Number.NaN, Number.NaN]) : kept;
    placed[name] = {
      layout,
      ...place(dense, layout, isOutput ? CANARY : Number.NaN, precision, setting.onGpu && device),
    };
  }
  const scalar = (value, { Host, Flat, Complex, parts }) => {
    if (!setting.gpuScalars) return Complex ? new Complex(...value) : value[0];
    const vector = ferroblas.GpuVector.zeros(device, 2, Host).subarray(1);
    vector.write(Flat.from(value.slice(0, parts)));
    return vector;
  };
  const isPacked = (name) => name === "A" && routine.storage === "packed";
  const args = routine.args.flatMap((arg) => {
    if (isArray(arg)) return isPacked(arg) ? [placed[arg].argument] : [placed[arg].argument, placed[arg].layout.step];
    if (isScalar(arg))
      return [scalar(setting[arg], routine.reals?.includes(arg) ? realOf(routine.precision) : precision)];
    return [arg === "param" ? precision.Host.from(setting.param) : setting[arg]];
  });
  const key = Object.keys(expected).find((name) => !isArray(name));
  const answerType = { real: realOf(routine.precision), index: INDEX, d: PRECISIONS.d }[routine.answer] ?? precision;
  const out = key && setting.gpuScalars ? scalar([7, 7], answerType) : undefined;
  const result = await ferroblas[routine.name](device, ...args, routine.level === 1 ? out : setting.layout);

  const keyOf = (name) => (isPacked(name) ? "AP" : name);
  const keys = Object.keys(expected).filter((name) => (isArray(name) ? !setting.onGpu : !out));
  assert.deepStrictEqual(Object.keys(result), keys.map(keyOf), label);
  if (key) {
    const returned = answerType.Complex ? [result[key]?.re, result[key]?.im] : [result[key]];
    const answer = out ? await out.read(new answerType.Flat(answerType.parts)) : returned;
    within(answer, expected[key].at(0, 0), expected[key].terms, answerType, () => `${label} ${key}`);
  }
  for (const [name, array] of Object.entries(placed)) {
    if (!(name in expected) || !setting.onGpu) same(await array.after(), array.before, `${label} input ${name}`);
    if (!(name in expected)) continue;
    const found = extract(array, await array.after(result[keyOf(name)]), expected[name], precision, `${label} ${name}`);
    if (!routine.residual) compare(found, expected[name], array.layout, precision, `${label} ${name}`);
    else
      compare(expected[name], withSlack(routine.residual(given, found)), array.layout, precision, `${label} residual`);
  }
}

/** The contract's bound for a solve, at its tighter factor: 3 · (order + 1). */
const withSlack = (residual) => Object.assign(residual, { terms: 3 * (residual.terms + 1) });
