import assert from "node:assert";
import puppeteer from "puppeteer-core";

const BROWSERS = {
  // A software adapter can take longer over a shader than the watchdog allows.
  Chromium: { browser: "chrome", args: ["--enable-unsafe-webgpu", "--no-sandbox", "--disable-gpu-watchdog"] },
  Firefox: {
    browser: "firefox",
    extraPrefsFirefox: { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true },
  },
};

export function launch(name = "Chromium") {
  const executablePath = process.env[name.toUpperCase()];
  assert.ok(executablePath, `${name.toUpperCase()} must name a browser; \`npm test\` finds one`);
  // Firefox cannot use SwiftShader, so where Node has that, Firefox is left to find the system's Mesa.
  const { VK_ICD_FILENAMES: driver = "", ...others } = process.env;
  const env = driver.includes("swiftshader") ? others : process.env;
  return puppeteer.launch({ ...BROWSERS[name], executablePath, env, timeout: 120_000, protocolTimeout: 900_000 });
}

/** Opens a page, and collects what it reports as errors. `prepare` gets the page first. */
export async function visit(browser, url, prepare) {
  const page = await browser.newPage();
  const errors = [];
  page.setDefaultTimeout(300_000);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await prepare?.(page);
  await page.goto(url);
  return { page, errors };
}
