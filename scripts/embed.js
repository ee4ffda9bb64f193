// Writes the wasm as ASCII text for pkg-template/wasm-unpacking.js. Base64 would cut across the bytes, which
// makes the compressed package a third larger; here a byte or a number is mostly one character.

import { ENDINGS, LETTERS, RUNS } from "../pkg-template/wasm-steps.js";
import { splitWasm } from "./split-wasm.js";

// The last two letters, } and ~, lead the spellings of the rarer bytes.
const SINGLES = [...LETTERS.slice(0, -2)];
const PAIRS = [...LETTERS.slice(-2)].flatMap((lead) => SINGLES.map((letter) => lead + letter));

/**
 * Each byte's spelling, and then the text.
 * @param {number[]} bytes
 */
function spellBytes(bytes) {
  const counts = new Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const common = [...counts.keys()].sort((a, b) => counts[b] - counts[a]).slice(0, SINGLES.length);
  // A common letter stands for itself, since brotli knows English words.
  const kept = SINGLES.filter((letter) => common.includes(letter.charCodeAt(0)));
  const [singles, pairs] = [SINGLES.filter((letter) => !kept.includes(letter)), [...PAIRS]];
  const spellings = counts.map(
    (_, byte) =>
      kept.find((letter) => letter.charCodeAt(0) === byte) ?? (common.includes(byte) ? singles : pairs).shift(),
  );
  return [spellings.join(""), bytes.map((byte) => spellings[byte]).join("")];
}

/** @type {(value: number) => string} */
const spellNumber = (value) =>
  value < ENDINGS ? LETTERS[value] : LETTERS[ENDINGS + ((value - ENDINGS) & 31)] + spellNumber((value - ENDINGS) >> 5);

/**
 * Returns the source of a module.
 * @param {Uint8Array} wasm
 */
export function embed(wasm) {
  const { steps, streams } = splitWasm(wasm);
  const [SPELLINGS, runs] = spellBytes(streams[RUNS]);
  const STREAMS = streams.map((stream, at) => (at === RUNS ? runs : stream.map(spellNumber).join("")));
  return Object.entries({ LENGTH: wasm.length, STEPS: steps, SPELLINGS, STREAMS })
    .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`)
    .join("");
}
