// SmolLM2 beside what Python's transformers computes from the same weights; see expected.py.

import assert from "node:assert";
import { readFileSync } from "node:fs";
import { init } from "ferroblas";
import { openWeights } from "ferroblas/weights";
import { DEFAULT_MODEL, openChat } from "../../examples/chat/chat.js";

const read = (name) => readFileSync(new URL(name, import.meta.url));
export const { cases } = JSON.parse(read("expected.json"));
const firstLogits = new Float32Array(new Uint8Array(read("logits.f32")).buffer);

export async function open(format, source = DEFAULT_MODEL) {
  const device = await init();
  return openChat(device, await openWeights(device, source), { format, context: 256 });
}

export async function generated(model, prompt, limit) {
  const tokens = [];
  for await (const token of model.generate(prompt, { limit })) tokens.push(token);
  return { tokens, logits: await model.logits.read() };
}

export const distance = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

/** All the logits after the prompt, then the greedy tokens and the last one's best logits. Returns the largest error. */
export async function prove(chat, index, steps) {
  const { message, prompt, tokens, best } = cases[index];
  assert.deepStrictEqual(chat.encode(message), prompt);
  const { logits } = await generated(chat.model, prompt, 1);
  const later = await generated(chat.model, prompt, steps);
  assert.deepStrictEqual(later.tokens, tokens.slice(0, steps));
  const errors = Object.entries(best[steps - 1]).map(([token, logit]) => Math.abs(later.logits[token] - logit));
  const error = Math.max(distance(logits, firstLogits.subarray(index * logits.length)), ...errors);
  // About three times what is measured: room for another order of sums, and for nothing else.
  assert.ok(error <= 2e-4, `a logit is off by ${error}`);
  return { error, logits };
}
