// npm run test:dxc. The HLSL that Firefox makes on Windows, before Microsoft's compiler under Wine.

import assert from "node:assert";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { CACHE } from "../../scripts/setup.js";
import { ROOT } from "../../scripts/shell.js";
import { execute, inBatches } from "./batches.js";
import { summarise } from "./judges.js";
import { collectModules } from "./modules.js";
import { ALIASED, SOUND } from "./samples.js";
import { translate } from "./translate.js";

const [SOURCE, PROGRAM] = ["tests/portability/dxc.c", "target/dxc.exe"];
const LIBRARY = "node_modules/webgpu/dist/win32-x64/dxcompiler.dll";
const OPTIONS = { cwd: ROOT, env: { ...process.env, WINEPREFIX: join(CACHE, "wine"), WINEDEBUG: "-all" } };

const hashOf = (...files) =>
  files.reduce((hash, file) => hash.update(readFileSync(file)), createHash("sha256")).digest("hex");

// A module takes about a second, so those that this compiler has passed before are remembered.
const passed = join(CACHE, "dxc", hashOf(join(ROOT, SOURCE), join(ROOT, LIBRARY)));
const markOf = ({ path }) => join(passed, hashOf(`${path}.hlsl`));
mkdirSync(passed, { recursive: true });
await execute("x86_64-w64-mingw32-gcc", ["-std=gnu17", SOURCE, "-o", PROGRAM], OPTIONS);
await execute("wine", ["wineboot"], OPTIONS);

async function compile(batch) {
  await execute("wine", [PROGRAM, LIBRARY, ...batch.map(({ path }) => relative(ROOT, `${path}.hlsl`))], OPTIONS);
  return batch.flatMap((module) => {
    const refusal = `${module.path}.hlsl.refused`;
    if (existsSync(refusal)) return { module, reason: readFileSync(refusal, "utf8") };
    writeFileSync(markOf(module), "");
    return [];
  });
}

test("DXC rejects what it is there for", async () => {
  const rejections = await compile(await translate([SOUND, ALIASED], "dxc-samples"));
  assert.deepStrictEqual(
    rejections.map(({ module }) => module.label),
    ["aliased"],
  );
  assert.match(rejections[0].reason, /redefinition/);
});

test("all modules pass DXC", async (t) => {
  const modules = await translate(await collectModules(), "dxc");
  assert.deepStrictEqual(modules.map(({ refusal }) => refusal).filter(Boolean), []);
  const fresh = modules.filter((module) => !existsSync(markOf(module)));
  t.diagnostic(`${modules.length} modules, of which ${fresh.length} are new`);
  const rejections = await inBatches(fresh, 20, compile);
  assert.strictEqual(rejections.length, 0, summarise(rejections, modules));
});
