// Reads the text file that an example's command line names.

import { readFileSync } from "node:fs";

/**
 * Its text with plain newlines. It may be UTF-8, or UTF-16 with the mark that says so.
 * @param {string | URL} path
 */
export function readText(path) {
  const bytes = readFileSync(path);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0")) return text.replace(/\r\n?/g, "\n");
  } catch {}
  throw new Error(`${path} is not text in UTF-8. Save it as that.`);
}
