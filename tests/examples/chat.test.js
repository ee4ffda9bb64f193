import assert from "node:assert";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { init } from "ferroblas";
import { openChat } from "../../examples/chat/chat.js";
import { fromHub } from "../../examples/chat/files.js";
import { diskStore } from "../../examples/chat/files-node.js";
import { CONFIG, FILES, json } from "../support/tiny-model.js";

const open = async (changes, options) =>
  openChat(await init(), async (name) => ({ ...FILES, ...changes })[name], options);

async function said(chat, message, options) {
  const pieces = [];
  for await (const piece of chat.reply(message, { temperature: 0, limit: 8, ...options })) pieces.push(piece);
  return pieces;
}

test("a later turn reuses the cache, and goes on as a whole prompt would", async () => {
  const [chat, fresh] = [await open(), await open()];
  assert.strictEqual((await said(chat, "Hello")).length, 8);
  for await (const _ of chat.reply("Stopped early", { temperature: 0 })) break;
  const prompt = chat.encode("And again");
  const outcomes = [];
  for (const { model } of [chat, fresh]) {
    const tokens = [];
    for await (const token of model.generate(prompt)) tokens.push(token);
    outcomes.push(tokens);
  }
  assert.strictEqual(outcomes[0].length, CONFIG.max_position_embeddings + 1 - prompt.length);
  assert.deepStrictEqual(outcomes[0], outcomes[1]);
});

test("a prompt past the context is refused, and the conversation goes on", async () => {
  const chat = await open({}, { format: "Q8_0" });
  await assert.rejects(said(chat, "long ".repeat(60)), /The prompt has \d+ tokens, and the context holds 300/);
  assert.strictEqual((await said(chat, "short")).length, 8);
});

test("weights that make NaN are reported, and no token is made up", async () => {
  const weights = Buffer.from(FILES["model.safetensors"]);
  weights.writeUint16LE(0x7fc0, weights.length - 2);
  for (const temperature of [0, 1])
    await assert.rejects(said(await open({ "model.safetensors": weights }), "Hi", { temperature }), /not a number/);
});

test("a bad file gets a message that names the cause", async () => {
  const weights = FILES["model.safetensors"];
  const rows = [
    ...[0, 100, weights.length - 1].map((size) => [
      "model.safetensors",
      weights.subarray(0, size),
      /model.safetensors is truncated/,
    ]),
    ["model.safetensors", Buffer.from("version https://git-lfs.github.com/spec/v1\n"), /Git LFS pointer/],
    ["model.safetensors", Buffer.from("<!doctype html><title>Sign in</title>"), /not a safetensors file/],
    ["config.json", FILES["config.json"].subarray(0, 40), /config.json is truncated/],
    [
      "config.json",
      json({ ...CONFIG, model_type: "gpt2" }),
      /Unsupported architecture: model_type in config.json is "gpt2"/,
    ],
    ["config.json", json({ ...CONFIG, rope_scaling: { factor: 8 } }), /Unsupported architecture: rope_scaling/],
    ["config.json", json({ ...CONFIG, hidden_size: "32" }), /hidden_size in config.json must be a positive number/],
    [
      "config.json",
      json({ ...CONFIG, num_hidden_layers: 2 }),
      /does not match config.json: model.layers.1.* is missing/,
    ],
  ];
  for (const [name, bytes, message] of rows) await assert.rejects(open({ [name]: bytes }), message);
  const withMark = Buffer.concat([Buffer.from("\ufeff"), FILES["config.json"]]);
  assert.deepStrictEqual(await said(await open({ "config.json": withMark }), "Hi"), await said(await open(), "Hi"));
});

test("downloads show progress and are kept, unless they break off", async (t) => {
  let requests = 0;
  const server = createServer((request, response) => {
    if (request.url !== "/file") return response.writeHead(404).end();
    response.writeHead(200, { "content-length": 4 });
    if (++requests === 1) response.write("ab", () => response.destroy());
    else response.end("abcd");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const folder = mkdtempSync(join(tmpdir(), "ferroblas-cache-"));
  t.after(() => [server.close(), rmSync(folder, { recursive: true })]);
  const reports = [];
  const source = fromHub(
    diskStore(folder),
    (...report) => reports.push(report),
    `http://127.0.0.1:${server.address().port}`,
  );
  await assert.rejects(source("other"), /Could not download .*other: the server answered 404/);
  await assert.rejects(source("file"), /Could not download/);
  for (const _ of [1, 2]) assert.strictEqual(Buffer.from(await source("file")).toString(), "abcd");
  assert.deepStrictEqual([requests, reports.at(-1)], [2, ["file", 4, 4]]);
});
