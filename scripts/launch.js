// Starts a browser with WebGPU turned on and a new profile, for the tests and the benchmark.

import puppeteer from "puppeteer-core";

/**
 * @param {"Chromium" | "Firefox"} name
 * @param {{ args?: string[], settings?: Record<string, string> }} [extra] Chromium's flags, and environment variables.
 */
export function launch(name, { args = [], settings } = {}) {
  const executablePath = process.env[name.toUpperCase()];
  if (!executablePath) throw new Error(`${name.toUpperCase()} must name a browser; the npm scripts find one`);
  // Firefox cannot use SwiftShader, so where Node has that, Firefox is left to find the system's Mesa.
  const { VK_ICD_FILENAMES: driver = "", ...others } = process.env;
  const env = { ...(driver.includes("swiftshader") ? others : process.env), ...settings };
  const common = { executablePath, env, timeout: 120_000, protocolTimeout: 900_000 };
  if (name === "Firefox") {
    const extraPrefsFirefox = { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true };
    return puppeteer.launch({ ...common, browser: "firefox", extraPrefsFirefox });
  }
  // Chromium does not start as root with its sandbox.
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({ ...common, args: ["--enable-unsafe-webgpu", ...sandbox, ...args] });
}
