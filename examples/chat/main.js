// node examples/chat/main.js [--folder DIR] [--format Q8_0|Q4_0] [--context N] [--temperature T] [--limit N] [message]

import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { cleanup, init } from "ferroblas";
import { openChat } from "./chat.js";
import { fromHub } from "./files.js";
import { diskStore, fromFolder } from "./files-node.js";

/** @param {any} error */
function report(error) {
  console.error(error.message);
  process.exitCode = 1;
}

let shown = "";
/** @type {import("./files.js").Progress} */
function progress(name, loaded, total) {
  const line = `Downloading ${name}: ${Math.round(loaded / 1e6)}${total >= loaded ? ` of ${Math.round(total / 1e6)}` : ""} MB`;
  if (line !== shown) process.stderr.write(`\r${line.padEnd(shown.length)}`);
  shown = line;
}

async function main() {
  const text = /** @type {const} */ ({ type: "string" });
  const { values, positionals } = parseArgs({
    options: { folder: text, format: text, context: text, temperature: text, limit: text },
    allowPositionals: true,
  });
  /** @type {(name: keyof typeof values, otherwise: number, least: number) => number} */
  const number = (name, otherwise, least) => {
    const value = Number(values[name] ?? otherwise);
    if (value >= least && (least === 0 || Number.isInteger(value))) return value;
    throw new Error(`--${name} must be a ${least === 0 ? "" : "whole "}number, ${least} or more.`);
  };
  const settings = { temperature: number("temperature", 0.3, 0), limit: number("limit", 512, 1) };
  const source = values.folder ? fromFolder(values.folder) : fromHub(diskStore(), progress);
  const chat = await openChat(await init(), source, {
    format: /** @type {any} */ (values.format),
    context: number("context", 2048, 1),
  });
  if (shown) console.error();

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
