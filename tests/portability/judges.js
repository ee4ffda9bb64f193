// Each judge takes translated modules, and returns `{ module, reason }` for each that it rejects.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { create } from "webgpu";
import { complaintOf, execute, inBatches } from "./batches.js";

const where = (modules, reasonOf) =>
  modules.map((module) => ({ module, reason: reasonOf(module) })).filter(({ reason }) => reason);

/** Dawn shuts down when this is collected. Its null backend checks shaders and runs nothing. */
const dawn = create(["backend=null"]);

async function tint(modules) {
  const device = await (await dawn.requestAdapter()).requestDevice();
  const reasons = new Map();
  for (const module of modules) {
    device.pushErrorScope("validation");
    device.createShaderModule({ code: module.code });
    reasons.set(module, (await device.popErrorScope())?.message);
  }
  device.destroy();
  return where(modules, (module) => reasons.get(module));
}

// It takes one file at a time, and a shell starts programs far sooner than a large Node process does.
const VALIDATE_EACH =
  'for path; do spirv-val --target-env vulkan1.1 "$path.spv" 2>"$path.invalid" && rm "$path.invalid"; done; true';

const spirv = (modules) =>
  inBatches(modules, 100, async (batch) => {
    await execute("sh", ["-c", VALIDATE_EACH, "sh", ...batch.map(({ path }) => path)]);
    return where(batch, ({ path }) => existsSync(`${path}.invalid`) && `invalid: ${readFileSync(`${path}.invalid`)}`);
  });

const swizzle = (_, lanes) =>
  `.swizzle<${lanes.length}, ${Math.max(...[...lanes].map((lane) => "xyzw".indexOf(lane)))}>()`;

/** C++ has no swizzles, and its 1.0 is a double where Metal's is a float. */
const asCpp = (code) =>
  code
    .replace(/^#include.*/gm, "")
    .replace(/\.([xyzw]{2,4})\b/g, swizzle)
    .replace(/\b\d+\.\d+(e-?\d+)?\b/g, "$&f");

/** Many modules share one run of the compiler, which spends most of its time on metal.hpp's templates. */
const metal = (modules) =>
  inBatches(modules, 100, async (batch) => {
    const parts = batch.map(({ path }, at) => {
      const code = asCpp(readFileSync(`${path}.metal`, "utf8"));
      return `namespace module${at} {\n#line 1 ${JSON.stringify(`${path}.metal`)}\n${code}\n}\n`;
    });
    const [file, header] = [`${batch[0].path}.cpp`, fileURLToPath(new URL("metal.hpp", import.meta.url))];
    writeFileSync(file, parts.join(""));
    const report = await complaintOf("c++", ["-std=c++20", "-fsyntax-only", "-w", "-include", header, file]);
    if (!report) return [];
    const errors = report.split("\n").filter((line) => line.includes(" error: "));
    const found = where(batch, ({ path }) => errors.find((line) => line.startsWith(`${path}.metal:`)));
    return found.length > 0 ? found : where(batch, () => report);
  });

/** A judge of naga's output has nothing to say of a module that naga refused. */
const ifTranslated = (judge) => (modules) => judge(modules.filter(({ refusal }) => !refusal));

export const JUDGES = {
  "the rule against alias": async (modules) => where(modules, ({ code }) => /\balias\b.*/.exec(code)?.[0]),
  "naga, and the rule for shifts": async (modules) => where(modules, ({ refusal }) => refusal),
  "Tint, which is Chrome's": tint,
  "spirv-val": ifTranslated(spirv),
  "C++, for Metal": ifTranslated(metal),
};

/** For an assertion's message. */
export const summarise = (rejections, modules) =>
  [
    `${rejections.length} of ${modules.length} modules were rejected`,
    ...rejections.slice(0, 5).map(({ module, reason }) => `${module.label} (${module.path}.wgsl): ${reason}`),
  ].join("\n");
