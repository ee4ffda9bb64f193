/** @typedef {ReturnType<typeof readConfig>} Config */

/** What the decoder assumes, where config.json says anything. */
const ASSUMED = {
  model_type: "llama",
  hidden_act: "silu",
  attention_bias: false,
  mlp_bias: false,
  rope_scaling: null,
  rope_interleaved: false,
};

/**
 * The shapes in a model's config.json.
 * @param {any} json
 * @param {number} context The most tokens to keep, if the model allows that many.
 */
export function readConfig(json, context) {
  const found = { rope_scaling: json.rope_parameters?.factor, ...json, model_type: json.model_type ?? "missing" };
  for (const [name, assumed] of Object.entries(ASSUMED)) {
    if ((found[name] ?? assumed) === assumed) continue;
    throw new Error(
      `Unsupported architecture: ${name} in config.json is ${JSON.stringify(found[name])}, and this example needs ${assumed}.`,
    );
  }
  /** @type {(name: string, otherwise?: number) => number} */
  const positive = (name, otherwise) => {
    const value = json[name] ?? otherwise;
    if (typeof value === "number" && value > 0) return value;
    throw new Error(`${name} in config.json must be a positive number; it is ${JSON.stringify(value)}.`);
  };
  const [width, heads] = [positive("hidden_size"), positive("num_attention_heads")];
  return {
    width,
    heads,
    hidden: positive("intermediate_size"),
    layers: positive("num_hidden_layers"),
    cacheHeads: positive("num_key_value_heads", heads),
    headSize: positive("head_dim", width / heads),
    vocabulary: positive("vocab_size"),
    context: Math.min(context, positive("max_position_embeddings")),
    epsilon: positive("rms_norm_eps", 1e-6),
    theta: positive("rope_theta", json.rope_parameters?.rope_theta ?? 10_000),
    tied: json.tie_word_embeddings === true,
  };
}
