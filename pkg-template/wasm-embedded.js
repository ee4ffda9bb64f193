import { CODES, TEXT } from "./generated/wasm.js";

/**
 * Numbers the spellings of scripts/embed.js, in which } and ~ lead a second character.
 * @param {string} text
 */
function spellingsOf(text) {
  const spellings = new Uint16Array(text.length);
  let count = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    spellings[count++] = code < 125 ? code : (code - 124) * 128 + text.charCodeAt(++at);
  }
  return spellings.subarray(0, count);
}

export function wasmBytes() {
  const [meanings, spellings] = [new Uint8Array(384), spellingsOf(TEXT)];
  for (const [byte, spelling] of spellingsOf(CODES).entries()) meanings[spelling] = byte;
  const bytes = new Uint8Array(spellings.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = meanings[spellings[at]];
  return bytes;
}
