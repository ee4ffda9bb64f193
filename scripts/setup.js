// Installs what the build and the tests need, or says what to install. Uses nothing from npm.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { output, ROOT, run, stop } from "./shell.js";

const TARGET = "wasm32-unknown-unknown";
const SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";

const WITHOUT_RUST = `Rust is missing. To change the library, install rustup and a stable toolchain from https://rustup.rs
For only the site or the examples, take the library from npm:
  npm start -- --published
  npm run build -- --published`;

/** For what takes minutes to get, which every checkout shares. */
export const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "ferroblas");
export const TRANSLATOR = "tests/portability/translator/Cargo.toml";
export const WEBKIT_LIBRARY = "libjavascriptcoregtk-4.1-0";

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
  if (targets === undefined) stop(WITHOUT_RUST);
  if (!targets.includes(TARGET)) run("rustup", ["target", "add", TARGET]);

  const [, version] =
    /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(ROOT, "Cargo.lock"), "utf8")) ?? [];
  const root = join(CACHE, `wasm-bindgen-${version}`);
  const folder = join(root, "bin");
  if (!output(join(folder, "wasm-bindgen"), ["--version"])) {
    // Optimising it would take minutes, and save only seconds in each build.
    run("cargo", ["install", "wasm-bindgen-cli", "--locked", "--debug", "--version", version, "--root", root], {
      CARGO_PROFILE_DEV_DEBUG: "false",
    });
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

/** Returns the program that translates shaders as Firefox does. */
export function setUpTranslator() {
  const host = output("rustc", ["--print", "host-tuple"]) ?? "";
  const options = ["--manifest-path", TRANSLATOR, "--target", host, "--target-dir", "target/translator"];
  run("cargo", ["build", "--quiet", "--locked", "--release", ...options]);
  return join(ROOT, "target/translator", host, "release/translator");
}

export function setUpJudges() {
  if (onPath(["spirv-val"]) && onPath(["c++"])) return;
  installDebianPackages(["spirv-tools", "g++"], "Install SPIRV-Tools and a C++ compiler: spirv-val and c++.");
}

/** Returns a Python that has NumPy and SciPy. */
export function setUpNumpy() {
  const find = () => ["python3", "/usr/bin/python3"].find((python) => output(python, ["-c", "import scipy; print(1)"]));
  if (!find()) installDebianPackages(["python3-scipy"], "Install Python 3 with NumPy and SciPy, as python3.");
  return String(find());
}

export function setUpWine() {
  if (onPath(["wine"]) && onPath(["x86_64-w64-mingw32-gcc"])) return;
  installDebianPackages(["wine", "wine64", "gcc-mingw-w64-x86-64-win32"], "Install Wine and MinGW-w64's gcc.");
}

/** What tests/portability/webkit needs to build Safari's compiler. */
export function setUpWebKit() {
  const packages = [WEBKIT_LIBRARY, "g++", "libglib2.0-dev", "libicu-dev", "pkgconf", "ruby", "xz-utils"];
  if (packages.every(isInstalled)) return;
  installDebianPackages(packages, "Safari's compiler is built from Debian's source package webkit2gtk.");
}

export function setUpNetlib() {
  if (isInstalled("libblas-test") && isInstalled("liblapack-test") && onPath(["cc"])) return;
  installDebianPackages(
    ["libblas-test", "liblapack-test", "gcc", "libc6-dev"],
    "Netlib's test programs come from Debian's packages libblas-test and liblapack-test.",
  );
}

/** conda-forge's build of Mesa's software adapter. Dawn refuses the older one that Debian has. */
function lavapipe() {
  const prefix = join(CACHE, "lavapipe-26");
  const drivers = join(prefix, "share/vulkan/icd.d");
  if (!existsSync(drivers)) {
    run("micromamba", [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      "--channel",
      "conda-forge",
      "mesa-lavapipe=26",
    ]);
  }
  return join(drivers, readdirSync(drivers)[0]);
}

/**
 * On Linux without a GPU, Node needs a software adapter and a loader for it. Lavapipe is many times
 * quicker than the SwiftShader that Chromium ships, and keeps compiled shaders between runs.
 */
export function softwareAdapter() {
  const hasGpu =
    ["/dev/dri", "/dev/nvidiactl"].some(existsSync) || process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES;
  if (hasGpu || process.platform !== "linux") return {};
  const driver = onPath(["micromamba"]) ? lavapipe() : SWIFTSHADER;
  if (!existsSync(driver)) return {};
  if (!output("/sbin/ldconfig", ["-p"])?.includes("libvulkan.so.1")) {
    installDebianPackages(["libvulkan1"], "Install the Vulkan loader, libvulkan.so.1.");
  }
  return { VK_ICD_FILENAMES: driver, XDG_RUNTIME_DIR: process.env.XDG_RUNTIME_DIR ?? "/tmp" };
}
