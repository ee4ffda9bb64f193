import assert from "node:assert";

const NUMBER = /-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/g;
/** An example's `≈` shows its numbers to three decimals. */
const HALF_A_DIGIT = 5e-4;

/** The lines that some code printed must be those that its comments give: after `// →` exactly, and after `// ≈` as rounded. */
export function checkPrinted(code, lines) {
  const promised = [...code.matchAll(/\/\/ ([→≈]) (.*)/g)];
  assert.ok(promised.length > 0, "it says nothing of its result");
  const rounded = lines.map((line, at) => {
    const [, sign, text] = promised[at] ?? [];
    const wanted = sign === "≈" ? text.match(NUMBER) : [];
    return line.replace(NUMBER, (found) => {
      const shown = wanted.shift();
      return Math.abs(found - shown) <= HALF_A_DIGIT ? shown : found;
    });
  });
  assert.deepStrictEqual(
    rounded,
    promised.map(([, , text]) => text),
  );
}

/** Of the reference's examples. tests/site/playground.js runs these. */
export const NEEDS_BROWSER = /OffscreenCanvas|\?url/;
