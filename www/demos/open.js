// Starts a demo: loads the library and the demo's script, or says why it cannot.

import { find } from "./dom.js";
import { downloaded } from "./work.js";

/** @type {Record<string, () => Promise<{ start: import("./dom.js").Start }>>} */
const SCRIPTS = {
  precision: () => import("./precision.js"),
  "gaussian-process": () => import("./gaussian-process.js"),
  svd: () => import("./svd/page.js"),
  search: () => import("./search.js"),
  digits: () => import("./digits/page.js"),
  chat: () => import("./chat.js"),
  benchmark: () => import("./benchmark/page.js"),
  check: () => import("./check.js"),
  playground: () => import("./playground/page.js"),
};

function whatIsMissing() {
  if (!isSecureContext) return "Browsers offer WebGPU only on https or localhost, and this page is on neither.";
  if (!navigator.gpu)
    return "This browser has no WebGPU. It is in Chrome and Edge from 113, Safari from 26, and Firefox on Windows from 141.";
  return "This browser has WebGPU, but could not start it. Check that graphics acceleration is on, and the GPU's driver up to date.";
}

/** @type {(name: string, section: HTMLElement, leaving: AbortSignal) => Promise<void>} */
export async function openDemo(name, section, leaving) {
  const [form, status] = [find(section, "form"), find(section, "[role=status]")];
  const notify = (/** @type {string} */ textContent) =>
    Object.assign(find(section, ".notice"), { textContent, hidden: false });
  form.addEventListener("submit", (event) => event.preventDefault());
  // See `enable` in dom.js. Enter in a field clicks the form's first button, so that is stopped here too.
  form.addEventListener(
    "click",
    (event) => {
      if (/** @type {Element} */ (event.target).ariaDisabled !== "true") return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );

  try {
    const [{ cleanup, gpuName, init }, { start }] = await downloaded(
      "this demo's code",
      Promise.all([import("ferroblas"), SCRIPTS[name]()]),
    );
    const device = await init().catch((error) => {
      throw new Error(`This cannot run here. ${whatIsMissing()} (${error.message})`);
    });
    if (leaving.aborted) return;
    const [{ vendor, architecture, isFallbackAdapter }, { description }] = [device.adapterInfo, gpuName()];
    const gpu = description === "unknown" ? `${vendor} ${architecture}`.trim() || "an unnamed GPU" : description;
    find(section, ".adapter").textContent = `Running on ${gpu}${isFallbackAdapter ? ", a software adapter" : ""}`;
    device.lost.then(() => notify("The GPU was reset. Reload the page to go on."));
    find(form, "fieldset").disabled = false;
    start({ device, form, fields: form.elements, status, leaving });
    // Destroying the device frees all that the demo had on the GPU.
    leaving.addEventListener("abort", () => cleanup(device));
  } catch (/** @type {any} */ error) {
    notify(error.message);
    section.classList.add("idle");
  }
}
