// Turns sentences into vectors, as sentence-transformers does with a model of BERT's kind.

import { Tokenizer } from "@huggingface/tokenizers";
import { GpuMatrix, GpuVector, nn } from "ferroblas";
import { array, astype, expr, scope } from "ferroblas/math";
import { layer, layerShapes } from "./bert.js";

/** @import { Weights } from "ferroblas/weights" */

export const DEFAULT_MODEL = "hf://sentence-transformers/all-MiniLM-L6-v2";

/** The most tokens in a batch, with its padding. */
const BATCH_TOKENS = 8192;
/** An index that `scatter` leaves out. */
const NOWHERE = 2 ** 32 - 1;
const TABLES = ["word", "position", "token_type"].map((name) => `embeddings.${name}_embeddings.weight`);

/** @param {Weights} weights */
async function readConfig(weights) {
  const json = await weights.json("config.json");
  const assumed = { model_type: "bert", hidden_act: "gelu", position_embedding_type: "absolute", is_decoder: false };
  for (const [name, value] of Object.entries(assumed)) {
    if ((json[name] ?? value) === value) continue;
    throw new Error(`Unsupported model: ${name} in config.json is ${json[name]}, and this example needs ${value}.`);
  }
  const steps = (await weights.json("modules.json")).map((/** @type {any} */ { type }) => type.split(".").at(-1));
  const pooling = await weights.json("1_Pooling/config.json");
  const mode =
    pooling.pooling_mode ?? Object.keys(pooling).filter((key) => key.startsWith("pooling_mode_") && pooling[key]);
  if (!/^Transformer,Pooling(,Normalize)?$/.test(steps) || !/^(pooling_mode_)?(mean|cls)(_tokens?)?$/.test(mode))
    throw new Error(
      `Unsupported model: its steps are ${steps} with ${mode}, and this example only takes a mean or the first token.`,
    );
  const { max_seq_length, do_lower_case } = await weights.json("sentence_bert_config.json");
  const tokenizing = await weights.json("tokenizer_config.json");
  const own = "config_sentence_transformers.json";
  const { default_prompt_name: named, prompts, truncate_dim } = (await weights.has(own)) ? await weights.json(own) : {};
  const prompt = named ? prompts?.[named] : "";
  if (typeof prompt !== "string") throw new Error(`default_prompt_name in ${own} is ${named}, which its prompts lack.`);
  if (prompt && pooling.include_prompt === false)
    throw new Error(
      "Unsupported model: include_prompt in 1_Pooling/config.json is false, and this example needs true.",
    );
  const kept = truncate_dim ?? json.hidden_size;
  if (!Number.isInteger(kept) || kept < 1)
    throw new Error(`truncate_dim in ${own} must be a positive whole number; it is ${JSON.stringify(kept)}.`);
  return {
    prompt,
    kept: Math.min(kept, json.hidden_size),
    normalises: steps.includes("Normalize"),
    width: json.hidden_size,
    hidden: json.intermediate_size,
    heads: json.num_attention_heads,
    layers: json.num_hidden_layers,
    epsilon: json.layer_norm_eps ?? 1e-12,
    longest: Math.min(max_seq_length ?? tokenizing.model_max_length ?? Infinity, json.max_position_embeddings),
    poolsAll: String(mode).includes("mean"),
    lowers: do_lower_case === true,
    tokenizing,
  };
}

/** @type {(device: GPUDevice, weights: Weights) => Promise<{ embed(sentences: string[]): Promise<GpuMatrix>, destroy(): void }>} */
export async function openEmbedder(device, weights) {
  const config = await readConfig(weights);
  const { width, hidden, epsilon, longest } = config;
  const tokenizer = new Tokenizer(await weights.json("tokenizer.json"), config.tokenizing);
  const layers = Array.from({ length: config.layers }, (_, at) => `encoder.layer.${at}.`);
  /** @type {Map<string, any>} */
  const tensors = await weights.load([
    ...TABLES,
    "embeddings.LayerNorm.weight",
    "embeddings.LayerNorm.bias",
    ...layers.flatMap((prefix) => layerShapes(config).map(([name]) => prefix + name)),
  ]);
  // An RMS norm with these weights makes a row's length 1.
  const unit = GpuVector.from(device, new Float32Array(width).fill(width ** -0.5));

  /** What is past the model's limit is cut off, but for the token that marks the end. */
  function tokenize(/** @type {string} */ text) {
    const sentence = config.prompt + text;
    const { ids } = tokenizer.encode(config.lowers ? sentence.toLowerCase() : sentence);
    return ids.length > longest ? [...ids.slice(0, longest - 1), ...ids.slice(-1)] : ids;
  }

  /** @type {(batch: { ids: number[], row: number }[], sums: GpuMatrix) => Promise<void>} */
  async function addUp(batch, sums) {
    const padded = batch[0].ids.length;
    /** @type {(value: (sentence: (typeof batch)[0], at: number) => number) => number[]} */
    const forTokens = (value) =>
      batch.flatMap((sentence) => Array.from({ length: padded }, (_, at) => value(sentence, at)));
    const integers = [
      forTokens(({ ids }, at) => ids[at] ?? 0),
      forTokens((_, at) => at),
      forTokens(() => 0),
      forTokens(({ ids, row }, at) => (at < (config.poolsAll ? ids.length : 1) ? row : NOWHERE)),
      batch.map(({ ids }) => ids.length),
    ].map((values) => GpuVector.from(device, Uint32Array.from(values)));
    const matrices = [width, width, width, width, width, hidden].map((cols) =>
      GpuMatrix.zeros(device, batch.length * padded, cols),
    );
    const [[x, q, keys, values, attended, wide], [targets, lengths]] = [matrices, integers.slice(3)];
    try {
      await Promise.all([
        ...[x, q, keys].map((out, at) => nn.gather(device, tensors.get(TABLES[at]), integers[at], out)),
        ...[q, keys].map((part) => nn.accumulate(device, part, x)),
        nn.layerNorm(device, x, tensors.get("embeddings.LayerNorm.weight"), tensors.get("embeddings.LayerNorm.bias"), {
          epsilon,
        }),
        ...layers.flatMap((prefix) =>
          layer(device, config, (name) => tensors.get(prefix + name), lengths, { x, q, keys, values, attended, wide }),
        ),
        nn.scatter(device, x, targets, sums, { accumulate: true }),
      ]);
    } finally {
      for (const array of [...integers, ...matrices]) array.destroy();
    }
  }

  return {
    /** A row for each sentence. */
    async embed(sentences) {
      // Sentences of like length go together, which saves padding.
      const waiting = sentences
        .map((text, row) => ({ ids: tokenize(text), row }))
        .sort((a, b) => b.ids.length - a.ids.length);
      const counts = new Float32Array(sentences.length);
      for (const { ids, row } of waiting) counts[row] = config.poolsAll ? ids.length : 1;
      const sums = GpuMatrix.zeros(device, sentences.length, width);
      try {
        while (waiting.length > 0)
          await addUp(waiting.splice(0, Math.max(1, BATCH_TOKENS / waiting[0].ids.length)), sums);
        if (config.normalises) await nn.rmsNorm(device, sums, unit, { epsilon: 0 });
        else
          scope(
            () =>
              void expr.into(
                sums,
              )`${sums} / ${array(Float32Array.from(counts), { device, shape: [counts.length, 1] })}`,
          );
        return astype(sums.block(0, 0, sums.rows, config.kept), Float32Array);
      } finally {
        sums.destroy();
      }
    },
    destroy() {
      for (const array of [unit, ...tensors.values()]) array.destroy();
    },
  };
}
