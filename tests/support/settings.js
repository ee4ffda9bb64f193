// Draws what a call's sizes leave open: options, scalars, and where its arrays lie.

import { PRECISIONS } from "./placement.js";

export const isArray = (arg) => /^[xyABC]$/.test(arg);
export const isVector = (arg) => /^[xy]$/.test(arg);
export const isScalar = (arg) => ["alpha", "beta", "c", "s", "sb"].includes(arg);

const OPTIONS = { uplo: ["lower", "upper"], diag: ["unit", "non-unit"], side: ["left", "right"] };

function drawScalar(name, random, isComplex, round) {
  const special = { alpha: [1, 0], beta: [0, 0, 1] }[name] ?? [];
  const general = [random.between(-2, 2), isComplex ? random.between(-2, 2) : 0].map(round);
  return random.pick([general, general, general, general, ...special.map((value) => [value, 0])]);
}

export function drawSetting(routine, random, fixed) {
  const { parts, round } = PRECISIONS[routine.precision];
  const trans = routine.trans ?? ["no-transpose", "transpose", "conjugate-transpose"].slice(0, 1 + parts);
  const setting = { onGpu: random.pick([true, true, false]), gpuScalars: random.pick([false, false, true]) };
  for (const arg of routine.args) {
    if (arg.startsWith("trans")) setting[arg] = random.pick(trans);
    if (arg in OPTIONS) setting[arg] = random.pick(OPTIONS[arg]);
    if (["k", "kl", "ku"].includes(arg)) setting[arg] = random.pick([0, 1, 2, 5, 31, 70]);
    if (isScalar(arg)) setting[arg] = drawScalar(arg, random, parts === 2 && !routine.reals?.includes(arg), round);
    if (arg === "param")
      setting.param = [random.pick([-2, -1, 0, 1]), ...[1, 2, 3, 4].map(() => round(random.between(-2, 2)))];
  }
  Object.assign(setting, fixed);
  if (!routine.args.includes("m")) setting.m = setting.n;
  const aligned = setting.aligned ?? random.pick([true, false]);
  setting.layout ??= random.pick(["row-major", "column-major"]);
  setting.places = {};
  for (const arg of routine.args.filter(isArray)) {
    // Each GPU matrix has a layout of its own.
    const ownLayout = setting.onGpu && !fixed.layout && routine.storage !== "packed";
    setting.places[arg] = {
      offset: random.pick(aligned ? [0, 4] : [0, 1, 2, 3]),
      inc: aligned ? 1 : random.pick(routine.forward ? [1, 2, 3] : [1, 2, -1, -3]),
      stride: setting.onGpu && !aligned ? random.pick([1, 1, 2]) : 1,
      padding: aligned ? "align" : random.pick([0, 1, 3]),
      layout: ownLayout ? random.pick(["row-major", "column-major"]) : setting.layout,
    };
  }
  return setting;
}
