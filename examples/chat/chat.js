// A conversation with a model.

import { checkLlama } from "./checkpoint.js";
import { readDialect } from "./dialect.js";

export const DEFAULT_MODEL = "hf://HuggingFaceTB/SmolLM2-135M-Instruct";

/**
 * @param {GPUDevice} device
 * @param {import("ferroblas/weights").Weights} weights
 * @param {{ format?: "Q8_0" | "Q4_0", context?: number }} [options]
 */
export async function openChat(device, weights, { format, context = 2048 } = {}) {
  const load = await checkLlama(weights, context);
  const dialect = await readDialect(weights);
  const model = await load(device, format);
  /** @type {{ role: string, content: string }[]} */
  let history = [];

  /** The tokens of the conversation so far, up to where the reply to a message starts. */
  const encode = (/** @type {string} */ content) => dialect.encode([...history, { role: "user", content }]);

  /**
   * The reply, piece by piece. What was yielded joins the conversation, even if the caller stops early.
   * @param {string} message
   * @param {{ temperature?: number, seed?: number, limit?: number, onToken?: () => void }} [options]
   */
  async function* reply(message, options) {
    const settings = { temperature: 0.3, seed: Math.random() * 2 ** 32, limit: 512, ...options };
    const tokens = /** @type {number[]} */ ([]);
    let said = "";
    try {
      for await (const token of model.generate(encode(message), settings)) {
        if (dialect.ends.has(token)) return;
        tokens.push(token);
        options?.onToken?.();
        const text = dialect.decode(tokens);
        // A character may take several tokens.
        if (text.endsWith("\ufffd")) continue;
        const piece = text.slice(said.length);
        said = text;
        yield piece;
      }
    } finally {
      if (tokens.length > 0) history.push({ role: "user", content: message }, { role: "assistant", content: said });
    }
  }

  return {
    model,
    encode,
    reply,
    /** Starts a new conversation. */
    reset() {
      history = [];
    },
  };
}
