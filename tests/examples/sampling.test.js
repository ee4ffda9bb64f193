// The chat follows a model's generation_config.json.

import assert from "node:assert";
import { test } from "node:test";
import { init } from "ferroblas";
import { array, zeros } from "ferroblas/math";
import { openWeights } from "ferroblas/weights";
import { openChat } from "../../examples/chat/chat.js";
import { createSampler, readSampling } from "../../examples/chat/sampling.js";
import { asFiles } from "../support/model-files.js";
import { FILES, json } from "../support/tiny-model.js";

const filesWith = async (config) =>
  openWeights(await init(), asFiles({ ...FILES, "generation_config.json": json(config) }));

async function draws(config, scores, count, temperature, prompt = []) {
  const sampler = createSampler(await init(), scores.length, await readSampling(await filesWith(config)));
  const [logits, tokens] = [array(Float32Array.from(scores)), zeros(count, { dtype: Uint32Array })];
  sampler.start(prompt, { temperature, seed: 1 });
  for (let at = 0; at < count; at++) await Promise.all(sampler.draw(logits, tokens.subarray(at, at + 1)));
  return tokens.toArray();
}

test("top_k and top_p leave only the likeliest tokens, in their own proportions", async () => {
  const [chances, count] = [[0.15, 0.4, 0.05, 0.3, 0.1], 400];
  for (const [config, kept] of [
    [{}, [0, 1, 2, 3, 4]],
    [{ top_k: 3 }, [0, 1, 3]],
    [{ top_p: 0.5 }, [1, 3]],
    [{ top_p: 0 }, [1]],
    // top_p counts among what top_k has left.
    [{ top_k: 3, top_p: 0.8 }, [1, 3]],
  ]) {
    const tokens = await draws(config, chances.map(Math.log), count, 1);
    assert.deepStrictEqual([...new Set(tokens)].sort(), kept);
    const share = chances[1] / kept.reduce((sum, token) => sum + chances[token], 0);
    assert.ok(Math.abs(tokens.filter((token) => token === 1).length / count - share) < 0.08);
  }
});

test("repetition_penalty lowers each token of the prompt or the reply, once", async () => {
  assert.deepStrictEqual(await draws({ repetition_penalty: 2 }, [8, 7, 5, 3], 4, 0, [1]), [0, 2, 0, 0]);
  assert.deepStrictEqual(await draws({ repetition_penalty: 2 }, [-2, -3, -5], 3, 0), [0, 1, 0]);
});

test("the chat uses them, and refuses by name what it cannot follow", async () => {
  async function reply(config, temperature) {
    const [chat, pieces] = [await openChat(await init(), await filesWith(config)), []];
    for await (const piece of chat.reply("Hello", { temperature, limit: 8 })) pieces.push(piece);
    return pieces;
  }
  assert.deepStrictEqual(await reply({ top_k: 1 }, 50), await reply({}, 0));
  await assert.rejects(reply({ min_p: 0.1 }), /min_p in generation_config.json is 0.1/);
  await assert.rejects(reply({ top_p: "high" }), /top_p in generation_config.json must be from 0 to 1/);
});
