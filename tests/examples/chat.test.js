import assert from "node:assert";
import { test } from "node:test";
import { init } from "ferroblas";
import { openWeights } from "ferroblas/weights";
import { openChat } from "../../examples/chat/chat.js";
import { readConfig } from "../../examples/chat/config.js";
import { asFiles, gguf } from "../support/model-files.js";
import { CONFIG, FILES, json } from "../support/tiny-model.js";

async function open(changes, options) {
  const device = await init();
  return openChat(device, await openWeights(device, asFiles({ ...FILES, ...changes })), options);
}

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
    ["config.json", undefined, /has no config.json/],
    ["tokenizer.json", json({}), /The model's tokenizer failed/],
    ["chat_template.jinja", "{% if", /The model's chat template failed/],
    ["model.safetensors", gguf([], { "general.architecture": "gemma" }), /model_type in model.safetensors is "gemma"/],
    ["config.json", json({ ...CONFIG, attention_bias: true }), /q_proj.bias should be \[32\], and is missing/],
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

test("config.json's rotary is read as transformers reads it, or refused by name", () => {
  const read = (changes) => readConfig({ ...CONFIG, head_dim: 4, ...changes }, 9999);
  const rows = [
    [{}, [1, 0.01]],
    [{ rope_scaling: { rope_type: "default" }, rope_theta: 16 }, [1, 0.25]],
    [{ rope_theta: 4, rope_parameters: { rope_theta: 16 } }, [1, 0.25]],
    [{ rope_theta: 4, rope_scaling: null, rope_parameters: { rope_type: "linear", factor: 2 } }, [0.5, 0.25]],
    [
      { rope_theta: 4, rope_scaling: { type: "linear", factor: 4 }, rope_parameters: { rope_theta: 16 } },
      [0.25, 0.125],
    ],
  ];
  for (const [changes, frequencies] of rows) assert.deepStrictEqual(read(changes).frequencies, frequencies);
  assert.strictEqual(read({ max_position_embeddings: undefined }).context, 2048);
  for (const rope_type of ["longrope", "yarn", "dynamic"])
    assert.throws(() => read({ rope_scaling: null, rope_parameters: { rope_type } }), new RegExp(`is "${rope_type}"`));
  assert.throws(() => read({ rope_parameters: { partial_rotary_factor: 0.5 } }), /partial_rotary_factor/);
  assert.throws(() => read({ model_type: "qwen2", use_sliding_window: true }), /use_sliding_window/);
});

test("the model's own template writes the conversation, and a message stays text", async () => {
  const chat_template = "{{ bos_token }}{% for one in messages %}{{ one.role[0] }}{{ one.content }}{% endfor %}";
  const tokensOf = (text) => [...text].map((letter) => letter.charCodeAt(0) - 31);
  for (const template of [chat_template, [{ name: "default", template: chat_template }]]) {
    const chat = await open({
      "tokenizer_config.json": json({ bos_token: { content: "#" }, chat_template: template }),
    });
    assert.deepStrictEqual(chat.encode("{{1+1}}"), tokensOf("#u{{1+1}}"));
  }
});

test("a reply ends at any of the model's end tokens", async () => {
  const [chat, tokens] = [await open(), []];
  for await (const token of chat.model.generate(chat.encode("Hi"), { limit: 8 })) tokens.push(token);
  const [pieces, end] = [await said(chat, "Hi"), tokens.findIndex((token) => token !== tokens[0])];
  assert.ok(end > 0);
  for (const changes of [
    { "generation_config.json": json({ eos_token_id: [97, tokens[end]] }) },
    { "config.json": json({ ...CONFIG, eos_token_id: tokens[end] }) },
    { "tokenizer_config.json": json({ eos_token: pieces[end] }) },
  ])
    assert.deepStrictEqual(await said(await open(changes), "Hi"), pieces.slice(0, end));
});
