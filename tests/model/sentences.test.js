// examples/semantic-search beside sentence-transformers; see sentences.py.

import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { init } from "ferroblas";
import { openWeights } from "ferroblas/weights";
import { DEFAULT_MODEL, openEmbedder } from "../../examples/semantic-search/embedder.js";
import { distance } from "./proof.js";
import expected from "./sentences.json" with { type: "json" };

test("MiniLM gives the embeddings that sentence-transformers does, padded or alone", async (t) => {
  const device = await init();
  const embedder = await openEmbedder(device, await openWeights(device, DEFAULT_MODEL));
  const wanted = new Float32Array(new Uint8Array(Buffer.from(expected.embeddings, "base64")).buffer);
  for (const count of [expected.sentences.length, 1]) {
    const found = await (await embedder.embed(expected.sentences.slice(0, count))).read();
    const error = distance(wanted.subarray(0, 384 * count), found);
    t.diagnostic(`${count} sentences: within ${error.toExponential(1)}`);
    assert.ok(error < 2e-6, `an element is off by ${error}`);
  }
  embedder.destroy();
});

test("the search finds the line that answers a question", () => {
  const found = execFileSync("node", ["examples/semantic-search/main.js", "Is it machine washable?"], {
    encoding: "utf8",
  });
  assert.match(found, /^0\.\d+\tWash it cold/);
});

test("a default prompt, truncate_dim and the lack of a Normalize module are honoured", async () => {
  const device = await init();
  const weights = await openWeights(device, DEFAULT_MODEL);
  async function embed(sentence, changes) {
    const json = async (name) => (changes[name] ?? ((same) => same))(await weights.json(name));
    const embedder = await openEmbedder(device, { ...weights, json });
    return (await embedder.embed([sentence])).read().finally(embedder.destroy);
  }
  const [sentence, own] = [expected.sentences[0], "config_sentence_transformers.json"];
  const wanted = new Float32Array(new Uint8Array(Buffer.from(expected.embeddings, "base64")).buffer, 0, 384);
  const prompts = { query: sentence.slice(0, 4) };
  const short = await embed(sentence.slice(4), {
    [own]: () => ({ prompts, default_prompt_name: "query", truncate_dim: 100 }),
  });
  assert.strictEqual(short.length, 100);
  assert.ok(distance(wanted.subarray(0, 100), short) < 2e-6);

  const mean = await embed(sentence, { "modules.json": (modules) => modules.slice(0, 2) });
  const length = Math.hypot(...mean);
  assert.ok(
    distance(
      wanted,
      mean.map((value) => value / length),
    ) < 2e-6,
  );
  // The sum of the tokens' vectors would be many times longer than their mean.
  assert.ok(length > 2 && length < 10, `its length is ${length}`);
  await assert.rejects(embed(sentence, { [own]: () => ({ default_prompt_name: "none" }) }), /default_prompt_name/);
});
