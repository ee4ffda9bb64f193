// Made-up blocks in each quantised format, most of which `quantize` cannot make.

import { toHalf } from "../half.js";

/**
 * The weights and the bytes in a block, the places of its f16 numbers, and a size for those that keeps weights under 2.
 * @type {Record<import("../index.js").QuantizedFormat, [number, number, number[], number]>}
 */
export const BLOCKS = {
  Q8_0: [32, 34, [0], 2 ** -6],
  Q4_0: [32, 18, [0], 2 ** -2],
  Q4_1: [32, 20, [0, 2], 2 ** -3],
  Q5_0: [32, 22, [0], 2 ** -3],
  Q5_1: [32, 24, [0, 2], 2 ** -4],
  Q4_K: [256, 144, [0, 2], 2 ** -9],
  Q5_K: [256, 176, [0, 2], 2 ** -10],
  Q6_K: [256, 210, [208], 2 ** -11],
};

/**
 * Random bytes for `count` weights. Every seventh block is so small that its f16 numbers are subnormal.
 * @type {(format: import("../index.js").QuantizedFormat, count: number, seed?: number) => Uint8Array<ArrayBuffer>}
 */
export function madeUpBlocks(format, count, seed = 0) {
  const [length, size, units, largest] = BLOCKS[format];
  let state = seed + 1;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const bytes = Uint8Array.from({ length: (count / length) * size }, () => 256 * next());
  for (let block = 0; block < count / length; block++) {
    const halves = units.map(() => toHalf((2 * next() - 1) * (block % 7 === 3 ? 2 ** -17 : largest)));
    for (const [which, at] of units.entries()) bytes.set([halves[which], halves[which] >> 8], block * size + at);
  }
  return bytes;
}
