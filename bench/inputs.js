// Every contender gets the same inputs: one table of random numbers, repeated from a different
// place for each operand. Any element is then known without keeping a copy of the operand.

import { BFloat16Array, randomFloat64Array } from "ferroblas";

/** @import { Case, Operand } from "./cases/case.js" */

/** Twice a prime, so that no two rows of a matrix are alike. */
const PERIOD = 1_000_018;
const TABLE = randomFloat64Array(PERIOD, -1, 1, 1);

/**
 * One period of an operand's numbers. A complex element takes two.
 * @param {Operand} operand
 * @param {number} place Its position among the case's operands.
 */
export function periodOf({ dtype, scale = 1, shift = 0 }, place) {
  const values = TABLE.map((_, i) => TABLE[(i + 7919 * place) % PERIOD] * scale + shift);
  if (dtype === "bf16") return BFloat16Array.fromFloats(values).toFloat32Array();
  return dtype === "f64" ? values : Float32Array.from(values);
}

/** @param {Operand} operand */
export const countOf = ({ shape, dtype }) => shape.reduce((a, b) => a * b, dtype === "c32" ? 2 : 1);

/**
 * All of an f32 operand.
 * @param {Operand} operand
 * @param {number} place
 */
export function hostArray(operand, place) {
  const [period, array] = [periodOf(operand, place), new Float32Array(countOf(operand))];
  for (let at = 0; at < array.length; at += PERIOD) array.set(period.subarray(0, array.length - at), at);
  return array;
}

/**
 * Some places in the output, and a function that throws unless it is given the right numbers for them.
 * @param {Case} task
 */
export function checkerOf({ operands, output, expected }) {
  const elements = Object.entries(operands).map(([name, operand], place) => {
    const period = periodOf(operand, place);
    const step = operand.shape[1] + 1;
    return [
      name,
      (/** @type {number} */ i) => (operand.diagonal && i % step === 0 ? operand.diagonal : period[i % PERIOD]),
    ];
  });
  const last = countOf(operands[output]) - 1;
  const places = [...new Set([0, 0.13, 0.29, 0.41, 0.57, 0.73, 0.89, 1].map((share) => Math.round(share * last)))];
  const wanted = places.map((place) => expected(place, Object.fromEntries(elements)));
  const tolerance = (operands[output].dtype === "f64" ? 1e-10 : 1e-3) * Math.max(...wanted.map(Math.abs));
  /** @type {(found: number[], slack?: number) => void} */
  const check = (found, slack = 1) => {
    const at = wanted.findIndex((value, i) => !(Math.abs(found[i] - value) <= slack * tolerance));
    if (at >= 0) throw new Error(`wrong result: element ${places[at]} is ${found[at]}, not ${wanted[at]}`);
  };
  return { places, check };
}
