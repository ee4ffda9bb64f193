// What the decoder needs to know of a model, read from its config.json as transformers reads it.

/** @typedef {ReturnType<typeof readConfig>} Config */

/** The architectures, each with the context that it has if none is stated. */
const CONTEXTS = new Map([
  ["llama", 2048],
  ["qwen2", 32_768],
]);

/** What the decoder assumes, where a model says anything. */
const ASSUMED = { hidden_act: "silu", rope_interleaved: false, use_sliding_window: false, partial_rotary_factor: 1 };

/**
 * @param {any} json
 * @param {number} context The most tokens to keep, if the model allows that many.
 * @param {string} [place] Where the values come from, for messages.
 */
export function readConfig(json, context, place = "config.json") {
  const rope = { ...(Object.keys(json?.rope_scaling ?? {}).length > 0 ? json.rope_scaling : json?.rope_parameters) };
  const values = { ...json, ...rope };
  /** @type {(name: string, found: unknown, needed: unknown) => Error} */
  const unsupported = (name, found, needed) =>
    new Error(
      `Unsupported architecture: ${name} in ${place} is ${JSON.stringify(found)}, and this example needs ${needed}.`,
    );
  if (!CONTEXTS.has(values.model_type))
    throw unsupported("model_type", values.model_type ?? "missing", "llama or qwen2");
  if (values.quantization_config)
    throw unsupported("quantization_config", values.quantization_config.quant_method, "GGUF's quantisation");
  for (const [name, assumed] of Object.entries(ASSUMED)) {
    if ((values[name] ?? assumed) !== assumed) throw unsupported(name, values[name], assumed);
  }
  /** @type {(name: string, otherwise?: number) => number} */
  const positive = (name, otherwise) => {
    const value = values[name] ?? otherwise;
    if (typeof value === "number" && value > 0) return value;
    throw new Error(`${name} in ${place} must be a positive number; it is ${JSON.stringify(value)}.`);
  };
  /** @type {(name: string, otherwise?: number, most?: number) => number} */
  const count = (name, otherwise, most = 2 ** 24) => {
    const value = positive(name, otherwise);
    if (Number.isInteger(value) && value <= most) return value;
    throw new Error(`${name} in ${place} must be a whole number up to ${most}; it is ${value}.`);
  };
  const [width, heads] = [count("hidden_size"), count("num_attention_heads")];
  const headSize = count("head_dim", width / heads, 256);
  const longest = positive("max_position_embeddings", CONTEXTS.get(values.model_type));

  /** How much slower than its natural frequency a pair of rotary turns. */
  function slowing(/** @type {number} */ frequency) {
    const kind = rope.rope_type ?? rope.type ?? (rope.factor === undefined ? "default" : "missing");
    if (kind === "default") return 1;
    if (kind === "linear") return positive("factor");
    if (kind !== "llama3") throw unsupported("rope_scaling's type", kind, "default, linear or llama3");
    // Llama 3 slows the pairs that turn only a few times within its original context, and blends those between.
    const turns = (frequency * positive("original_max_position_embeddings", longest)) / (2 * Math.PI);
    const [few, many] = [positive("low_freq_factor"), positive("high_freq_factor")];
    const kept = turns <= few ? 0 : turns >= many ? 1 : (turns - few) / (many - few);
    return 1 / (kept + (1 - kept) / positive("factor"));
  }
  const natural = Array.from(
    { length: headSize / 2 },
    (_, p) => positive("rope_theta", 10_000) ** ((-2 * p) / headSize),
  );

  const isQwen = values.model_type === "qwen2";
  return {
    width,
    heads,
    headSize,
    hidden: count("intermediate_size"),
    layers: count("num_hidden_layers", undefined, 1000),
    cacheHeads: count("num_key_value_heads", heads),
    vocabulary: count("vocab_size"),
    context: Math.min(context, longest),
    epsilon: positive("rms_norm_eps", 1e-6),
    frequencies: natural.map((frequency) => frequency / slowing(frequency)),
    interleaved: false,
    tied: values.tie_word_embeddings === true,
    /** The projections that have a bias. */
    biased: isQwen
      ? [..."qkv"]
      : [...(values.attention_bias ? "qkvo" : ""), ...(values.mlp_bias ? ["gate", "up", "down"] : [])],
  };
}

/**
 * The tensors of such a model, by the names that transformers gives them.
 * @param {Config} config
 * @returns {[name: string, shape: number[]][]}
 */
export function shapesOf({ width, hidden, layers, heads, cacheHeads, headSize, vocabulary, tied, biased }) {
  const [queries, keys] = [heads * headSize, cacheHeads * headSize];
  const projections = Object.entries({
    "self_attn.q": [queries, width],
    "self_attn.k": [keys, width],
    "self_attn.v": [keys, width],
    "self_attn.o": [width, queries],
    "mlp.gate": [hidden, width],
    "mlp.up": [hidden, width],
    "mlp.down": [width, hidden],
  });
  /** @type {ReturnType<typeof shapesOf>} */
  const shapes = Object.entries({ "model.embed_tokens.weight": [vocabulary, width], "model.norm.weight": [width] });
  if (!tied) shapes.push(["lm_head.weight", [vocabulary, width]]);
  for (let at = 0; at < layers; at++) {
    for (const norm of ["input", "post_attention"])
      shapes.push([`model.layers.${at}.${norm}_layernorm.weight`, [width]]);
    for (const [name, shape] of projections) {
      shapes.push([`model.layers.${at}.${name}_proj.weight`, shape]);
      if (biased.includes(name.split(".")[1])) shapes.push([`model.layers.${at}.${name}_proj.bias`, [shape[0]]]);
    }
  }
  return shapes;
}
