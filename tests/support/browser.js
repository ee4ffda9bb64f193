import { launch as launchBrowser } from "../../scripts/launch.js";

// A software adapter can take longer over a shader than the watchdog allows.
export const launch = (name = "Chromium") => launchBrowser(name, { args: ["--disable-gpu-watchdog"] });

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
