// Puts what a GGUF file says of its model into the terms of transformers.

import { readConfig } from "./config.js";

/** @import { Weights } from "ferroblas/weights" */

const PARTS = new Map([
  ["model.embed_tokens", "token_embd"],
  ["model.norm", "output_norm"],
  ["lm_head", "output"],
  ["input_layernorm", "attn_norm"],
  ["post_attention_layernorm", "ffn_norm"],
  ["self_attn.o_proj", "attn_output"],
]);

/** GGUF's name for a tensor. */
export function ggufName(/** @type {string} */ name) {
  const [, layer, part, kind] = name.match(/^(?:model\.layers\.(\d+)\.)?(.+)\.(weight|bias)$/) ?? [];
  const own = PARTS.get(part) ?? part.replace("self_attn.", "attn_").replace("mlp.", "ffn_").replace("_proj", "");
  return `${layer ? `blk.${layer}.` : ""}${own}.${kind}`;
}

/** Llama 3's scaling of rotary is stored as a divisor for each frequency. */
export const DIVISORS = "rope_freqs.weight";

/** @type {(weights: Weights, context: number) => Promise<import("./config.js").Config>} */
export async function ggufConfig(weights, context) {
  const architecture = weights.metadata["general.architecture"];
  /** @type {(key: string) => any} */
  const own = (key) => {
    const value = weights.metadata[`${architecture}.${key}`];
    return typeof value === "bigint" ? Number(value) : value;
  };
  const [width, heads] = [own("embedding_length"), own("attention.head_count")];
  const headSize = own("attention.key_length") ?? width / heads;
  const factor = own("rope.scaling.factor") || own("rope.scale_linear") || 1;
  const scaling = own("rope.scaling.type") ?? "linear";
  const json = {
    model_type: architecture,
    hidden_size: width,
    num_attention_heads: heads,
    head_dim: headSize,
    intermediate_size: own("feed_forward_length"),
    num_hidden_layers: own("block_count"),
    num_key_value_heads: own("attention.head_count_kv"),
    vocab_size: weights.tensors.get("token_embd.weight")?.shape[0],
    max_position_embeddings: own("context_length"),
    rms_norm_eps: own("attention.layer_norm_rms_epsilon"),
    partial_rotary_factor: (own("rope.dimension_count") ?? headSize) / headSize,
    rope_parameters: { rope_theta: own("rope.freq_base"), rope_type: scaling === "none" ? "default" : scaling, factor },
    tie_word_embeddings: true,
    attention_bias: weights.tensors.has("blk.0.attn_q.bias"),
    mlp_bias: weights.tensors.has("blk.0.ffn_up.bias"),
  };
  // llama.cpp reorders Llama's queries and keys, so that the pairs which turn together are neighbours.
  const config = { ...readConfig(json, context, weights.name), interleaved: architecture === "llama" };
  if (!weights.tensors.has(DIVISORS)) return config;
  const { type, shape } = weights.tensors.get(DIVISORS) ?? {};
  if (type !== "F32" || String(shape) !== String(headSize / 2))
    throw new Error(`${weights.name} is damaged: ${DIVISORS} should be ${headSize / 2} of F32.`);
  const onGpu = /** @type {import("ferroblas").GpuVector} */ (await weights.get(DIVISORS));
  const divisors = await onGpu.read();
  onGpu.destroy();
  return { ...config, frequencies: config.frequencies.map((frequency, at) => frequency / divisors[at]) };
}

const BYTES = { type: "ByteLevel", add_prefix_space: false, use_regex: true };

/** How Llama 3 and Qwen2 cut text into words. They differ only in how many digits stay together. */
function words(/** @type {number} */ digits) {
  const pattern = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,${digits}}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;
  return [
    { type: "Split", pattern: { Regex: pattern }, behavior: "Isolated", invert: false },
    { ...BYTES, use_regex: false },
  ];
}

/**
 * A file only names the way that its tokenizer cuts text up.
 * @type {[string, object[]][]}
 */
const NAMED_CUTS = [
  ["gpt-2", [BYTES]],
  ["smollm", [{ type: "Digits", individual_digits: true }, BYTES]],
  ["llama-bpe", words(3)],
  ["qwen2", words(1)],
];
const CUTS = new Map(NAMED_CUTS);
const [CONTROL, USER_DEFINED] = [3, 4];
/** A file has room for only some of a model's end tokens, so the others are known by their text. */
const ENDS = ["<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|eom_id|>", "<|end_of_text|>"];

/**
 * The contents of the tokenizer.json and the tokenizer_config.json that the file was made from, and its end tokens.
 * @param {Weights} weights
 */
export async function ggufTokenizer(weights) {
  const own = (/** @type {string} */ key) => weights.metadata[`tokenizer.ggml.${key}`];
  const [tokens, types, cut] = [/** @type {string[]} */ (own("tokens") ?? []), own("token_type") ?? [], own("pre")];
  const [bos_token, eos_token] = ["bos", "eos"].map((name) => tokens[own(`${name}_token_id`)]);
  const about = {
    settings: { bos_token, eos_token, chat_template: weights.metadata["tokenizer.chat_template"] },
    ends: [
      own("eot_token_id"),
      own("eom_token_id"),
      ...ENDS.map((end) => tokens.indexOf(end)).filter((id) => types[id] === CONTROL),
    ],
  };
  if (own("model") !== "gpt2" || !CUTS.has(cut)) {
    if (await weights.has("tokenizer.json")) return { ...about, json: await weights.json("tokenizer.json") };
    throw new Error(
      `Unsupported tokenizer: ${weights.name} has ${own("model")} (${cut}), and this example knows gpt2 (${[...CUTS.keys()].join(", ")}). Put the model's tokenizer.json beside it.`,
    );
  }
  const json = {
    added_tokens: tokens.flatMap((content, id) =>
      [CONTROL, USER_DEFINED].includes(types[id])
        ? { id, content, special: types[id] === CONTROL, normalized: false }
        : [],
    ),
    normalizer: cut === "qwen2" ? { type: "NFC" } : null,
    pre_tokenizer: { type: "Sequence", pretokenizers: CUTS.get(cut) },
    post_processor: null,
    decoder: BYTES,
    model: {
      type: "BPE",
      vocab: Object.fromEntries(tokens.map((token, id) => [token, id])),
      merges: own("merges") ?? [],
      ignore_merges: cut === "llama-bpe",
    },
  };
  return { ...about, json };
}
