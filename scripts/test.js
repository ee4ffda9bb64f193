// Installs what is missing, builds the package and runs the tests: those in tests/, or the files and folders named.
// A folder stands for its *.test.js files. With --all its *.slow.js files run too, and so does each `slowTest`.
// Each runs on the processor and then on a GPU, or on one of them: see runs.js.
// With --quick it skips the wasm's optimiser and the tarball, and adds the QUICK tests to those named.

import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { onGpu, onProcessor } from "./runs.js";
import {
  IS_DEBIAN,
  setUpBrowsers,
  setUpJudges,
  setUpNetlib,
  setUpNumpy,
  setUpRust,
  setUpWebKit,
  setUpWine,
} from "./setup.js";
import { ROOT, run } from "./shell.js";

/** Known answers for every kernel, and every shader before the other browsers' compilers. */
const QUICK = [
  "tests/api/self-test.test.js",
  "tests/portability/shaders.test.js",
  "tests/portability/planning.test.js",
];

/** What is installed for the files that match. @type {[RegExp, () => void][]} */
const TOOLS = [
  [/tests.(netlib|lapack)\b/, setUpNetlib],
  [/portability/, setUpJudges],
  [/tests.(io|signal|sparse|linalg.eig)\b/, setUpNumpy],
  [/dxc/, setUpWine],
  [/safari/, setUpWebKit],
];
/** Their tools exist only as Debian's packages, so on another system they run only if they are named. */
const NEED_DEBIAN = /tests.(netlib|lapack)\b|safari/;

/** Each file starts browsers or threads of its own, so more at once would gain little and need much memory. */
const MOST_FILES_AT_ONCE = 4;

process.chdir(ROOT);
const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, all: { type: "boolean" } },
  allowPositionals: true,
});

/** @param {string} path */
function testsIn(path) {
  if (statSync(path).isFile()) return [path];
  return readdirSync(path, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".test.js") || (values.all && name.endsWith(".slow.js")))
    .map((name) => join(path, name));
}

/** The tests that are written in Rust, in Chromium. @param {ReturnType<typeof setUpBrowsers>} env */
function testCore(env) {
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

/** Loads a file of tests/support in each process, and in those that it starts. @param {string} name */
const loadingFirst = (name) => ({
  NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --import=${pathToFileURL(`tests/support/${name}`)}`,
});

/** What saves time on a software adapter; see waiting.js and optimised.js in tests/support. */
const forSoftware = () => ({ ...loadingFirst("waiting.js"), ...(!values.all && { GALLIVM_PERF: "nopt" }) });

const named = values.quick ? [...QUICK, ...positionals] : positionals;
const files =
  named.length > 0 ? named.flatMap(testsIn) : testsIn("tests").filter((file) => IS_DEBIAN || !NEED_DEBIAN.test(file));
for (const [pattern, setUp] of TOOLS) if (files.some((file) => pattern.test(file))) setUp();
const env = setUpBrowsers();

// Packing builds the package, and leaves the tarball for tests/hosts.
mkdirSync("target", { recursive: true });
if (values.quick) run("node", ["scripts/build.js", "--quick"]);
else run("npm", ["pack", "--loglevel", "error", "--pack-destination", "target"]);

if (named.length === 0) testCore(env);
const reporters = ["spec", "./scripts/durations.js"].flatMap((name) => [
  `--test-reporter=${name}`,
  "--test-reporter-destination=stdout",
]);
const concurrency = Math.min(availableParallelism(), MOST_FILES_AT_ONCE);

/** @type {(title: string, own: string[], settings: object) => void} */
function testAll(title, own, settings) {
  if (own.length === 0) return;
  console.log(`\n${title}\n`);
  run("node", ["--test", ...reporters, `--test-concurrency=${concurrency}`, ...new Set(own)], {
    ...env,
    ...(values.all && { FERROBLAS_SLOW: "1" }),
    ...settings,
  });
}

testAll("On the processor", onProcessor(files), loadingFirst("on-processor.js"));
testAll("On a GPU", onGpu(files, values.all || named.length > 0), "VK_ICD_FILENAMES" in env ? forSoftware() : {});
console.log(`That took ${(process.uptime() / 60).toFixed(1)} minutes.`);
