// The wasm, from the text that scripts/embed.js writes, in which } and ~ lead a second character.

import { CODES, TEXT } from "./generated/wasm.js";

export function wasmBytes() {
  const meanings = new Uint8Array(384);
  for (const [byte, spelling] of (CODES.match(/[}~]?./g) ?? []).entries()) {
    const code = spelling.charCodeAt(0);
    meanings[code < 125 ? code : (code - 124) * 128 + spelling.charCodeAt(1)] = byte;
  }
  // Decoded in place: each byte takes at least one character, so the writing never overtakes the reading.
  const bytes = new TextEncoder().encode(TEXT);
  let count = 0;
  for (let at = 0; at < bytes.length; at++) {
    const code = bytes[at];
    bytes[count++] = meanings[code < 125 ? code : (code - 124) * 128 + bytes[++at]];
  }
  return bytes.subarray(0, count);
}
