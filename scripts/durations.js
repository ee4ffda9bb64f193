// A reporter for node:test that ends the run with the time of each file, the longest first.

import { relative } from "node:path";

/** @param {AsyncIterable<{ type: string, data: any }>} events */
export default async function* durations(events) {
  const files = [];
  for await (const { type, data } of events) {
    if (type === "test:complete" && data.name === data.file)
      files.push({ name: relative(".", data.file), seconds: data.details.duration_ms / 1000 });
  }
  for (const { name, seconds } of files.sort((a, b) => b.seconds - a.seconds))
    yield `${seconds.toFixed(0).padStart(6)} s  ${name}\n`;
}
