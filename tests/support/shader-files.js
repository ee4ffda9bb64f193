import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/shell.js";

/** The text of each WGSL file, by the path that marks its start in a module. */
export const SHADER_FILES = Object.fromEntries(
  readdirSync(join(ROOT, "shaders"), { recursive: true })
    .filter((name) => name.endsWith(".wgsl"))
    .map((name) => [`shaders/${name.replaceAll("\\", "/")}`, readFileSync(join(ROOT, "shaders", name), "utf8")]),
);
