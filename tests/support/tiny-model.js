// The files of a model of a few kilobytes, with random weights and a tokenizer of single bytes.

import { BFloat16Array, randomFloat32Array } from "ferroblas";

export const CONFIG = {
  model_type: "llama",
  hidden_size: 32,
  intermediate_size: 64,
  num_hidden_layers: 1,
  num_attention_heads: 4,
  num_key_value_heads: 2,
  vocab_size: 98,
  max_position_embeddings: 300,
  tie_word_embeddings: false,
};

function weights() {
  const layer = {
    input_layernorm: [32],
    post_attention_layernorm: [32],
    "self_attn.q_proj": [32, 32],
    "self_attn.k_proj": [16, 32],
    "self_attn.v_proj": [16, 32],
    "self_attn.o_proj": [32, 32],
    "mlp.gate_proj": [64, 32],
    "mlp.up_proj": [64, 32],
    "mlp.down_proj": [32, 64],
  };
  const shapes = [
    ["model.embed_tokens", [98, 32]],
    ["lm_head", [98, 32]],
    ["model.norm", [32]],
    ...Object.entries(layer).map(([name, shape]) => [`model.layers.0.${name}`, shape]),
  ];
  let end = 0;
  const entries = shapes.map(([name, shape]) => {
    const begin = end;
    end += shape.reduce((a, b) => a * b, 2);
    return [`${name}.weight`, { dtype: "BF16", shape, data_offsets: [begin, end] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const floats = randomFloat32Array(end / 2, -1, 1, 1);
  // The last two rows of the head are those of the special tokens. As zeros they never win, so no reply ends early.
  const data = BFloat16Array.fromFloats(floats.fill(0, (2 * 98 - 2) * 32, 2 * 98 * 32));
  return Buffer.concat([
    Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer),
    header,
    Buffer.from(data.buffer),
  ]);
}

// Byte-level tokenizers spell a space Ġ and a newline Ċ.
const letters = [..."ĠĊ", ...Array.from({ length: 94 }, (_, i) => String.fromCharCode(33 + i))];
const TOKENIZER = {
  added_tokens: ["<|im_start|>", "<|im_end|>"].map((content, at) => ({ id: 96 + at, content, special: true })),
  normalizer: null,
  post_processor: null,
  pre_tokenizer: { type: "ByteLevel", add_prefix_space: false },
  decoder: { type: "ByteLevel" },
  model: { type: "BPE", vocab: Object.fromEntries(letters.map((letter, id) => [letter, id])), merges: [] },
};

export const json = (value) => Buffer.from(JSON.stringify(value));
export const FILES = {
  "config.json": json(CONFIG),
  "tokenizer.json": json(TOKENIZER),
  "tokenizer_config.json": json({}),
  "model.safetensors": weights(),
};
