// node examples/chat/main.js [--model NAME] [--format Q8_0|Q4_0] [--context N] [--temperature T] [--limit N] [message]

import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { cleanup, init } from "ferroblas";
import { openModel, sourceOf } from "../models.js";
import { DEFAULT_MODEL, openChat } from "./chat.js";

/** @param {any} error */
function report(error) {
  console.error(error.message);
  process.exitCode = 1;
}

async function main() {
  const text = /** @type {const} */ ({ type: "string" });
  const { values, positionals } = parseArgs({
    options: { model: text, format: text, context: text, temperature: text, limit: text },
    allowPositionals: true,
  });
  /** @type {(name: keyof typeof values, otherwise: number, least: number) => number} */
  const number = (name, otherwise, least) => {
    const value = Number(values[name] ?? otherwise);
    if (value >= least && (least === 0 || Number.isInteger(value))) return value;
    throw new Error(`--${name} must be a ${least === 0 ? "" : "whole "}number, ${least} or more.`);
  };
  const settings = { temperature: number("temperature", 0.3, 0), limit: number("limit", 512, 1) };
  const options = { format: /** @type {any} */ (values.format), context: number("context", 2048, 1) };
  const device = await init();
  const chat = await openChat(device, await openModel(device, sourceOf(values.model ?? DEFAULT_MODEL)), options);

  const answer = async (/** @type {string} */ message) => {
    for await (const piece of chat.reply(message, settings)) process.stdout.write(piece);
    console.log();
  };
  if (positionals.length > 0) return answer(positionals.join(" "));
  console.error("Type a message. An empty line starts a new conversation, and Ctrl-D ends.");
  for await (const line of createInterface({ input: process.stdin })) {
    if (line.trim()) await answer(line).catch(report);
    else chat.reset();
  }
}

await main().catch(report);
cleanup();
