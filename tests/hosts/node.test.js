// The package in Node, and what package tools make of it.

import assert from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { CORE_CACHE } from "../../scripts/core.js";
import { HOST_ROUTINES } from "../../scripts/generate.js";
import { ROOT } from "../../scripts/shell.js";
import { NAMES as LAPACK } from "../lapack/conventions.js";
import { ROUTINES } from "../support/routines.js";
import { samplesIn } from "../support/samples.js";
import { slowTest } from "../support/slow.js";
import { ENV, EXPECTED, install, TARBALL } from "./installed.js";

const app = install(TARBALL);
const evaluate = (code) => app.run("node", "--input-type=module", "--eval", code);
const tool = (name, ...args) => app.run(join(ROOT, "node_modules/.bin", name), ...args);

function checkFirstExample({ folder, run }) {
  writeFileSync(join(folder, "first.js"), samplesIn("README.md").find(({ language }) => language === "js").code);
  assert.match(run("node", "first.js"), /^50.0 2.0$/m);
}

test("Node says what to install, and then works", () => {
  assert.throws(() => app.run("node", "app.js"), /npm install webgpu/);
  app.addWebgpu();
  assert.deepStrictEqual(JSON.parse(app.run("node", "app.js")), EXPECTED);
  checkFirstExample(app);
});

test("without a Vulkan driver, Node says what to install", { skip: process.platform !== "linux" }, () => {
  const code = 'import { init } from "ferroblas"; await init().catch(({ message }) => console.log(message));';
  const said = app.run(
    "env",
    "VK_DRIVER_FILES=/none",
    "VK_ICD_FILENAMES=/none",
    "node",
    "--input-type=module",
    "-e",
    code,
  );
  assert.match(said, /No WebGPU adapter found. It needs a Vulkan driver.*mesa-vulkan-drivers/);
});

test("the tarball has no install script, and installs without a warning", () => {
  const { scripts } = JSON.parse(readFileSync(join(app.folder, "node_modules/ferroblas/package.json")));
  // Some releases of npm warn of `prepare` too, though they do not run it.
  assert.deepStrictEqual(
    Object.keys(scripts).filter((name) => /^((pre|post)?install|prepare)$/.test(name)),
    [],
  );
  const { packages } = JSON.parse(readFileSync(join(app.folder, "package-lock.json")));
  assert.deepStrictEqual(
    Object.values(packages).filter(({ hasInstallScript }) => hasInstallScript),
    [],
  );
});

test("the tarball has the changelog", () => {
  assert.match(readFileSync(join(app.folder, "node_modules/ferroblas/CHANGELOG.md"), "utf8"), /^# Changelog/);
});

test("the wasm has the files that a panic names, but no path of the machine that built it", () => {
  const wasm = readFileSync(join(app.folder, "node_modules/ferroblas/dist/ferroblas.wasm"), "latin1");
  assert.ok(wasm.includes("src/gpu/queue.rs") && wasm.includes("crates/wgpu-"));
  for (const path of [ROOT, homedir() + sep, ".cargo", ".rustup"]) assert.ok(!wasm.includes(path), path);
});

test("importing starts no wasm and asks for no GPU", () => {
  const forbid = (name) => `Object.defineProperty(globalThis, "${name}", { get() { throw new Error("${name}"); } });`;
  assert.strictEqual(
    evaluate(
      `${["WebAssembly", "navigator", "fetch"].map(forbid).join("")} console.log(typeof (await import("ferroblas")).init);`,
    ),
    "function\n",
  );
});

test("each of the 150 routines of BLAS and the 58 of LAPACK has a subpath", () => {
  const names = [...ROUTINES.map(({ name }) => name), ...HOST_ROUTINES, ...LAPACK];
  const imports = names.map(
    (name) => `import { ${name} } from "ferroblas/${name}"; count += Number(${name} === root.${name});`,
  );
  assert.strictEqual(
    evaluate(`import * as root from "ferroblas"; let count = 0; ${imports.join("")} console.log(String(count));`),
    "208\n",
  );
});

test("a strict TypeScript program gets exact types", () => {
  assert.strictEqual(
    tool(
      "tsc",
      "--strict",
      "--noEmit",
      "--module",
      "nodenext",
      "--target",
      "esnext",
      "types.ts",
      "math.ts",
      "grad.ts",
      "signals.ts",
      "sparse.ts",
    ),
    "",
  );
});

slowTest("the types compile under TypeScript 5 and 7, with or without a browser's own", () => {
  const old = install(TARBALL, "typescript@5.9");
  const compilers = [(...args) => tool("tsc", ...args), (...args) => old.run("npx", "tsc", ...args)];
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
  for (const compile of compilers) {
    for (const lib of ["es2022", "es2022,dom", "es2022,webworker"])
      assert.strictEqual(compile(...options, "--lib", lib, "short.ts"), "");
    assert.strictEqual(compile(...options, "math.ts", "grad.ts", "signals.ts", "sparse.ts"), "");
  }
  assert.strictEqual(compilers[1](...options, "--types", "@webgpu/types", "types.ts"), "");
});

test("publint and attw find nothing", () => {
  assert.match(tool("publint", "run", TARBALL, "--strict"), /All good/);
  // wgblas, too, is ES modules only, with a classic script that has no types.
  const entries = [
    ".",
    "slim",
    "nn",
    "math",
    "check",
    "cpu",
    "io",
    "weights",
    "random",
    "sgemm",
    "drotg",
    "classes/GpuVector",
  ];
  assert.match(tool("attw", TARBALL, "--profile", "esm-only", "--entrypoints", ...entries), /No problems found|🟢/);
});

slowTest("a git URL builds the package, and runs the README's first example", () => {
  // A repository of the files as they are now, committed or not.
  const repository = join(app.folder, "ferroblas.git");
  const git = (...args) => app.run("git", "-C", ROOT, `--git-dir=${repository}`, `--work-tree=${ROOT}`, ...args);
  app.run("git", "init", "--bare", repository);
  git("add", "--all");
  git("-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--no-gpg-sign", "--message=Snapshot");
  // The sources are the same, so the core that was just compiled serves again.
  ENV.FERROBLAS_CORE_CACHE = CORE_CACHE;
  const cloned = install(`git+${pathToFileURL(repository)}`);
  cloned.addWebgpu();
  checkFirstExample(cloned);
});
