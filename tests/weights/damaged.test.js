// Files that cannot be loaded get a message that names the file and the cause.

import assert from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { init } from "ferroblas";
import { openWeights } from "ferroblas/weights";
import { count, holds, rejects } from "../support/expect.js";
import { folderWith } from "../support/folders.js";
import { gguf, safetensors, safetensorsHeader } from "../support/model-files.js";
import { seeded } from "../support/random.js";

const load = async (bytes) => (await openWeights(await init(), new File([bytes], "the.file"))).load();
const A = ["a", "F32", [4], count(4)];
const withEntries = (entries) => Buffer.concat([safetensorsHeader(entries), Buffer.alloc(16)]);
const entry = (changes) => ({ dtype: "F32", shape: [4], data_offsets: [0, 16], ...changes });
const patched = (bytes, at, ...values) => Buffer.from(bytes).fill(Buffer.from(values), at, at + values.length);

test("each kind of damage is named", async () => {
  const rows = [
    ["", "is truncated"],
    ["version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS pointer"],
    ["<!doctype html><title>Sign in</title>", "is a web page"],
    ["PK\x03\x04 and the rest of a zip", "an archive or a pickle"],
    [patched(safetensors([A]), 7, 0x7f), "its header claims 9"],
    [withEntries('{"a":'), "is truncated, or is not JSON"],
    [withEntries({ a: null }), '"a" has no valid place'],
    [withEntries({ a: entry({ shape: [-4] }) }), "has no valid shape"],
    [withEntries({ a: entry({ shape: [2 ** 40, 2 ** 40] }) }), "has 16 bytes, where its shape and type need"],
    [withEntries({ a: entry(), b: entry() }), "overlaps another"],
    [withEntries({ a: entry({ shape: [3], data_offsets: [0, 12] }) }), "4 of its bytes belong to no tensor"],
    [withEntries({ a: entry({ dtype: "F8_E4M3", shape: [16] }) }), "of type F8_E4M3, and only F64, F32"],
    [safetensors([["a", "I64", [1], BigInt64Array.of(-1n)]]), "an integer is negative"],
    [patched(gguf([A]), 4, 0, 0, 0, 3), "big-endian"],
    [patched(gguf([A]), 12, 1), "its header claims 4294967297 tensors"],
    [patched(gguf([A]), 22, 1), "is truncated"],
    [patched(gguf([A]), 30, 1), "its header cannot be read"],
    [gguf([A, A]), "is there twice"],
    [gguf([A], { "general.alignment": 24 }), "its alignment is 24"],
    [gguf([A], { "split.count": 3 }), "is one of 3 shards"],
    [gguf([["a", "Q4_K", [2, 128], new Uint8Array(144)]]), "not whole blocks of Q4_K"],
    [gguf([["a", "Q2_K", [1, 256], new Uint8Array(84)]]), "of type Q2_K"],
    [gguf([["a", 999, [4], count(4)]]), "of type number 999"],
    [gguf([["a", "Q8_0", [1, 32], new Uint8Array(34).fill(255)]]), "the scale of block 0 is not finite"],
  ];
  for (const [bytes, phrase] of rows) {
    for (const wanted of [phrase, "the.file"]) await rejects(load(bytes), wanted, "BAD_FILE");
  }
});

test("a tensor that cannot be loaded leaves the others to be", async () => {
  const weights = await openWeights(
    await init(),
    new Blob([safetensors([["mask", "BOOL", [3], new Uint8Array(3)], A])]),
  );
  await holds(await weights.get("a"), count(4));
});

for (const [path, headerBytes] of [
  ["qwen2/model.safetensors", 2600],
  ["qwen2-Q4_K_M.gguf", 7500],
]) {
  test(`${path}, cut short or with a mutated header, loads or is refused by name`, { timeout: 300_000 }, async () => {
    const [whole, random] = [readFileSync(join("tests/model/tiny", path)), seeded(path)];
    for (let round = 0; round < 60; round++) {
      const length = [0, 3, whole.length - 1][round] ?? random.word() % (round % 2 ? headerBytes : whole.length);
      await assert.rejects(load(whole.subarray(0, length)), { code: "BAD_FILE", message: /the\.file is truncated/ });
    }
    let refusals = 0;
    for (let round = 0; round < 500; round++) {
      const at = random.word() % random.pick([32, headerBytes, headerBytes]);
      const changes = random.pick([
        [whole[at] ^ (1 << (random.word() % 8))],
        [0],
        [255, 255, 255, 127],
        [57, 57],
        [0, 0, 15],
      ]);
      const inserted = Buffer.concat([whole.subarray(0, at), Buffer.from(changes), whole.subarray(at)]);
      await load(round % 10 ? patched(whole, at, ...changes) : inserted).then(
        (arrays) => arrays.forEach((array) => void array.destroy()),
        (error) => {
          assert.ok(error.code === "BAD_FILE" && error.message.includes("the.file"), `round ${round}: ${error.stack}`);
          refusals++;
        },
      );
    }
    assert.ok(refusals > 200, `only ${refusals} were refused`);
  });
}

test("a folder without usable weights says what it has", async (t) => {
  const [device, shard] = [await init(), safetensors([A])];
  const index = (weight_map) => ({
    "model.safetensors.index.json": JSON.stringify({ weight_map }),
    "s.safetensors": shard,
  });
  const rows = [
    [{ "config.json": "{}" }, "has no .safetensors or .gguf file"],
    [{ "pytorch_model.bin": "" }, "has only pytorch_model.bin, a pickle"],
    [{ "refs/main": "abc", "snapshots/abc/model.safetensors": shard }, "Give one of the folders in its snapshots"],
    [{ "a.gguf": "", "b.gguf": "" }, "Name one of a.gguf, b.gguf"],
    [{ "model-00001-of-00002.safetensors": shard }, "and no index"],
    [{ "m-00001-of-00002.gguf": gguf([A]) }, "has no m-00002-of-00002.gguf"],
    [index({ a: "s.safetensors", b: "t.safetensors" }), "has no t.safetensors"],
    [index({ a: "s.safetensors", b: "s.safetensors" }), 'lists "b", which is in none of its shards'],
    [index({ a: "../s.safetensors" }), "must name files in the same folder"],
    [index(undefined), "is no index of shards"],
  ];
  for (const [files, phrase] of rows) await rejects(openWeights(device, folderWith(t, files)), phrase, "BAD_FILE");
  await rejects(openWeights(device, join(folderWith(t), "none")), "none does not exist", "BAD_FILE");

  // macOS leaves files like the second on other systems' disks.
  const folder = folderWith(t, {
    "a.gguf": gguf([A]),
    "._a.gguf": "",
    "wide.json": Buffer.from("\ufeff[1]", "utf16le"),
    "bad.json": Buffer.of(0xe9),
  });
  const weights = await openWeights(device, folder);
  assert.deepStrictEqual(await weights.json("wide.json"), [1]);
  await rejects(weights.json("bad.json"), "bad.json is damaged, or is not text in UTF-8");
});
