// npm run test:model

import assert from "node:assert";
import { test } from "node:test";
import { cases, distance, generated, open, prove } from "./proof.js";

const exact = [];

test("SmolLM2 gives the logits and greedy tokens that transformers does, for every prompt", async (t) => {
  const chat = await open();
  for (const [index, { tokens }] of cases.entries()) {
    const { error, logits } = await prove(chat, index, tokens.length);
    exact.push(logits);
    t.diagnostic(`prompt ${index + 1}: logits within ${error.toExponential(1)}`);
  }
  chat.model.destroy();
});

const centred = (logits) => {
  const mean = logits.reduce((sum, value) => sum + value) / logits.length;
  return logits.map((value) => value - mean);
};
const size = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);

for (const format of ["Q8_0", "Q4_0"]) {
  test(`${format} weights give logits that follow those of bf16`, async (t) => {
    const { model } = await open(format);
    for (const [index, { prompt, tokens }] of cases.entries()) {
      const found = await generated(model, prompt, 1);
      const errors = found.logits.map((value, i) => value - exact[index][i]);
      const same = found.tokens[0] === tokens[0] ? "the same" : "another";
      t.diagnostic(
        `prompt ${index + 1}: off by ${size(errors).toFixed(2)} (RMS), ${distance(found.logits, exact[index]).toFixed(2)} at most; ${same} first token`,
      );
      // Unrelated logits would differ by more than their own spread.
      assert.ok(size(centred(errors)) < size(centred(exact[index])) / (format === "Q8_0" ? 8 : 1.5));
    }
    model.destroy();
  });
}
