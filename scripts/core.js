// Compiles the Rust core, unless the last result came from the same sources. That takes minutes.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { setUpRust } from "./setup.js";
import { output, ROOT, run } from "./shell.js";

/** Another checkout of the same sources, such as the one that npm makes of a git URL, may share it. */
export const CORE_CACHE = process.env.FERROBLAS_CORE_CACHE ?? join(ROOT, "target/core");

const INPUTS = ["src", "numerics", "shaders", ".cargo", "build.rs", "Cargo.toml", "Cargo.lock", "scripts/core.js"];

/**
 * A panic names its file and line. For a dependency or the standard library that would be a path on the machine that built
 * the package, so these flags cut the start off.
 */
function withoutLocalPaths(/** @type {string[]} */ ...others) {
  const registries = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry", "src");
  const prefixes = [
    [ROOT, ""],
    [join(output("rustc", ["--print", "sysroot"]) ?? "", "lib", "rustlib", "src"), "rustc"],
    ...readdirSync(registries).map((registry) => [join(registries, registry), "crates"]),
  ];
  const flags = [...prefixes.map(([from, to]) => `--remap-path-prefix=${from}=${to}`), ...others];
  // Cargo takes flags that are joined by this character, which no path has.
  return { CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
}

const SIMD = "-Ctarget-feature=+simd128";

/** Chosen for the size after brotli, which likes repeats: so nothing is inlined or merged, and like functions lie together. */
const OPTIMISER = [
  ...["--no-inline=*", "--low-memory-unused", "-Os", "--converge", "--reorder-functions-by-name"],
  ...["merge-similar-functions", "local-cse", "memory-packing"].map((pass) => `--skip-pass=${pass}`),
  ...["--strip-debug", "--strip-producers", "--strip-target-features"],
];

/** @type {(path: string) => string[]} */
const filesIn = (path) =>
  statSync(join(ROOT, path)).isFile()
    ? [path]
    : readdirSync(join(ROOT, path))
        .sort()
        .flatMap((name) => filesIn(`${path}/${name}`));

function fingerprint() {
  const hash = createHash("sha256").update(output("rustc", ["--version"]) ?? "");
  for (const file of [...INPUTS.flatMap(filesIn), "node_modules/binaryen/package.json"])
    hash.update(`\0${file}\0`).update(readFileSync(join(ROOT, file)));
  return hash.digest("hex");
}

/**
 * Compiles the crate, and writes core.js and core_bg.wasm into a folder.
 * @param {string} tools The folder that holds wasm-bindgen.
 * @param {"debug" | "release" | "processor"} profile
 * @param {string[]} options
 * @param {string} folder
 */
function compile(tools, profile, options, folder) {
  const env = profile === "debug" ? {} : withoutLocalPaths(...(profile === "processor" ? [SIMD] : []));
  run("cargo", ["build", "--locked", "--target-dir", "target", ...options], env);
  const compiled = `target/wasm32-unknown-unknown/${profile}/ferroblas.wasm`;
  run(join(tools, "wasm-bindgen"), [
    compiled,
    "--target",
    "web",
    "--omit-default-module-path",
    "--out-name",
    "core",
    "--out-dir",
    folder,
  ]);
  // wasm-bindgen repeats a key for each function of a snippet, which makes bundlers warn.
  const glue = join(folder, "core.js");
  writeFileSync(glue, readFileSync(glue, "utf8").replace(/^( *"\.\/snippets\/[^"]+":).*\n(?=[\s\S]*^\1)/gm, ""));
  return join(folder, "core_bg.wasm");
}

/**
 * wasm-bindgen gives each import and closure a long name that ends in a hash, which cannot be compressed. A count serves as well.
 * @param {string[]} files The wasm and its JavaScript.
 */
function replaceHashes(files) {
  const seen = /** @type {string[]} */ ([]);
  function numbered(/** @type {string} */ name) {
    if (!seen.includes(name)) seen.push(name);
    // The length must stay, since the wasm states it.
    const number = seen.filter(({ length }) => length === name.length).indexOf(name);
    return String(number).padStart(name.length, "_");
  }
  const hashed = /(__wbg_\w+?_|wasm_bindgen__\w+?__h)[0-9a-f]{16}/g;
  for (const file of files) writeFileSync(file, readFileSync(file, "latin1").replace(hashed, numbered), "latin1");
}

/**
 * Makes the development build, which can describe itself, and returns what it declares.
 * @param {string} tools
 * @param {string} folder
 */
async function signatures(tools, folder) {
  const module = readFileSync(compile(tools, "debug", ["--features", "development"], folder));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const core = await import(pathToFileURL(join(folder, "core.js")).href);
  core.initSync({ module });
  return core.signatures();
}

/**
 * Returns a folder with core.js, core_bg.wasm, signatures.json, the processor's build in cpu/, and the development build in
 * development/.
 * @param {boolean} quick Whether to do without the optimiser, which changes only size and speed.
 */
export async function compileCore(quick) {
  const [optimised, plain] = ["optimised", "plain"].map((name) => join(CORE_CACHE, name));
  const stamp = fingerprint();
  const fresh = (quick ? [optimised, plain] : [optimised]).find((folder) => existsSync(join(folder, stamp)));
  if (fresh) return fresh;

  const folder = quick ? plain : optimised;
  rmSync(folder, { recursive: true, force: true });
  const tools = setUpRust();
  const declared = await signatures(tools, join(folder, "development"));
  const wasm = compile(tools, "release", ["--release"], folder);
  const forProcessor = ["--profile", "processor", "--no-default-features", "--features", "processor"];
  const second = compile(tools, "processor", forProcessor, join(folder, "cpu"));
  for (const file of quick ? [] : [wasm, second]) {
    run("node", ["node_modules/binaryen/bin/wasm-opt", ...OPTIMISER, file, "-o", file]);
    replaceHashes([file, join(dirname(file), "core.js")]);
  }
  writeFileSync(join(folder, "signatures.json"), JSON.stringify(declared));
  writeFileSync(join(folder, stamp), "");
  return folder;
}
