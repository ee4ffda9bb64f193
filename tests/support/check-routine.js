// Calls a routine once, in a randomly drawn setting, and compares all its memory with the oracle.

import assert from "node:assert";
import * as ferroblas from "ferroblas";
import { Dense } from "./dense.js";
import { same } from "./expect.js";
import { matrixLayout, PRECISIONS, place, vectorLayout } from "./placement.js";

const CANARY = -1e10;
const isArray = (arg) => /^[xyABC]$/.test(arg);
const isVector = (arg) => /^[xy]$/.test(arg);

function drawScalar(name, random, { parts, round }) {
  const special = { alpha: [1, 0], beta: [0, 0, 1] }[name] ?? [];
  const general = [random.between(-2, 2), parts === 2 ? random.between(-2, 2) : 0].map(round);
  return random.pick([general, general, general, general, ...special.map((value) => [value, 0])]);
}

function drawSetting(routine, random, fixed) {
  const precision = PRECISIONS[routine.precision];
  const setting = { onGpu: random.pick([true, true, false]), gpuScalars: random.pick([false, false, true]) };
  for (const arg of routine.args) {
    if (arg.startsWith("trans")) setting[arg] = random.pick(["no-transpose", "transpose"]);
    if (arg === "alpha" || arg === "beta") setting[arg] = drawScalar(arg, random, precision);
  }
  Object.assign(setting, fixed);
  setting.m ??= setting.n;
  const aligned = setting.aligned ?? random.pick([true, false]);
  setting.layout ??= random.pick(["row-major", "column-major"]);
  setting.places = {};
  for (const arg of routine.args.filter(isArray)) {
    setting.places[arg] = {
      offset: random.pick(aligned ? [0, 4] : [0, 1, 2, 3]),
      inc: aligned ? 1 : random.pick(routine.forward ? [1, 2, 3] : [1, 2, -1, -3]),
      stride: setting.onGpu && !aligned ? random.pick([1, 1, 2]) : 1,
      padding: aligned ? "align" : random.pick([0, 1, 3]),
      // Each GPU matrix has a layout of its own.
      layout: setting.onGpu && !fixed.layout ? random.pick(["row-major", "column-major"]) : setting.layout,
    };
  }
  return setting;
}

function within(actual, [re, im, size], terms, { epsilon, parts }, label) {
  const error = Math.abs(actual[0] - re) + (parts === 2 ? Math.abs(actual[1] - im) : 0);
  // A complex product has two real products in each part.
  const bound = terms * parts * epsilon * size;
  if (!(error <= bound)) assert.fail(`${label()} is ${[...actual]}, not ${[re, im]}: off by ${error}, over ${bound}`);
}

function compare(placed, after, expected, precision, label) {
  const { parts } = precision;
  const untouched = after.slice();
  for (let i = 0; i < expected.rows; i++) {
    for (let j = 0; j < expected.cols; j++) {
      const at = placed.layout.slot(i, j) * parts;
      if (Number.isNaN(at)) continue;
      within(
        after.subarray(at, at + parts),
        expected.at(i, j),
        expected.terms,
        precision,
        () => `${label}(${i}, ${j})`,
      );
      untouched.set(placed.before.subarray(at, at + parts), at);
    }
  }
  same(untouched, placed.before, `${label} outside the output`);
}

/** `fixed` has the sizes, and whatever else of the setting is not to be drawn. */
export async function checkRoutine(device, routine, random, fixed) {
  const precision = PRECISIONS[routine.precision];
  const { Host, Flat, Complex, parts, round } = precision;
  const setting = drawSetting(routine, random, fixed);
  const label = `${routine.name} ${JSON.stringify(setting)}`;
  const names = routine.args.filter(isArray);
  const shapes = routine.shapes?.(setting) ?? {};
  const shapeOf = (name) => shapes[name] ?? (isVector(name) ? [setting.n, 1] : [setting.m, setting.n]);
  const draw = () => [round(random.between(-1, 1)), parts === 2 ? round(random.between(-1, 1)) : 0];
  const values = Object.fromEntries(names.map((name) => [name, new Dense(...shapeOf(name), draw)]));
  const expected = routine.result({ ...setting, ...values });

  const isZero = (scalar) => scalar?.every((part) => part === 0);
  const placed = {};
  for (const name of names) {
    const isOutput = name in expected;
    const ignored = isZero(isOutput ? setting.beta : setting.alpha);
    const dense = ignored ? values[name].map(() => [Number.NaN, Number.NaN]) : values[name];
    const layout = isVector(name)
      ? vectorLayout(dense.rows, setting.places[name])
      : matrixLayout(dense.rows, dense.cols, setting.places[name]);
    placed[name] = {
      layout,
      ...place(dense, layout, isOutput ? CANARY : Number.NaN, precision, setting.onGpu && device),
    };
  }
  const scalar = (value) => {
    if (!setting.gpuScalars) return Complex ? new Complex(...value) : value[0];
    const vector = ferroblas.GpuVector.zeros(device, 2, Host).subarray(1);
    vector.write(Flat.from(value.slice(0, parts)));
    return vector;
  };
  const args = routine.args.flatMap((arg) => {
    if (isArray(arg)) return [placed[arg].argument, placed[arg].layout.step];
    return [Array.isArray(setting[arg]) ? scalar(setting[arg]) : setting[arg]];
  });
  const key = Object.keys(expected).find((name) => !isArray(name));
  const out = key && setting.gpuScalars ? scalar([7, 7]) : undefined;
  const result = await ferroblas[routine.name](device, ...args, names.every(isVector) ? out : setting.layout);

  const keys = Object.keys(expected).filter((name) => (isArray(name) ? !setting.onGpu : !out));
  assert.deepStrictEqual(Object.keys(result), keys, label);
  if (key) {
    const returned = Complex ? [result[key]?.re, result[key]?.im] : [result[key]];
    const answer = out ? await out.read(new Flat(parts)) : returned;
    within(answer, expected[key].at(0, 0), expected[key].terms, precision, () => `${label} ${key}`);
  }
  for (const name of names) {
    const { before, after } = placed[name];
    if (name in expected)
      compare(placed[name], await after(result[name]), expected[name], precision, `${label} ${name}`);
    if (!(name in expected) || !setting.onGpu) same(await after(), before, `${label} input ${name}`);
  }
}
