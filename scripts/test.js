// Installs what is missing, builds the package and runs the tests: all, or the files and folders named.

import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";
import { IS_DEBIAN, setUpBrowsers, setUpNetlib, setUpRust } from "./setup.js";
import { ROOT, run } from "./shell.js";

/** @type {(path: string) => string[]} */
const testsIn = (path) =>
  statSync(path).isFile()
    ? [path]
    : readdirSync(path, { recursive: true, encoding: "utf8" })
        .filter((name) => name.endsWith(".test.js"))
        .map((name) => join(path, name));

process.chdir(ROOT);
const named = process.argv.slice(2);
const files =
  named.length > 0 ? named.flatMap(testsIn) : testsIn("tests").filter((file) => IS_DEBIAN || !file.includes("netlib"));
if (files.some((file) => file.includes("netlib"))) setUpNetlib();
const env = setUpBrowsers();

// Packing builds the package, and leaves the tarball for tests/hosts.
mkdirSync("target", { recursive: true });
run("npm", ["pack", "--loglevel", "error", "--pack-destination", "target"]);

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
run(
  "node",
  ["--test", "--test-reporter=spec", `--test-concurrency=${Math.min(availableParallelism(), 4)}`, ...files],
  env,
);
