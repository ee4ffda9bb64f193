// Passes modules through naga, the translator of Firefox and Deno.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setUpTranslator } from "../../scripts/setup.js";
import { ROOT } from "../../scripts/shell.js";
import { execute, inBatches } from "./batches.js";

/**
 * Gives each module a `path`, to which `.wgsl`, `.spv`, `.hlsl` or `.metal` can be added, and a
 * `refusal` if it has none of the last three. The files stay in target/portability, to be read.
 */
export async function translate(modules, name) {
  const [folder, translator] = [join(ROOT, "target/portability", name), setUpTranslator()];
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const placed = modules.map((module, at) => ({ ...module, path: join(folder, String(at)) }));
  for (const { path, code } of placed) writeFileSync(`${path}.wgsl`, code);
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
