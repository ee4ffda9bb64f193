// The code runs in a worker, so that even an endless loop can be stopped. The address always has the code that is shown.

import { lineChart } from "../chart.js";
import { brushOf, element, find } from "../dom.js";
import { listenTo, stoppable } from "../work.js";
import { createEditor } from "./editor.js";

/** @type {string[]} An example's first line is its title. */
const EXAMPLES = Object.values(import.meta.glob("./examples/*.js", { query: "?raw", import: "default", eager: true }));
/** Browsers take addresses of about a megabyte, and a character may need nine there. */
const MOST_CHARACTERS = 100_000;
const PLOT_HEIGHT = 240;

const codeInAddress = () => new URLSearchParams(location.hash.slice(1)).get("code");

/** @param {ImageData} picture */
function canvasOf(picture) {
  const { width, height } = picture;
  const canvas = element("canvas", { width, height, role: "img", ariaLabel: `A picture of ${height} × ${width}` });
  brushOf(canvas).putImageData(picture, 0, 0);
  return canvas;
}

/** @type {import("../dom.js").Start} */
export function start(page) {
  const { form, fields, status, leaving } = page;
  const { example, result } = fields;
  const work = stoppable(page, []);
  let saving = 0;

  function save() {
    clearTimeout(saving);
    saving = 0;
    const code = editor.text();
    if (code.length > MOST_CHARACTERS)
      status.textContent = `The address holds only ${MOST_CHARACTERS} characters of code, so a reload would lose this.`;
    else history.replaceState(history.state, "", `#${new URLSearchParams({ code })}`);
  }

  function run() {
    return work((signal, say) => {
      say("Running…");
      result.replaceChildren();
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.postMessage(editor.text());
      return listenTo(worker, signal, ({ line, kind, picture, plot, state, ending }) => {
        if (line !== undefined) result.append(element("div", { className: kind }, line));
        if (picture) result.append(canvasOf(picture));
        if (plot) result.append(lineChart(plot.x, plot.lines, { width: result.clientWidth, height: PLOT_HEIGHT }));
        if (state) say(state);
        return ending;
      });
    });
  }

  function runAndShow() {
    result.scrollIntoView({ block: "nearest" });
    run();
  }

  const editor = createEditor(find(form, ".code"), {
    onRun: runAndShow,
    onChange() {
      // Edits are kept while another example is shown.
      example.selectedOptions[0].value = editor.text();
      // Safari allows only a few changes of address a second.
      clearTimeout(saving);
      saving = window.setTimeout(save, 400);
    },
  });

  // Anyone can put code in a link, so it waits to be run.
  function showLinked() {
    const code = codeInAddress();
    if (code === null) return;
    const known = [...example.options].find(({ value }) => value === code);
    (known ?? example.appendChild(element("option", { value: code }, "From the address"))).selected = true;
    editor.show(code);
    work(async () => {
      result.replaceChildren();
      return "This code came with the address. Read it, and then press Run.";
    });
  }

  example.append(...EXAMPLES.map((value) => element("option", { value }, value.slice(3, value.indexOf("\n")))));
  example.onchange = () => {
    editor.show(example.value);
    if (EXAMPLES.includes(example.value)) run();
    else work(async () => "Press Run when you are ready.");
    save();
  };
  form.onsubmit = runAndShow;
  form.addEventListener("focusout", () => saving && save());
  addEventListener("hashchange", showLinked, { signal: leaving });
  leaving.addEventListener("abort", () => {
    clearTimeout(saving);
    editor.destroy();
  });
  if (codeInAddress() !== null) return showLinked();
  editor.show(EXAMPLES[0]);
  run();
}
