// Passes modules through naga, the translator of Firefox and Deno.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setUpTranslator } from "../../scripts/setup.js";
import { ROOT } from "../../scripts/shell.js";
import { execute, inBatches } from "./batches.js";

/** Writes each module to a file, and gives it a `path` to which `.wgsl` can be added. They stay in target/portability. */
export function place(modules, name) {
  const folder = join(ROOT, "target/portability", name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const placed = modules.map((module, at) => ({ ...module, path: join(folder, String(at)) }));
  for (const { path, code } of placed) writeFileSync(`${path}.wgsl`, code);
  return placed;
}

/** Places the modules. Each then has files that end in `.spv`, `.hlsl` and `.metal`, or else a `refusal`. */
export async function translate(modules, name) {
  const [placed, translator] = [place(modules, name), setUpTranslator()];
  await inBatches(placed, 200, (batch) =>
    execute(
      translator,
      batch.map(({ path }) => `${path}.wgsl`),
    ),
  );
  return placed.map((module) => {
    const file = `${module.path}.refused`;
    return existsSync(file) ? { ...module, refusal: readFileSync(file, "utf8") } : module;
  });
}
