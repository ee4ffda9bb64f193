// Charts the figures that worker.js measures.

import { element, find } from "../dom.js";
import { listenTo, stoppable } from "../work.js";

/** @typedef {{ task: string, contender: string, rate?: number, label: string }} Figure */

/**
 * In HTML, where a label takes the room that it needs.
 * @type {(task: string, figures: Figure[]) => HTMLElement}
 */
function chart(task, figures) {
  const fastest = Math.max(...figures.map(({ rate = 0 }) => rate)) || 1;
  const cells = figures.flatMap(({ contender, rate = 0, label }) => {
    const bar = element("i", { className: contender === "ferroblas" ? "ours" : "" });
    bar.style.width = `${(100 * rate) / fastest}%`;
    return [element("span", {}, contender), bar, element("span", {}, label)];
  });
  const caption = element("figcaption", {}, task, element("small", {}, "Longer is faster. Transfers are left out."));
  return element("figure", { className: "card" }, caption, element("div", { className: "bars" }, ...cells));
}

/** @type {import("../dom.js").Start} */
export function start(page) {
  const { device, form, fields } = page;
  const [progress, charts, run] = [find(form, "progress"), find(form, ".charts"), stoppable(page, [fields.begin])];
  if (device.adapterInfo.isFallbackAdapter) {
    fields.size.value = "small";
    const warning =
      "This is a software adapter: your processor is standing in for a GPU, so these figures say nothing about one.";
    form.prepend(element("p", { className: "notice" }, warning));
  }

  form.onsubmit = () =>
    run((signal, say) => {
      const [figures, failures] = [/** @type {Figure[]} */ ([]), /** @type {string[]} */ ([])];
      say("Loading…");
      charts.replaceChildren();
      progress.value = 0;
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.postMessage(fields.size.value);
      return listenTo(worker, signal, ({ running, figure, failure, total }) => {
        if (running) return void say(running);
        figures.push(figure);
        if (failure) failures.push(failure);
        progress.value = figures.length / total;
        const ofTask = (/** @type {string} */ name) => figures.filter(({ task }) => task === name);
        charts.replaceChildren(
          ...[...new Set(figures.map(({ task }) => task))].map((name) => chart(name, ofTask(name))),
        );
        return figures.length === total ? failures.join(" ") || "Done." : undefined;
      });
    });
}
