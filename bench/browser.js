// Serves page.js, and calls it in browsers.

import { context, stop } from "esbuild";
import { launch } from "../scripts/launch.js";

/** @type {Promise<string> | undefined} */
let address;

/** Returns the script's address. */
async function serve() {
  const bundler = await context({
    // onnxruntime-web looks for its wasm beside the script.
    entryPoints: ["bench/page.js", "onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm"],
    entryNames: "[name]",
    loader: { ".wasm": "copy" },
    bundle: true,
    format: "esm",
    outdir: "target/bench",
  });
  // The server is a process of its own, which would outlive this one.
  process.on("exit", stop);
  const { port } = await bundler.serve({ host: "127.0.0.1" });
  return `http://127.0.0.1:${port}/page.js`;
}

/**
 * Opens the page in a new browser.
 * @param {"Chromium" | "Firefox"} name
 * @param {Record<string, string>} [settings] Environment variables.
 */
export async function openPage(name, settings) {
  address ??= serve();
  // On Linux, Chromium reaches a GPU only through Vulkan.
  const browser = await launch(name, {
    args: process.platform === "linux" ? ["--enable-features=Vulkan"] : [],
    settings,
  });
  const page = await browser.newPage();
  await page.goto(new URL("/", await address).href);
  await page.evaluate(`import("${await address}").then(() => {})`);
  /** @type {(name: string, ...args: unknown[]) => Promise<any>} */
  const call = (name, ...args) =>
    page.evaluate((name, args) => Reflect.get(globalThis, "calls")[name](...args), name, args);
  return { page, call, close: () => browser.close() };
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
