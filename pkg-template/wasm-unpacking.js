// Rebuilds a wasm from the text that scripts/embed.js writes.

import * as STEP from "./wasm-steps.js";

/** @typedef {{ LENGTH: number, STEPS: number[][], SPELLINGS: string, STREAMS: string[] }} Packed */

/** @type {(text: Uint8Array, spellings: string) => Uint8Array} In the text, } and ~ lead a second character. */
function bytesOf(text, spellings) {
  const meanings = new Uint8Array(384);
  for (const [byte, spelling] of (spellings.match(/[}~]?./g) ?? []).entries()) {
    const code = spelling.charCodeAt(0);
    meanings[code < 125 ? code : (code - 124) * 128 + spelling.charCodeAt(1)] = byte;
  }
  // Decoded in place: each byte takes at least one character, so the writing never overtakes the reading.
  for (let at = 0, count = 0; at < text.length; at++) {
    const code = text[at];
    text[count++] = meanings[code < 125 ? code : (code - 124) * 128 + text[++at]];
  }
  return text;
}

/** @param {Packed} packed */
export function unpacked({ LENGTH, STEPS, SPELLINGS, STREAMS }) {
  const streams = STREAMS.map((text) => new TextEncoder().encode(text));
  const [runs, places, wasm] = [
    bytesOf(streams[STEP.RUNS], SPELLINGS),
    new Int32Array(STREAMS.length),
    new Uint8Array(LENGTH),
  ];
  const digits = Int8Array.from({ length: 128 }, (_, code) => STEP.LETTERS.indexOf(String.fromCharCode(code)));
  let [at, address, frame, start] = [0, 0, 0, 0];

  function number(/** @type {number} */ stream) {
    let value = 0;
    for (let shift = 0, digit = STEP.ENDINGS; digit >= STEP.ENDINGS; shift += 5) {
      digit = digits[streams[stream][places[stream]++]];
      value += digit << shift;
    }
    return value;
  }

  function takeRareStep(/** @type {number} */ step) {
    if (step === STEP.NOTE_FRAME) frame = wasm[at - 1];
    else if (step === STEP.BEGIN) start = at;
    else if (step === STEP.END) {
      let blank = start - 1;
      while (wasm[blank - 1] === 128) blank--;
      for (let size = at - start; blank < start; size >>= 7) wasm[blank++] |= size & 127;
    } else if (step === STEP.ADDRESS) {
      const distance = number(STEP.ADDRESSES);
      address += (distance >> 1) ^ -(distance & 1);
      for (let shift = 0; shift < 21; shift += 7) wasm[at++] = (address >> shift) | 128;
      wasm[at++] = 0;
    } else {
      const count = number(STEP.COUNTS);
      wasm.set(runs.subarray(places[STEP.RUNS], places[STEP.RUNS] + count), at);
      places[STEP.RUNS] += count;
      at += count;
    }
  }

  // It is short and called often, so the engine soon compiles it.
  function takeSteps(/** @type {number[]} */ steps) {
    for (let next = 0; next < steps.length; next++) {
      const step = steps[next];
      if (step < 256) wasm[at++] = step;
      else if (step === STEP.FRAME) wasm[at++] = frame;
      else if (step < STEP.COPY) takeRareStep(step);
      else {
        let value = number(step - STEP.COPY);
        for (; value > 127; value = (value >> 7) - 1) wasm[at++] = value | 128;
        wasm[at++] = value;
      }
    }
  }

  while (at < LENGTH) takeSteps(STEPS[number(STEP.SHAPES)]);
  return wasm;
}
