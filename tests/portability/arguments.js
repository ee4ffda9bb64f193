// Draws arguments for any export from its declaration alone, so that new ones need no entry here.
// Arrays are square or as long as a side, which suits most calls; the caller draws again if not.

import * as ferroblas from "ferroblas";
import { BLOCKS } from "../../pkg-template/check/blocks.js";

const { GpuVector, QuantizedMatrix } = ferroblas;
export const classOf = (name) => ferroblas[name] ?? globalThis[name];
const quantised = new WeakMap();

/** These hold data, so each is made once. */
function quantisedMatrix(device, side, format) {
  const made = quantised.get(device) ?? quantised.set(device, {}).get(device);
  const [length, size] = BLOCKS[format];
  made[format + side] ??= QuantizedMatrix.from(
    device,
    new Uint8Array(side * Math.ceil(side / length) * size),
    side,
    side,
    format,
  );
  return made[format + side];
}

/**
 * Makes the operands of one call: all aligned, or each anywhere and in either layout. `owned` gets those to
 * destroy.
 */
export function zeroOperands(device, random, owned) {
  const aligned = random.pick([true, true, false]);
  const vector = (length, type) => {
    const offset = aligned ? 0 : random.pick([0, 1]);
    owned.push(GpuVector.zeros(device, length + offset, classOf(type)));
    return owned.at(-1).subarray(offset);
  };
  const matrix = (side, type) => {
    if (type.startsWith("Q")) return quantisedMatrix(device, side, type);
    const whole = vector(side * side, type).asMatrix(side, side);
    return !aligned && random.pick([true, false]) ? whole.transposed() : whole;
  };
  const scalarsOnGpu = random.pick([false, false, false, true]);
  const scalar = (type, value) => {
    if (scalarsOnGpu) return vector(1, type);
    return type.startsWith("Complex") ? new (classOf(type.replace("Array", "")))(value, 0) : value;
  };
  return { aligned, vector, matrix, scalar };
}

function routineArguments({ level, params }, random, { aligned, vector, matrix, scalar, sides }) {
  const side = random.pick(sides ?? (level === 1 ? [9, 4099, 2 ** 22] : [9, 100, 1028, 2560]));
  const isBatch = params.some(({ name }) => name === "batchCount");
  const number = (name) => {
    if (name.startsWith("inc")) return aligned ? 1 : random.pick([1, -1, 2]);
    if (name.startsWith("ld")) return side;
    if (name.startsWith("stride")) return side * side;
    if (name === "batchCount") return 2;
    return level === 2 && name.startsWith("k") ? random.pick([2, side >> 2]) : random.pick([side, side, side, 8]);
  };
  const makers = {
    choice: ({ values }) => random.pick(values),
    number: ({ name }) => number(name),
    scalar: ({ values }) => scalar(values[0], random.pick([0.5, 0.5, 0.5, 1, 0])),
    host: ({ values }) => classOf(values[0]).of(random.pick([-1, 0, 1]), 1, 2, 3, 4),
    vector: ({ name, values, result }) =>
      vector(result ? 1 : (isBatch || name === "AP" ? side : 1) * 2 * side, values[0]),
    matrix: ({ values }) => matrix(side, values[0]),
  };
  return params.map((param) => makers[param.kind](param));
}

function operationArguments({ params }, random, { vector, matrix, scalar, sides }, wanted) {
  const side = random.pick(sides ?? [8, 64, 256, 2048]);
  const favourite = random.pick([...Object.values(wanted), "Float32Array", ...params[0].values]);
  const [asMatrices, listLength] = [random.pick([0.1, 0.9, 0.5]), random.pick([0, 0, 2, 3])];
  const typeOf = ({ name, values }) => wanted[name] ?? (values.includes(favourite) ? favourite : values[0]);
  const makers = {
    flag: ({ name }) => wanted[name] ?? random.pick([false, true]),
    axis: () => random.pick([0, 1]),
    number: () => random.pick([side, 4, 64]),
    scalar: ({ values }) => scalar(values.includes(favourite) ? favourite : values[0], random.pick([0.5, 0.5, 0])),
    vector: (param) => vector(random.pick([side, side, side, side / 2, 1]), typeOf(param)),
    matrix: (param) => matrix(side, typeOf(param)),
    array: (param) =>
      makers[typeOf(param).startsWith("Q") || random.between(0, 1) < asMatrices ? "matrix" : "vector"](param),
  };
  // The more options there are, the fewer must be given for them to agree.
  const shareOfOptions = Math.min(0.5, 2 / params.filter(({ optional }) => optional).length);
  const draw = (param) => {
    if (param.optional && !wanted[param.name] && random.between(0, 1) > shareOfOptions) return undefined;
    const make = () => makers[param.kind](param);
    return param.listed && listLength > 0 && random.pick([true, true, false])
      ? Array.from({ length: listLength }, make)
      : make();
  };
  const options = params.filter(({ named }) => named).map((param) => [param.name, draw(param)]);
  return [...params.filter(({ named }) => !named).map(draw), Object.fromEntries(options)];
}

/** `operands` is like what `zeroOperands` gives. `wanted` may hold element types and flags, by their parameters' names. */
export const drawArguments = (signature, random, operands, wanted = {}) =>
  (signature.level ? routineArguments : operationArguments)(signature, random, operands, wanted);
