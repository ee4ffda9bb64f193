// Every contender gets the same inputs: one table of random numbers, repeated from a different
// place for each operand. Any element is then known without keeping a copy of the operand.

import { BFloat16Array, dequantize, HalfArray, randomFloat64Array } from "ferroblas";
import { BLOCKS, madeUpBlocks } from "../pkg-template/check/blocks.js";

/** @import { Case, Operand } from "./cases/case.js" */

/** A prime number of runs of 32, so that nearby rows of a matrix are never alike. */
export const PERIOD = 32 * 31_249;
export const TABLE = randomFloat64Array(PERIOD, -1, 1, 1);

/** Where in the table an operand starts, from its position among the case's operands. */
export const startOf = (/** @type {number} */ place) => (32 * 251 * place) % PERIOD;

export const NARROW = { f16: HalfArray, bf16: BFloat16Array };

/**
 * @param {string} dtype
 * @returns {dtype is keyof typeof BLOCKS}
 */
export const isQuantised = (dtype) => dtype in BLOCKS;

/** A quantised operand has a table of its own: a prime number of the largest blocks. It must be the first operand. */
export const blocksOf = (/** @type {keyof typeof BLOCKS} */ format) => madeUpBlocks(format, 256 * 3907);

/** @type {Map<string, Float32Array | Float64Array | Uint32Array>} */
const tables = new Map();

/**
 * The table as an operand holds it. A complex element takes two numbers.
 * @param {Operand} operand
 */
export function tableOf({ dtype, scale = 1, shift = 0 }) {
  const round = () => {
    const values = TABLE.map((value) => value * scale + shift);
    if (dtype === "bf16" || dtype === "f16") return NARROW[dtype].fromFloats(values).toFloat32Array();
    if (isQuantised(dtype)) return dequantize(blocksOf(dtype), dtype);
    if (dtype === "u32") return Uint32Array.from(values);
    return dtype.endsWith("64") ? values : Float32Array.from(values);
  };
  const key = `${dtype} ${scale} ${shift}`;
  const table = tables.get(key) ?? round();
  tables.set(key, table);
  return table;
}

/**
 * Fills an array with a period, again and again, from `start` in it.
 * @template {Float32Array | Float64Array | Uint8Array} T
 * @param {T} array
 * @param {Float32Array | Float64Array | Uint32Array | Uint8Array} period
 * @param {number} start
 */
export function repeat(array, period, start) {
  for (let at = -start; at < array.length; at += period.length) {
    array.set(period.subarray(Math.max(-at, 0), array.length - at), Math.max(at, 0));
  }
  return array;
}

/** @param {Operand} operand */
export const countOf = ({ shape, dtype }) => shape.reduce((a, b) => a * b, dtype.startsWith("c") ? 2 : 1);

/**
 * All of an f32 operand.
 * @param {Operand} operand
 * @param {number} place
 */
export const hostArray = (operand, place) =>
  repeat(new Float32Array(countOf(operand)), tableOf(operand), startOf(place));

/**
 * Some places in the output, and a function that throws unless it is given the right numbers for them.
 * @param {Case} task
 */
export function checkerOf({ operands, output, expected }) {
  const elements = Object.entries(operands).map(([name, operand], place) => {
    const [table, start] = [tableOf(operand), startOf(place)];
    const step = operand.shape[1] + 1;
    return [
      name,
      (/** @type {number} */ i) =>
        operand.diagonal && i % step === 0 ? operand.diagonal : table[(start + i) % table.length],
    ];
  });
  const last = countOf(operands[output]) - 1;
  const places = [...new Set([0, 0.13, 0.29, 0.41, 0.57, 0.73, 0.89, 1].map((share) => Math.round(share * last)))];
  const wanted = places.map((place) => expected(place, Object.fromEntries(elements)));
  const { dtype } = operands[output];
  const tolerance = (dtype.endsWith("64") || dtype === "u32" ? 1e-10 : 1e-3) * Math.max(...wanted.map(Math.abs));
  /** @type {(found: number[], slack?: number) => void} */
  const check = (found, slack = 1) => {
    const at = wanted.findIndex((value, i) => !(Math.abs(found[i] - value) <= slack * tolerance));
    if (at >= 0) throw new Error(`wrong result: element ${places[at]} is ${found[at]}, not ${wanted[at]}`);
  };
  return { places, check };
}
