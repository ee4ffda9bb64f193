// npm run test:safari. Every shader, through Safari's own WGSL compiler as far as its Metal.

import assert from "node:assert";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { execute, inBatches } from "./batches.js";
import { summarise } from "./judges.js";
import { collectModules } from "./modules.js";
import { MISTYPED, SOUND } from "./samples.js";
import { place } from "./translate.js";
import { buildCompiler } from "./webkit/build.js";

const compiler = await buildCompiler();

async function compile(batch) {
  const files = batch.map(({ path }) => `${path}.wgsl`);
  await execute(compiler, files);
  return batch.flatMap((module, at) => {
    const refusal = `${files[at]}.safari.refused`;
    if (existsSync(refusal)) return { module, reason: readFileSync(refusal, "utf8") };
    const metal = readFileSync(`${files[at]}.safari`, "utf8");
    return metal.includes("[[kernel]]") ? [] : { module, reason: "its Metal has no kernel" };
  });
}

test("Safari's compiler rejects what it is there for", async () => {
  const rejections = await compile(place([SOUND, MISTYPED], "safari-samples"));
  assert.deepStrictEqual(
    rejections.map(({ module }) => module.label),
    ["mistyped"],
  );
  assert.match(rejections[0].reason, /^line 3: .*f32/);
});

test("all modules pass Safari's compiler", async (t) => {
  const modules = place(await collectModules(), "safari");
  t.diagnostic(`${modules.length} modules`);
  const rejections = await inBatches(modules, 100, compile);
  assert.strictEqual(rejections.length, 0, summarise(rejections, modules));
});
