import { gpuName, init } from "ferroblas";
import { DEMOS } from "./demos.js";

const status = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));
const table = /** @type {HTMLTableSectionElement} */ (document.querySelector("tbody"));

/**
 * Of a complex result, the real part.
 * @param {any} output A number or an array.
 * @returns {number}
 */
function lastElement(output) {
  const element = output.at?.(-1) ?? output;
  return element.re ?? element;
}

async function runDemos() {
  const device = await init({ benchmark: true });
  const { vendor, architecture, isFallbackAdapter } = device.adapterInfo;
  const { description } = gpuName();
  const name = description === "unknown" ? `${vendor} ${architecture}` : description;
  const adapter = isFallbackAdapter ? `${name}, a software adapter, so the times say nothing about a GPU` : name;
  let wrong = 0;
  for (const { name, size, expected, call } of DEMOS) {
    status.textContent = `Running ${name}…`;
    // The first call also compiles the shader.
    await call(device);
    const start = performance.now();
    const { gpuTimeMs, ...outputs } = await call(device);
    const elapsed = performance.now() - start;
    const value = lastElement(Object.values(outputs)[0]);
    const isRight = Math.abs(value - expected) <= (name.startsWith("d") ? 1e-12 : 1e-5) * Math.abs(expected);
    if (!isRight) wrong++;
    const cells = [
      name,
      size,
      value.toPrecision(7),
      isRight ? "right" : `not ${expected}`,
      gpuTimeMs?.toFixed(3) ?? "–",
      elapsed.toFixed(1),
    ];
    const row = table.insertRow();
    for (const text of cells) row.insertCell().textContent = text;
  }
  return `${wrong === 0 ? "All results are right" : `${wrong} results are wrong`} on ${adapter}.`;
}

status.textContent = await runDemos().catch((error) => error.message);
