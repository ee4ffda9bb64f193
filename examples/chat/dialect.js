// How a model wants a conversation written: its tokenizer, its template, and the tokens that end a reply.

import { Template } from "@huggingface/jinja";
import { Tokenizer } from "@huggingface/tokenizers";
import { ggufTokenizer } from "./gguf.js";

/** @import { Weights } from "ferroblas/weights" */

/** For a model that has ChatML's tokens but no template. */
const CHAT_ML =
  "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n{% endfor %}<|im_start|>assistant\n";

/** @param {Weights} weights */
async function filesBeside(weights) {
  const optional = async (/** @type {string} */ name) => ((await weights.has(name)) ? weights.json(name) : {});
  const settings = { ...(await weights.json("tokenizer_config.json")) };
  if (await weights.has("chat_template.jinja")) settings.chat_template = await weights.text("chat_template.jinja");
  const configs = [await optional("generation_config.json"), await optional("config.json")];
  const ends = [configs[0]?.eos_token_id ?? configs[1]?.eos_token_id].flat();
  return { json: await weights.json("tokenizer.json"), settings, ends };
}

/** @type {<T>(what: string, action: () => T) => T} */
function naming(what, action) {
  try {
    return action();
  } catch (cause) {
    throw new Error(`The model's ${what} failed: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}

/** @param {Weights} weights */
export async function readDialect(weights) {
  const { json, settings, ends } = await (weights.format === "gguf" ? ggufTokenizer : filesBeside)(weights);
  const tokenizer = naming("tokenizer", () => new Tokenizer(json, settings));
  // A special token is either its text, or an object that has it.
  const special = Object.fromEntries(
    Object.keys(settings)
      .filter((key) => key.endsWith("_token"))
      .map((key) => [key, settings[key]?.content ?? settings[key] ?? ""]),
  );
  const given = settings.chat_template;
  const text = Array.isArray(given) ? given.find(({ name }) => name === "default")?.template : given;
  const chatMlEnd = text ? undefined : tokenizer.token_to_id("<|im_end|>");
  if (!text && chatMlEnd === undefined)
    throw new Error(
      "Unsupported model: it has no chat template. Choose one that is tuned to chat, often named Instruct.",
    );
  // Python's Jinja takes any kind of line ending for a plain newline.
  const template = naming("chat template", () => new Template((text || CHAT_ML).replace(/\r\n?/g, "\n")));
  return {
    ends: new Set(
      [...ends, chatMlEnd, tokenizer.token_to_id(special.eos_token)].filter((id) => id !== null).map(Number),
    ),
    /**
     * The tokens of a conversation, up to where the next reply starts.
     * @param {{ role: string, content: string }[]} messages
     */
    encode(messages) {
      const prompt = naming("chat template", () =>
        template.render({ ...special, messages, add_generation_prompt: true }),
      );
      return tokenizer.encode(prompt, { add_special_tokens: false }).ids;
    },
    decode: (/** @type {number[]} */ tokens) => tokenizer.decode(tokens, { clean_up_tokenization_spaces: false }),
  };
}
