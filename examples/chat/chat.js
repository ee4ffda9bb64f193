// A conversation with a model that speaks ChatML, as SmolLM2 does.

import { Tokenizer } from "@huggingface/tokenizers";
import { readConfig } from "./config.js";
import { parseJson } from "./files.js";
import { createLlama } from "./llama.js";
import { readWeights, WEIGHTS_FILE } from "./safetensors.js";

const SYSTEM = "You are a helpful AI assistant named SmolLM, trained by Hugging Face";

/** @type {(role: string, text: string) => string} */
const turn = (role, text) => `<|im_start|>${role}\n${text}<|im_end|>\n`;

/**
 * @param {GPUDevice} device
 * @param {import("./files.js").Source} source
 * @param {{ format?: "Q8_0" | "Q4_0", context?: number }} [options]
 */
export async function openChat(device, source, { format, context = 2048 } = {}) {
  const json = async (/** @type {string} */ name) => parseJson(name, await source(name));
  const config = readConfig(await json("config.json"), context);
  const tokenizer = new Tokenizer(await json("tokenizer.json"), await json("tokenizer_config.json"));
  const end = tokenizer.token_to_id("<|im_end|>");
  if (end === undefined)
    throw new Error("Unsupported model: its tokenizer has no <|im_end|>, so it does not speak ChatML.");
  const model = await createLlama(device, config, readWeights(device, await source(WEIGHTS_FILE), format));
  let history = turn("system", SYSTEM);

  /** The tokens of the conversation so far, up to where the reply to a message starts. */
  const encode = (/** @type {string} */ message) =>
    tokenizer.encode(`${history}${turn("user", message)}<|im_start|>assistant\n`, { add_special_tokens: false }).ids;

  /**
   * The reply, piece by piece. What was yielded joins the conversation, even if the caller stops early.
   * @param {string} message
   * @param {{ temperature?: number, seed?: number, limit?: number }} [options]
   */
  async function* reply(message, options) {
    const settings = { temperature: 0.3, seed: Math.random() * 2 ** 32, limit: 512, ...options };
    const tokens = /** @type {number[]} */ ([]);
    let said = "";
    try {
      for await (const token of model.generate(encode(message), settings)) {
        if (token === end) return;
        tokens.push(token);
        const text = tokenizer.decode(tokens, { clean_up_tokenization_spaces: false });
        // A character may take several tokens.
        if (text.endsWith("\ufffd")) continue;
        const piece = text.slice(said.length);
        said = text;
        yield piece;
      }
    } finally {
      if (tokens.length > 0) history += turn("user", message) + turn("assistant", said);
    }
  }

  return {
    model,
    encode,
    reply,
    /** Starts a new conversation. */
    reset() {
      history = turn("system", SYSTEM);
    },
  };
}
