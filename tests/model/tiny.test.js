// Llama 3's and Qwen2's architectures beside transformers, on the random models that tiny.py saves.

import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { distance, generated, open } from "./proof.js";
import expected from "./tiny/expected.json" with { type: "json" };

for (const [name, { prompt, tokens, logits }] of Object.entries(expected.cases)) {
  test(`${name} gives the prompt, the greedy tokens and the logits that transformers does`, async (t) => {
    const chat = await open(undefined, new URL(`tiny/${name}`, import.meta.url));
    assert.deepStrictEqual(chat.encode(expected.message), prompt);
    const found = await generated(chat.model, prompt, tokens.length);
    const error = distance(logits, found.logits);
    t.diagnostic(`logits within ${error.toExponential(1)}`);
    assert.ok(error < 2e-5, `a logit is off by ${error}`);
    assert.deepStrictEqual(found.tokens, tokens);
    chat.model.destroy();
  });
}

test("the command takes a file or a folder with --model, and says what it cannot open", () => {
  const run = (...args) =>
    execFileSync("node", ["examples/chat/main.js", "--temperature", "0", "--limit", "9", ...args, "Hi"], {
      encoding: "utf8",
      stdio: "pipe",
    });
  const reply = run("--model", "tests/model/tiny/qwen2.gguf");
  assert.ok(reply.trim().length > 0);
  assert.strictEqual(run("--model", "tests/model/tiny/qwen2"), reply);
  assert.throws(() => run("--model", "tests/model/tiny"), /several files of weights. Name one of llama3.gguf/);
});
