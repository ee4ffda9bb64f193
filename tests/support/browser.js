import { launch as launchBrowser } from "../../scripts/launch.js";

/** Without a GPU, Chromium can give WebGPU a canvas only if its own drawing is on the same software adapter. */
const FOR_CANVASES = [
  "--use-angle=swiftshader",
  "--use-vulkan=swiftshader",
  "--enable-features=Vulkan",
  "--disable-vulkan-surface",
];

// A software adapter can take longer over a shader than the watchdog allows.
export const launch = (name = "Chromium", { hasCanvases = false, hasGpu = true } = {}) =>
  launchBrowser(name, {
    args: [
      "--disable-gpu-watchdog",
      ...(hasGpu ? [] : ["--disable-gpu", "--disable-software-rasterizer"]),
      ...(hasCanvases && process.env.VK_ICD_FILENAMES ? FOR_CANVASES : []),
    ],
  });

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
