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
