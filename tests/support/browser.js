import assert from "node:assert";
import { chromium } from "playwright-core";

export function launchChromium() {
  assert.ok(process.env.CHROMIUM, "CHROMIUM must name a browser; `npm test` finds one");
  return chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--enable-unsafe-webgpu"] });
}

/** Opens a page, and collects what it reports as errors. */
export async function visit(browser, url) {
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(url);
  return { page, errors };
}
