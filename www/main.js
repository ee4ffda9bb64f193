// Shows the page that the address names, and loads its code on first visit.

import { gpuName, init } from "ferroblas";
import { find } from "./dom.js";

/** @type {Record<string, () => Promise<{ start: import("./dom.js").Start }>>} */
const PAGES = {
  playground: () => import("./playground/page.js"),
  benchmark: () => import("./benchmark/page.js"),
  digits: () => import("./digits/page.js"),
  chat: () => import("./chat.js"),
  precision: () => import("./precision.js"),
};

/** @param {string} text */
function notify(text) {
  Object.assign(find(document, "#notice"), { textContent: text, hidden: false });
}

function whatIsMissing() {
  if (!isSecureContext) return "Browsers offer WebGPU only on https or localhost, and this page is on neither.";
  if (!navigator.gpu)
    return "This browser has no WebGPU. It is in Chrome and Edge from 113, Safari from 26, and Firefox on Windows from 141.";
  return "This browser has WebGPU, but could not start it. Check that graphics acceleration is on, and the GPU's driver up to date.";
}

const ready = init().then(
  (device) => {
    const [{ vendor, architecture, isFallbackAdapter }, { description }] = [device.adapterInfo, gpuName()];
    const name = description === "unknown" ? `${vendor} ${architecture}`.trim() || "an unnamed GPU" : description;
    find(document, "#adapter").textContent = `Running on ${name}${isFallbackAdapter ? ", a software adapter" : ""}`;
    device.lost.then(() => notify("The GPU was reset. Reload the page to go on."));
    return device;
  },
  (error) => notify(`Nothing here can run. ${whatIsMissing()} (${error.message})`),
);

const started = new Set();

/** @param {Event} [navigation] */
async function show(navigation) {
  const name = Object.keys(PAGES).find((page) => `#${page}` === location.hash) ?? "playground";
  for (const page of Object.keys(PAGES)) {
    find(document, `[data-page=${page}]`).hidden = page !== name;
    find(document, `nav [href="#${page}"]`).ariaCurrent = page === name ? "page" : null;
  }
  const section = find(document, `[data-page=${name}]`);
  if (navigation) find(section, "h1").focus();
  const device = await ready;
  if (!device || started.has(name)) return;
  started.add(name);
  const [form, status] = [find(section, "form"), find(section, "[role=status]")];
  form.addEventListener("submit", (event) => event.preventDefault());
  try {
    (await PAGES[name]()).start({ device, section, form, fields: form.elements, status });
    find(form, "fieldset").disabled = false;
  } catch (error) {
    started.delete(name);
    status.textContent = `This page could not load: ${error}`;
  }
}

addEventListener("hashchange", show);
show();
