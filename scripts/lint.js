// The formatters, linters and type checker. The types come from a build, so build first.

import { setUpPackages, TRANSLATOR } from "./setup.js";
import { run } from "./shell.js";

setUpPackages();
run("cargo", ["fmt", "--all", "--check"]);
run("cargo", ["fmt", "--check", "--manifest-path", TRANSLATOR]);
run("cargo", [
  "clippy",
  "--locked",
  "--manifest-path",
  TRANSLATOR,
  "--target-dir",
  "target/translator",
  "--",
  "--deny",
  "warnings",
]);
run("cargo", ["clippy", "--locked", "--all-targets", "--", "--deny", "warnings"]);
run("cargo", ["clippy", "--locked", "--features", "development", "--", "--deny", "warnings"]);
const forProcessor = ["--workspace", "--no-default-features", "--features", "processor"];
run("cargo", ["clippy", "--locked", ...forProcessor, "--", "--deny", "warnings"]);
run("npx", ["biome", "ci", "--error-on-warnings"]);
run("npx", ["tsc"]);
