// node scripts/build.js [--quick] [--published [PACKAGE]]: puts the package in dist/. With --published it comes from npm, or
// from the tarball named, and needs no Rust.

import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { CORE_CACHE } from "./core.js";
import { buildPackage } from "./package.js";
import { setUpPackages, setUpRust } from "./setup.js";
import { ROOT, run, stop } from "./shell.js";

const INSTALLED = "target/published/node_modules/ferroblas";

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, published: { type: "boolean" } },
  allowPositionals: true,
});
process.chdir(ROOT);

if (values.published) {
  setUpPackages();
  const manifestOf = (/** @type {string} */ folder) => JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const [given = `ferroblas@${manifestOf(".").version}`] = positionals;
  const source = existsSync(given) ? resolve(given) : given;
  rmSync("target/published", { recursive: true, force: true });
  run("npm", ["install", "--prefix", "target/published", "--ignore-scripts", "--no-audit", "--no-fund", source]);
  const released = manifestOf(INSTALLED).exports;
  const missing = Object.keys(manifestOf(".").exports).filter((entry) => !(entry in released));
  if (missing.length > 0)
    stop(
      `${given} is older than this checkout: it lacks ${missing.join(", ")}. Check out its release, or build with Rust.`,
    );
  rmSync("dist", { recursive: true, force: true });
  cpSync(`${INSTALLED}/dist`, "dist", { recursive: true });
} else {
  if (!existsSync(CORE_CACHE)) {
    console.error("The first build compiles Rust, and takes about 6 minutes on two cores. Later ones take seconds.");
    setUpRust();
  }
  setUpPackages();
  await buildPackage(values.quick ?? false);
}
