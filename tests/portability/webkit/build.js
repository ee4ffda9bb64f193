// Builds Safari's WGSL compiler from Debian's source of WebKit, which stays in the cache, outside the project.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { CACHE, WEBKIT_LIBRARY } from "../../../scripts/setup.js";
import { execute, inBatches } from "../batches.js";

const MAIN = fileURLToPath(new URL("main.cpp", import.meta.url));
const WGSL = "WebGPU/WGSL";
const INCLUDED = [".", "WTF", "bmalloc", "bmalloc/bmalloc", "bmalloc/libpas/src/libpas", WGSL, `${WGSL}/AST`];
/** These must agree with how Debian built the library that we link with, or the two would lay out objects differently. */
const DEFINED = ["BUILDING_GTK__=1", "USE_GLIB=1", "NDEBUG"];
/** Optimising it would take longer than all its runs do. */
const FLAGS = "-std=c++23 -fpermissive -fno-exceptions -fno-rtti -w -O0 -DRELEASE_WITHOUT_OPTIMIZATIONS".split(" ");

const printed = async (...command) => (await execute(...command)).stdout.trim();

/** It keeps lists of its own, so the system's package sources stay as they are. */
async function fetchSource(version, cwd) {
  const format = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)";
  const mirrors = await printed("apt-get", [
    "indextargets",
    "--format",
    format,
    "Origin: Debian",
    "Identifier: Packages",
  ]);
  writeFileSync(join(cwd, "sources.list"), `${mirrors}\n`);
  mkdirSync(join(cwd, "lists/partial"), { recursive: true });
  const places = {
    "Etc::SourceList": "sources.list",
    "Etc::SourceParts": "lists",
    "State::Lists": "lists",
    Cache: ".",
  };
  const options = Object.entries(places).map(([name, path]) => `-oDir::${name}=${join(cwd, path)}`);
  await execute("apt-get", [...options, "update"], { cwd });
  await execute("apt-get", [...options, "source", "--download-only", `webkit2gtk=${version}`], { cwd });
  const archive = readdirSync(cwd).find((name) => name.endsWith(".orig.tar.xz"));
  const wanted = [WGSL, "WTF", "bmalloc"].map((folder) => `*/Source/${folder}`);
  await execute("tar", ["-xf", archive, "--strip-components=2", "--wildcards", ...wanted], { cwd });
}

async function compile(cwd, program) {
  await execute("ruby", [`${WGSL}/generator/main.rb`, `${WGSL}/TypeDeclarations.rb`, "TypeDeclarations.h"], { cwd });
  const glib = (await printed("pkg-config", ["--cflags", "glib-2.0"])).split(" ");
  const flags = [...FLAGS, ...glib, ...DEFINED.map((name) => `-D${name}`), ...INCLUDED.map((path) => `-I${path}`)];
  // WebKit's own two programs are left out for ours, which takes many files in one run.
  const sources = readdirSync(join(cwd, WGSL), { recursive: true })
    .filter((name) => name.endsWith(".cpp") && !["wgslc.cpp", "wgslfuzz.cpp"].includes(name))
    .map((name) => join(WGSL, name));
  const objects = await inBatches([...sources, MAIN], 1, async ([source]) => {
    await execute("c++", [...flags, "-c", source], { cwd });
    return [`${basename(source, ".cpp")}.o`];
  });
  await execute("c++", [...objects, "-l:libjavascriptcoregtk-4.1.so.0", "-licuuc", "-o", program], { cwd });
}

/** Returns the program; see main.cpp. */
export async function buildCompiler() {
  const version = await printed("dpkg-query", ["--show", `--showformat=\${source:Version}`, WEBKIT_LIBRARY]);
  const hash = createHash("sha256").update(readFileSync(MAIN)).digest("hex").slice(0, 16);
  const [program, folder] = [`wgsl-${version}-${hash}`, "building"].map((name) => join(CACHE, "webkit", name));
  if (existsSync(program)) return program;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await fetchSource(version, folder);
  await compile(folder, "wgsl");
  renameSync(join(folder, "wgsl"), program);
  rmSync(folder, { recursive: true });
  return program;
}
