// Writes bytes as ASCII text for pkg-template/wasm-embedded.js. Base64 would cut across the bytes, which
// makes the compressed package a third larger; here each byte is one or two characters.

// Printable characters that need no escape in a string, and cannot end a script element.
const LETTERS = Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i)).filter(
  (letter) => !"\"'`\\<$".includes(letter),
);

/**
 * Returns the source of a module that exports `CODES`, each byte's spelling, and `TEXT`.
 * @param {Uint8Array} bytes
 */
export function embed(bytes) {
  const counts = new Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  // The last two letters, } and ~, lead the spellings of the rarer bytes.
  const singles = LETTERS.slice(0, -2);
  const spellings = [...singles, ...LETTERS.slice(-2).flatMap((lead) => singles.map((letter) => lead + letter))];
  const byCount = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const codes = counts.map((_, byte) => spellings[byCount.indexOf(byte)]);
  const text = Array.from(bytes, (byte) => codes[byte]).join("");
  return `export const CODES = "${codes.join("")}";\nexport const TEXT = "${text}";\n`;
}
