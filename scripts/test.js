// Installs what is missing, builds the package and runs every test.

import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setUpBrowser, setUpRust } from "./setup.js";
import { ROOT, run } from "./shell.js";

const env = setUpBrowser();
run("node", ["scripts/build.js"]);

const args = ["--enable-unsafe-webgpu", "--disable-background-networking", "--disable-component-update"];
// Chromium does not start as root otherwise.
if (process.getuid?.() === 0) args.push("--no-sandbox");
const capabilities = join(ROOT, "target/webdriver.json");
mkdirSync(join(ROOT, "target"), { recursive: true });
writeFileSync(capabilities, JSON.stringify({ "goog:chromeOptions": { binary: env.CHROMIUM, args } }));
run("cargo", ["test", "--locked", "--lib"], {
  ...env,
  PATH: setUpRust() + delimiter + process.env.PATH,
  WASM_BINDGEN_TEST_WEBDRIVER_JSON: capabilities,
  WASM_BINDGEN_TEST_TIMEOUT: "300",
});

const files = readdirSync(join(ROOT, "tests"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".test.js"))
  .map((name) => join("tests", name));
run("node", ["--test", "--test-reporter=spec", ...files], env);
