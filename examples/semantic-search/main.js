// node examples/semantic-search/main.js [--model NAME] [--text FILE] [query]: the lines that are nearest in meaning.

import { parseArgs } from "node:util";
import { cleanup, init } from "ferroblas";
import { openModel, sourceOf } from "../models.js";
import { search } from "../search/search.js";
import { readText } from "../text.js";
import { DEFAULT_MODEL, openEmbedder } from "./embedder.js";

const LINES = [
  "Reset your password from the sign-in page.",
  "Orders ship within two working days.",
  "You can return an unused item within thirty days for a full refund.",
  "We take credit cards and bank transfers.",
  "The battery lasts about ten hours.",
  "Our shop is closed on public holidays.",
  "Wash it cold, and do not tumble dry.",
  "To close your account, write to our support team.",
];

async function main() {
  const { values, positionals } = parseArgs({
    options: { model: { type: "string" }, text: { type: "string" } },
    allowPositionals: true,
  });
  const lines = values.text
    ? readText(values.text)
        .split("\n")
        .filter((line) => line.trim())
    : LINES;
  if (lines.length === 0) throw new Error(`${values.text} has no lines to search.`);
  const device = await init();
  const { embed } = await openEmbedder(device, await openModel(device, sourceOf(values.model ?? DEFAULT_MODEL)));
  const query = await embed([positionals.join(" ") || "How do I get my money back?"]);
  const { places, cosines } = search([await embed(lines)], query.row(0), 3);
  const scores = await cosines.toArray();
  for (const [rank, place] of (await places.toArray()).entries())
    console.log(`${scores[rank].toFixed(3)}\t${lines[place]}`);
}

await main().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
cleanup();
