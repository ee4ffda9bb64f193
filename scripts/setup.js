// Installs what the build and the tests need, or says what to install. Uses nothing from npm.

import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { output, ROOT, run, stop } from "./shell.js";

const TARGET = "wasm32-unknown-unknown";
const SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";

export function setUpPackages() {
  const installed = statSync(join(ROOT, "node_modules/.package-lock.json"), { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= statSync(join(ROOT, "package-lock.json")).mtimeMs) return;
  run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"]);
}

/** Returns the folder that holds wasm-bindgen and its test runner. */
export function setUpRust() {
  const targets = output("rustup", ["target", "list", "--installed"]);
  if (targets === undefined) stop("Rust is missing. Install rustup and a stable toolchain from https://rustup.rs");
  if (!targets.includes(TARGET)) run("rustup", ["target", "add", TARGET]);

  const [, version] =
    /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(ROOT, "Cargo.lock"), "utf8")) ?? [];
  // It takes minutes to compile, so every checkout shares one copy.
  const root = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "ferroblas", `wasm-bindgen-${version}`);
  const folder = join(root, "bin");
  if (!output(join(folder, "wasm-bindgen"), ["--version"])) {
    run("cargo", ["install", "wasm-bindgen-cli", "--version", version, "--root", root]);
  }
  return folder;
}

/**
 * @param {string[]} packages
 * @param {string} otherwise What to do on another system.
 */
export function installDebianPackages(packages, otherwise) {
  if (!existsSync("/etc/debian_version")) stop(otherwise);
  if (process.getuid?.() !== 0) stop(`Run: sudo apt-get install ${packages.join(" ")}`);
  run("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-y", "-qq", ...packages], { DEBIAN_FRONTEND: "noninteractive" });
}

/** @param {string[]} names */
function onPath(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Returns the environment that tests run in. */
export function setUpBrowser() {
  const find = () => ({
    CHROMIUM: process.env.CHROMIUM ?? onPath(["chromium", "chromium-browser", "google-chrome"]),
    CHROMEDRIVER: process.env.CHROMEDRIVER ?? onPath(["chromedriver"]),
  });
  if (!Object.values(find()).every(Boolean)) {
    const otherwise =
      "Install Chromium (or Chrome) and its chromedriver, and put them on PATH or in CHROMIUM and CHROMEDRIVER.";
    installDebianPackages(["chromium", "chromium-driver"], otherwise);
  }
  return { ...find(), ...softwareAdapter() };
}

/** On Linux without a GPU, Node borrows the software adapter that Chromium ships, and needs a loader for it. */
export function softwareAdapter() {
  const hasGpu =
    ["/dev/dri", "/dev/nvidiactl"].some(existsSync) || process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES;
  if (hasGpu || !existsSync(SWIFTSHADER)) return {};
  if (!output("/sbin/ldconfig", ["-p"])?.includes("libvulkan.so.1")) {
    installDebianPackages(["libvulkan1"], "Install the Vulkan loader, libvulkan.so.1.");
  }
  return { VK_ICD_FILENAMES: SWIFTSHADER, XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR ?? "/tmp" };
}
