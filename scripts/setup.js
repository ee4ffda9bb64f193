// Installs what the build and the tests need, or says what to install. Uses nothing from npm.

import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { output, ROOT, run, stop } from "./shell.js";

const TARGET = "wasm32-unknown-unknown";
const SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";

export const IS_DEBIAN = existsSync("/etc/debian_version");

const isInstalled = (/** @type {string} */ name) =>
  output("dpkg", ["--status", name])?.includes("install ok installed");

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
function installDebianPackages(packages, otherwise) {
  if (!IS_DEBIAN) stop(otherwise);
  if (process.getuid?.() !== 0) stop(`Run: sudo apt-get install ${packages.join(" ")}`);
  run("apt-get", ["update", "-qq"]);
  run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...packages], {
    DEBIAN_FRONTEND: "noninteractive",
  });
}

/** @param {string[]} names */
function onPath(names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Returns the environment that tests run in. */
export function setUpBrowsers() {
  const find = () => ({
    CHROMIUM: process.env.CHROMIUM ?? onPath(["chromium", "chromium-browser", "google-chrome"]),
    CHROMEDRIVER: process.env.CHROMEDRIVER ?? onPath(["chromedriver"]),
    FIREFOX: process.env.FIREFOX ?? onPath(["firefox-esr", "firefox"]),
  });
  // Firefox has no software adapter of its own, so it takes Mesa's.
  const packages = ["chromium", "chromium-driver", "firefox-esr", "mesa-vulkan-drivers"];
  if (!Object.values(find()).every(Boolean) || (IS_DEBIAN && !isInstalled("mesa-vulkan-drivers"))) {
    const otherwise =
      "Install Chromium, its chromedriver and Firefox, and put them on PATH or in CHROMIUM, CHROMEDRIVER and FIREFOX.";
    installDebianPackages(packages, otherwise);
  }
  return { ...find(), ...softwareAdapter() };
}

export function setUpNetlib() {
  if (isInstalled("libblas-test") && onPath(["cc"])) return;
  installDebianPackages(
    ["libblas-test", "gcc", "libc6-dev"],
    "Netlib's test programs come from Debian's package libblas-test.",
  );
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
