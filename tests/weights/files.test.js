// Files as people save them.

import assert from "node:assert";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init } from "ferroblas";
import { openWeights } from "ferroblas/weights";
import { holds, rejects } from "../support/expect.js";
import { folderWith } from "../support/folders.js";
import { asFiles, gguf, safetensors } from "../support/model-files.js";

const open = async (source, options) => openWeights(await init(), source, options);
const withTensor = (name, ...values) => safetensors([[name, "U32", [values.length], Uint32Array.from(values)]]);

test("a file that is replaced or rewritten after it was opened is refused", async (t) => {
  const folder = folderWith(t, { "model.safetensors": withTensor("a", 1, 2), next: withTensor("a", 3, 4) });
  const path = join(folder, "model.safetensors");
  for (const [change, values] of [
    [() => renameSync(join(folder, "next"), path), [3, 4]],
    [() => writeFileSync(path, withTensor("a", 5, 6)), [5, 6]],
  ]) {
    const weights = await open(path);
    change();
    await rejects(weights.get("a"), "has changed since it was opened. Open it again", "BAD_FILE");
    await holds(await (await open(path)).get("a"), Uint32Array.from(values));
  }
});

test("one shard stands for the whole model where its index is beside it", async (t) => {
  const [first, second] = [1, 2].map((at) => `model-0000${at}-of-00002.safetensors`);
  const shards = { [first]: withTensor("a", 1), [second]: withTensor("b", 2) };
  const index = JSON.stringify({ weight_map: { a: first, b: second } });
  const weights = await open(join(folderWith(t, { ...shards, "model.safetensors.index.json": index }), second));
  await holds(await weights.get("a"), Uint32Array.of(1));
  assert.deepStrictEqual([...weights.tensors.keys()], ["a", "b"]);
  assert.deepStrictEqual([...(await open(join(folderWith(t, shards), second))).tensors.keys()], ["b"]);
});

test("Python's Infinity and NaN are read, and left alone within strings", async () => {
  const text = '{"limits": [-Infinity, Infinity, NaN], "NaN": "Infinity \\" NaN"}';
  const weights = await open(asFiles({ "model.safetensors": withTensor("a", 1), "config.json": text }));
  assert.deepStrictEqual(await weights.json("config.json"), {
    limits: [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY, Number.NaN],
    NaN: 'Infinity " NaN',
  });
});

test("a string of GGUF keeps a byte order mark at its start", async () => {
  const tensors = ["a", "\ufeffa"].map((name, at) => [name, "F32", [1], Float32Array.of(at)]);
  const weights = await open(asFiles({ "model.gguf": gguf(tensors, { token: "\ufeffusing" }) }));
  assert.strictEqual(weights.metadata.token, "\ufeffusing");
  await holds(await weights.get("\ufeffa"), Float32Array.of(1));
});

test("an empty tensor of a type that cannot be loaded does not keep the others from loading", async () => {
  const nothing = new Uint8Array();
  const floats = ["a", "F32", [1], Float32Array.of(7)];
  for (const files of [
    { "model.safetensors": safetensors([["before", "I64", [0], nothing], floats, ["after", "BOOL", [2, 0], nothing]]) },
    { "model.gguf": gguf([["before", "Q2_K", [0], nothing], floats, ["after", "Q2_K", [0, 256], nothing]]) },
  ])
    await holds(await (await open(asFiles(files))).get("a"), Float32Array.of(7));
});
