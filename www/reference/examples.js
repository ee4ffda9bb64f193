// Makes a whole program of the few lines that a comment has as its example.

import { parse } from "acorn";
import { simple } from "acorn-walk";

/** @import { Item } from "./read.js" */

/** The names that the code uses, and does not declare. @param {string} code */
function freeNamesIn(code) {
  const [used, declared] = [new Set(), new Set()];
  /** @type {(names: Set<string>) => (node: any) => unknown} */
  const addingTo = (names) => (node) => names.add(node.name);
  const visitors = { Identifier: addingTo(used), VariablePattern: addingTo(declared) };
  simple(parse(code, { ecmaVersion: "latest", sourceType: "module" }), visitors);
  return /** @type {string[]} */ ([...used].filter((name) => !declared.has(name)));
}

/** What a program imports to call it: `linalg` for `linalg.solve`. @param {string} name */
export const importedFor = (name) => name.replace(/^new /, "").split(".")[0];

/** @type {(item: Item, all: Item[]) => string} */
export function programOf({ example = "", entry: own }, all) {
  if (example.startsWith("import ")) return `${example}\n`;
  const names = freeNamesIn(example);
  const start = names.includes("device") ? "const device = await init();\n" : "await init();\n";
  const lines = `${names.includes("init") ? "" : start}${example}\n${names.includes("cleanup") ? "" : "cleanup();\n"}`;

  /** @type {Map<string, string[]>} */
  const imports = new Map();
  for (const name of freeNamesIn(lines).sort()) {
    const entries = all
      .filter((item) => item.kind !== "type" && [item.name, ...item.aliases].map(importedFor).includes(name))
      .map(({ entry }) => entry);
    const entry = entries.includes(own) ? own : entries[0];
    if (entry) imports.set(entry, [...(imports.get(entry) ?? []), name]);
  }
  const head = [...imports.keys()]
    .sort()
    .map((entry) => `import { ${imports.get(entry)?.join(", ")} } from "${entry}";\n`);
  return `${head.join("")}\n${lines}`;
}
