// Sends what a worker prints to its page.

const [MOST_LINES, MOST_CHARACTERS, MOST_ITEMS] = [500, 10_000, 100];

/** @type {(value: any, depth?: number) => string} */
export function format(value, depth = 0) {
  if (typeof value !== "object" || value === null || value instanceof Error || value instanceof Date)
    return String(value);
  if (value instanceof Promise) return "a Promise: await it first";
  // One of our arrays, whose numbers are on its device.
  if (value.dtype && value.description) return `${value.description}: await its toArray() for the numbers`;
  if (depth > 3) return "…";
  const isList = Symbol.iterator in value;
  const items = [];
  for (const item of isList ? value : Object.entries(value)) {
    if (items.length === MOST_ITEMS) {
      items.push("…");
      break;
    }
    items.push(isList ? format(item, depth + 1) : `${item[0]}: ${format(item[1], depth + 1)}`);
  }
  return isList ? `[${items.join(", ")}]` : `{ ${items.join(", ")} }`;
}

/** A drawing costs the page as much as this many lines. */
const LINES_IN_A_DRAWING = 20;
let lines = 0;

/** Sends a line or a drawing, until the page has had enough. @param {object} message */
export function send(message) {
  if (lines >= MOST_LINES) return;
  lines += "line" in message ? 1 : LINES_IN_A_DRAWING;
  postMessage(
    lines < MOST_LINES ? message : { kind: "warn", line: "There is too much output, so the rest is not shown." },
  );
}

/** @type {(kind: string, ...values: unknown[]) => void} */
function print(kind, ...values) {
  // The development server announces itself in each worker.
  if (import.meta.env.DEV && values[0] === "[vite] connected.") return;
  if (lines >= MOST_LINES) return;
  const line = values.map((value) => format(value)).join(" ");
  send({ kind, line: line.length > MOST_CHARACTERS ? `${line.slice(0, MOST_CHARACTERS)}…` : line });
}

export function forwardConsole() {
  for (const kind of ["log", "info", "debug", "dir", "table", "trace", "group", "warn", "error"])
    Object.assign(console, { [kind]: (/** @type {unknown[]} */ ...values) => print(kind, ...values) });
  const starts = new Map();
  console.time = (label = "default") => starts.set(label, performance.now());
  console.timeEnd = (label = "default") =>
    print("log", `${label}: ${(performance.now() - starts.get(label)).toFixed(1)} ms`);
  console.timeLog = console.timeEnd;
  console.assert = (holds, ...values) => holds || print("error", "Assertion failed:", ...values);
}
