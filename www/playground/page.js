// The code runs in a worker, so that even an endless loop can be stopped.

import { element } from "../dom.js";

/** @type {Record<string, string>} */
const EXAMPLES = import.meta.glob("./examples/*.js", { query: "?raw", import: "default", eager: true });

/** @type {import("../dom.js").Start} */
export function start({ form, fields, status }) {
  const { example, code, result, stop } = fields;
  /** @type {Worker | undefined} */
  let worker;

  /** @param {string} message */
  function end(message) {
    worker?.terminate();
    stop.disabled = true;
    status.textContent = message;
  }

  function run() {
    end("Running…");
    result.textContent = "";
    stop.disabled = false;
    worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data: { line, ending } }) => (ending ? end(ending) : result.append(`${line}\n`));
    worker.onerror = ({ message }) => end(message ?? "The playground could not load.");
    worker.postMessage(code.value);
  }

  // An example's first line is its title. Edits are kept while another is shown.
  example.append(
    ...Object.values(EXAMPLES).map((value) => element("option", { value }, value.slice(3, value.indexOf("\n")))),
  );
  code.oninput = () => {
    example.selectedOptions[0].value = code.value;
  };
  example.onchange = () => {
    code.value = example.value;
    run();
  };
  code.onkeydown = (/** @type {KeyboardEvent} */ { key, ctrlKey, metaKey }) =>
    void (key === "Enter" && (ctrlKey || metaKey) && run());
  stop.onclick = () => end("Stopped.");
  form.onsubmit = run;
  example.onchange();
}
