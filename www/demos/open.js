// Starts a demo on the GPU, or else on the processor, or says why it cannot.

import { find } from "./dom.js";
import { DEMOS } from "./list.js";
import { downloaded } from "./work.js";

/** @type {Record<string, () => Promise<{ start: import("./dom.js").Start }>>} */
const SCRIPTS = {
  precision: () => import("./precision.js"),
  "gaussian-process": () => import("./gaussian-process.js"),
  svd: () => import("./svd/page.js"),
  spectrogram: () => import("./spectrogram/page.js"),
  field: () => import("./field.js"),
  search: () => import("./search.js"),
  digits: () => import("./digits/page.js"),
  chat: () => import("./chat.js"),
  benchmark: () => import("./benchmark/page.js"),
  check: () => import("./check.js"),
  playground: () => import("./playground/page.js"),
};

function whatIsMissing() {
  if (!isSecureContext) return "Browsers offer WebGPU only on https or localhost, and this page is on neither.";
  if (!navigator.gpu) return "This browser has no WebGPU, which recent Chrome, Edge, Safari and Firefox have.";
  return "This browser has WebGPU, but could not start it. Check that graphics acceleration is on, and the GPU's driver up to date.";
}

/** @type {(adapter: GPUAdapterInfo, description: string) => string} */
function nameOf({ vendor, architecture, isFallbackAdapter }, description) {
  const gpu = description === "unknown" ? `${vendor} ${architecture}`.trim() || "an unnamed GPU" : description;
  return isFallbackAdapter ? `${gpu}, a software adapter` : gpu;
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
    const [{ cleanup, deviceInfo, gpuName, init }, { cpu }, { start }] = await downloaded(
      "this demo's code",
      Promise.all([import("ferroblas"), import("ferroblas/cpu"), SCRIPTS[name]()]),
    );
    const { needsGpu } = DEMOS[name];
    const device = await init(needsGpu ? {} : { fallback: cpu }).catch((error) => {
      throw new Error(`${whatIsMissing()} ${needsGpu ?? `The processor could not take over either: ${error.message}`}`);
    });
    if (leaving.aborted) return;
    const hasGpu = deviceInfo(device).kind === "gpu";
    if (!hasGpu) notify(`This runs on your processor, which is slower than a GPU. ${whatIsMissing()}`);
    const place = hasGpu ? nameOf(device.adapterInfo, gpuName().description) : "the processor";
    find(section, ".adapter").textContent = `Running on ${place}`;
    device.lost.then(() => leaving.aborted || notify("The GPU was reset. Reload the page to go on."));
    find(form, "fieldset").disabled = false;
    start({ device, hasGpu, form, fields: form.elements, status, leaving });
    // Destroying the device frees all that the demo had on the GPU.
    leaving.addEventListener("abort", () => cleanup(device));
  } catch (/** @type {any} */ error) {
    notify(error.message);
    section.classList.add("idle");
  }
}
