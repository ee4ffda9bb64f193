// Deno, which has a WebGPU of its own, and Bun, which uses Node's.

import assert from "node:assert";
import { test } from "node:test";
import { EXPECTED, install, TARBALL } from "./installed.js";

test("Deno runs a program with math, nn, io, check and weights", () => {
  const { run } = install(TARBALL, "deno@2.9");
  assert.deepStrictEqual(JSON.parse(run("npx", "deno", "run", "--allow-read", "app.js")), EXPECTED);
});

test("Bun says what to install, and then runs a program with math, nn, io, check and weights", () => {
  const { run, addWebgpu } = install(TARBALL, "bun@1.5");
  assert.throws(() => run("npx", "bun", "--no-install", "app.js"), /npm install webgpu/);
  addWebgpu();
  assert.deepStrictEqual(JSON.parse(run("npx", "bun", "app.js")), EXPECTED);
});
