import * as ferroblas from "ferroblas";

const MAX_LINES = 500;
const AsyncFunction = Object.getPrototypeOf(async () => {}).constructor;

/** @type {(value: any, depth?: number) => string} */
function format(value, depth = 0) {
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  if (depth > 3) return "…";
  if (Symbol.iterator in value) {
    const items = Array.from(value.slice?.(0, 101) ?? value, (item, at) => (at < 100 ? format(item, depth + 1) : "…"));
    return `[${items.join(", ")}]`;
  }
  return `{ ${Object.entries(value)
    .map(([key, item]) => `${key}: ${format(item, depth + 1)}`)
    .join(", ")} }`;
}

let lines = 0;
console.log = (...values) => {
  if (++lines <= MAX_LINES)
    postMessage({ line: lines < MAX_LINES ? values.map((value) => format(value)).join(" ") : "…" });
};

addEventListener("message", async ({ data }) => {
  const body = data.replace(
    /^import\s*(\{[^}]*\})\s*from\s*["']ferroblas(\/nn)?["']/gm,
    (/** @type {string[]} */ ...[, names, nn]) =>
      `const ${names.replace(/\sas\s/g, ":")} = ferroblas${nn ? ".nn" : ""}`,
  );
  try {
    await new AsyncFunction("ferroblas", body)(ferroblas);
    postMessage({ ending: "Done." });
  } catch (error) {
    postMessage({ line: format(error) });
    postMessage({ ending: "It failed." });
  }
});
