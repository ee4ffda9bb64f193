// Serves the benchmark's scripts, and calls them in browsers.

import { context, stop } from "esbuild";
import { launch } from "../scripts/launch.js";

/** How each script is bundled. @type {Record<string, import("esbuild").BuildOptions>} */
const SCRIPTS = {
  "page.js": {
    // Two peers look for their wasm beside the script.
    entryPoints: [
      "bench/page.js",
      "onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm",
      "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm",
    ],
    // numpy-ts imports these when it is in Node.
    external: ["node:*"],
  },
  "first-fit.js": { entryPoints: ["bench/first-fit.js"], minify: true, splitting: true },
};

/** @type {Map<string, Promise<string>>} */
const addresses = new Map();

/** Returns the script's address. @param {string} script */
async function serve(script) {
  const outdir = `target/served/${script}`;
  const common = { entryNames: "[name]", bundle: true, outdir };
  const bundler = await context({ ...SCRIPTS[script], ...common, loader: { ".wasm": "copy" }, format: "esm" });
  await bundler.rebuild();
  // It serves the files, and does not build them again for each request. That is a process of its own, which would outlive this one.
  process.on("exit", stop);
  const { port } = await (await context({})).serve({ host: "127.0.0.1", servedir: outdir });
  return `http://127.0.0.1:${port}/${script}`;
}

/**
 * Opens an empty page beside a script, in a new browser.
 * @param {"Chromium" | "Firefox"} name
 * @param {string} script
 * @param {Record<string, string>} [settings] Environment variables.
 */
export async function openBeside(name, script, settings) {
  if (!addresses.has(script)) addresses.set(script, serve(script));
  const address = String(await addresses.get(script));
  // On Linux, Chromium reaches a GPU only through Vulkan.
  const browser = await launch(name, {
    args: process.platform === "linux" ? ["--enable-features=Vulkan"] : [],
    settings,
  });
  const page = await browser.newPage();
  await page.goto(new URL("/", address).href);
  return { page, address, close: () => browser.close() };
}

/**
 * Opens page.js in a new browser.
 * @param {"Chromium" | "Firefox"} name
 * @param {Record<string, string>} [settings] Environment variables.
 */
export async function openPage(name, settings) {
  const { page, address, close } = await openBeside(name, "page.js", settings);
  await page.evaluate(`import("${address}").then(() => {})`);
  /** @type {(name: string, ...args: unknown[]) => Promise<any>} */
  const call = (name, ...args) =>
    page.evaluate((name, args) => Reflect.get(globalThis, "calls")[name](...args), name, args);
  return { page, call, close };
}

/**
 * A runner in Chromium.
 * @type {(...args: Parameters<typeof import("./runner.js").openRunner>) => Promise<import("./runner.js").Runner>}
 */
export async function openRunner(options, askPython) {
  const { page, call } = await openPage("Chromium");
  await page.exposeFunction("askPython", askPython);
  await call("openRunner", options);
  return {
    describeGpu: () => call("describeGpu"),
    copyLimit: () => call("copyLimit"),
    findCliffs: (options) => call("findCliffs", options),
    measure: (name, forced) => call("measure", name, forced),
  };
}
