// Every shader, before the compilers of the browsers and GPUs that are not here. dxc.slow.js and safari.slow.js have two more.

import assert from "node:assert";
import { test } from "node:test";
import { SHADER_FILES } from "../support/shader-files.js";
import { JUDGES, summarise } from "./judges.js";
import { collectModules } from "./modules.js";
import { ALIASED, DIVERGENT_BARRIER, SOUND, WRAPPING_SHIFT } from "./samples.js";
import { translate } from "./translate.js";

const modules = await translate(await collectModules(), "all");

for (const [name, judge] of Object.entries(JUDGES)) {
  test(`all ${modules.length} modules pass ${name}`, async () => {
    const rejections = await judge(modules);
    assert.strictEqual(rejections.length, 0, summarise(rejections, modules));
  });
}

test("each judge rejects what it is there for", async () => {
  const samples = await translate([SOUND, ALIASED, WRAPPING_SHIFT, DIVERGENT_BARRIER], "samples");
  const rejected = [];
  for (const judge of Object.values(JUDGES)) rejected.push((await judge(samples)).map(({ module }) => module.label));
  assert.deepStrictEqual(rejected, [["aliased"], ["wrapping shift"], ["divergent barrier"], ["aliased"], ["aliased"]]);
});

test("a module has its files' code as it is written, line for line", () => {
  const file = "shaders/map.wgsl";
  const lines = SHADER_FILES[file]
    .trimEnd()
    .split("\n")
    .map((line) => line.replace(/\s*\/\/.*/, ""));
  const { code } = modules.find(({ code }) => code.includes(`// ${file}\n`));
  const found = code.split(`// ${file}\n`)[1].split("\n");
  // Only a type's alias is replaced by what it names.
  const hasAlias = (at) => /Value/.test(lines[at]);
  assert.deepStrictEqual(
    found.slice(0, lines.length).filter((_, at) => !hasAlias(at)),
    lines.filter((_, at) => !hasAlias(at)),
  );
});

// If one of these fails for a new kernel, no drawn call reaches it: give it a `Choice`, or widen arguments.js.

test("the modules use every function of every shader file", () => {
  const unused = Object.entries(SHADER_FILES).flatMap(([file, text]) => {
    const holders = modules.filter(({ code }) => code.includes(`// ${file}\n`));
    const names = [...text.matchAll(/^fn (?!main\b)(\w+)/gm)].map(([, name]) => name);
    const isCalled = (name) => holders.some(({ code }) => new RegExp(`(?<!fn )\\b${name}\\(`).test(code));
    return holders.length === 0 ? file : names.filter((name) => !isCalled(name)).map((name) => `${file}: ${name}`);
  });
  assert.deepStrictEqual(unused, []);
});

test("the modules have each switch of each shader file both on and off", () => {
  const stuck = Object.entries(SHADER_FILES).flatMap(([file, text]) => {
    const holders = modules.filter(({ code }) => code.includes(`// ${file}\n`));
    const isSeen = (name, value) => holders.some(({ code }) => code.includes(`\nconst ${name} = ${value};`));
    const names = [...new Set(text.replace(/\/\/(?! unroll).*/g, "").match(/\b[A-Z][A-Z_]+\b/g))];
    return names
      .filter((name) => !text.includes(`const ${name} `) && isSeen(name, true) !== isSeen(name, false))
      .map((name) => `${file}: ${name}`);
  });
  assert.deepStrictEqual(stuck, []);
});
