// examples/gpt beside PyTorch; see losses.py.

import assert from "node:assert";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { init } from "ferroblas";
import { createGpt, tokenize } from "../../examples/gpt/gpt.js";
import { spy } from "../support/devices.js";
import { ON_PROCESSOR } from "../support/engine.js";
import expected from "./losses.json" with { type: "json" };

test("the GPT's first 20 losses are PyTorch's, a step makes no buffer, and it then writes letters", async (t) => {
  const [device, { text, alphabet }] = [await init(), tokenize(readFileSync("examples/gpt/sonnets.txt", "utf8"))];
  const gpt = await createGpt(device, expected.config, text);
  let worst = 0;
  for (const loss of expected.losses) {
    await gpt.step.run();
    worst = Math.max(worst, Math.abs((await gpt.loss()) - loss));
  }
  t.diagnostic(`the losses are within ${worst.toExponential(1)}`);
  assert.ok(worst < 1e-5 && expected.losses.length === 20, `a loss is off by ${worst}`);
  const calls = await spy(device, ["createBuffer", "createCommandEncoder"], () => gpt.step.run());
  if (!ON_PROCESSOR) assert.deepStrictEqual([calls.createBuffer.length, calls.createCommandEncoder.length], [0, 1]);
  const written = await gpt.write(30, 1);
  assert.ok(written.length === 30 && written.every((place) => place < alphabet.length) && new Set(written).size > 5);
  gpt.destroy();
});
