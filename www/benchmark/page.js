import { axisY, barX, plot, text } from "@observablehq/plot";
import { element, find } from "../dom.js";

/** @typedef {{ task: string, contender: string, rate?: number, label: string }} Figure */

/** @type {(task: string, figures: Figure[]) => HTMLElement} */
function chart(task, figures) {
  const place = { x: (/** @type {Figure} */ { rate }) => rate ?? 0, y: "contender" };
  const fill = (/** @type {Figure} */ { contender }) => (contender === "ferroblas" ? "var(--accent)" : "var(--quiet)");
  const bars = plot({
    width: 330,
    height: 34 * figures.length,
    margin: 0,
    marginLeft: 104,
    marginRight: 100,
    style: { fontSize: "13px" },
    x: { axis: null, domain: [0, Math.max(...figures.map(place.x)) || 1] },
    y: { domain: figures.map(({ contender }) => contender), padding: 0.3 },
    marks: [
      axisY({ label: null, tickSize: 0 }),
      barX(figures, { ...place, fill, rx: 3 }),
      text(figures, { ...place, text: "label", textAnchor: "start", dx: 6 }),
    ],
  });
  return element("figure", { className: "card" }, element("figcaption", {}, task), bars);
}

/** @type {import("../dom.js").Start} */
export function start({ device, section, form, fields, status }) {
  const [progress, charts] = [find(form, "progress"), find(section, ".charts")];
  if (device.adapterInfo.isFallbackAdapter) {
    fields.size.value = "small";
    form.before(
      element(
        "p",
        { className: "notice" },
        "This is a software adapter: your processor is standing in for a GPU, so these figures say nothing about one.",
      ),
    );
  }
  /** @type {Worker | undefined} */
  let worker;

  /** @param {string} message */
  function end(message) {
    worker?.terminate();
    fields.cancel.disabled = true;
    status.textContent = message;
  }

  fields.cancel.onclick = () => end("Cancelled.");
  form.onsubmit = () => {
    end("Loading…");
    const figures = /** @type {Figure[]} */ ([]);
    const failures = /** @type {string[]} */ ([]);
    charts.replaceChildren();
    [progress.value, fields.cancel.disabled] = [0, false];
    worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onerror = ({ message }) => end(message ?? "The benchmark could not load.");
    worker.onmessage = ({ data: { running, figure, failure, total } }) => {
      status.textContent = running ?? status.textContent;
      if (!figure) return;
      figures.push(figure);
      if (failure) failures.push(failure);
      progress.value = figures.length / total;
      const tasks = [...new Set(figures.map(({ task }) => task))];
      charts.replaceChildren(
        ...tasks.map((name) =>
          chart(
            name,
            figures.filter(({ task }) => task === name),
          ),
        ),
      );
      if (figures.length === total) end(failures.join(" ") || "Done. Longer bars are faster.");
    };
    worker.postMessage(fields.size.value);
  };
}
