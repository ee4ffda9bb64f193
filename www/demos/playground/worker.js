// Runs the code that the page sends. The worker lives on after the last line, since timers and promises may still print.

import { format, forwardConsole } from "./console.js";
import { moduleOf } from "./imports.js";

let address = "";

/** @param {any} error */
function fail(error) {
  const line = error?.loc?.line ?? error?.stack?.split(`${address}:`)[1]?.match(/^\d+/)?.[0];
  // The parser ends its messages with the place.
  const message = error?.loc ? String(error).replace(/ \(\d+:\d+\)$/, "") : format(error);
  postMessage({ kind: "error", line: line ? `Line ${line}: ${message}` : message, ending: "It failed." });
}

forwardConsole();
// The visitor's own line may be many calls below the one that throws.
Error.stackTraceLimit = 100;
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  fail(event.reason);
});
addEventListener("error", (event) => {
  event.preventDefault();
  fail(event.error);
});
addEventListener("message", async ({ data: code }) => {
  try {
    address = await moduleOf(code);
    await import(/* @vite-ignore */ address);
    postMessage({ state: "It reached the last line. Anything still running will print here." });
  } catch (error) {
    fail(error);
  }
});
