// Installs what is missing, builds the package and runs the tests: all, or the files and folders named.
// With --quick it skips the optimiser and the tarball, and adds the QUICK tests to those named.

import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";
import { parseArgs } from "node:util";
import { IS_DEBIAN, setUpBrowsers, setUpJudges, setUpNetlib, setUpRust, setUpWine } from "./setup.js";
import { ROOT, run } from "./shell.js";

/** Known answers for every kernel, and every shader before the other browsers' compilers. */
const QUICK = [
  "tests/api/self-test.test.js",
  "tests/portability/shaders.test.js",
  "tests/portability/planning.test.js",
];

/** @type {(path: string) => string[]} */
const testsIn = (path) =>
  statSync(path).isFile()
    ? [path]
    : readdirSync(path, { recursive: true, encoding: "utf8" })
        .filter((name) => name.endsWith(".test.js"))
        .map((name) => join(path, name));

process.chdir(ROOT);
const { values, positionals } = parseArgs({ options: { quick: { type: "boolean" } }, allowPositionals: true });
const named = values.quick ? [...QUICK, ...positionals] : positionals;
const needsNetlib = (/** @type {string} */ file) => /tests.(netlib|lapack)\b/.test(file);
const files =
  named.length > 0 ? named.flatMap(testsIn) : testsIn("tests").filter((file) => IS_DEBIAN || !needsNetlib(file));
if (files.some(needsNetlib)) setUpNetlib();
if (files.some((file) => file.includes("portability"))) setUpJudges();
if (files.some((file) => file.includes("dxc"))) setUpWine();
const env = setUpBrowsers();

// Packing builds the package, and leaves the tarball for tests/hosts.
mkdirSync("target", { recursive: true });
if (values.quick) run("node", ["scripts/build.js", "--quick"]);
else run("npm", ["pack", "--loglevel", "error", "--pack-destination", "target"]);

if (named.length === 0) {
  const args = ["--enable-unsafe-webgpu", "--disable-background-networking", "--disable-component-update"];
  // Chromium does not start as root otherwise.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  const capabilities = join(ROOT, "target/webdriver.json");
  writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": { binary: env.CHROMIUM, args } }));
  run("cargo", ["test", "--locked", "--lib"], {
    ...env,
    PATH: setUpRust() + delimiter + process.env.PATH,
    WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
    WASM_BINDGEN_TEST_TIMEOUT: "300",
  });
}
const reporters = ["spec", "./scripts/durations.js"].flatMap((name) => [
  `--test-reporter=${name}`,
  "--test-reporter-destination=stdout",
]);
run(
  "node",
  ["--test", ...reporters, `--test-concurrency=${Math.min(availableParallelism(), 4)}`, ...new Set(files)],
  env,
);
