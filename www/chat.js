import { openWeights } from "ferroblas/weights";
import { DEFAULT_MODEL, openChat } from "../examples/chat/chat.js";
import { element, find, reporting } from "./dom.js";

/** @type {import("./dom.js").Start} */
export function start({ device, form, fields, status }) {
  const [log, progress] = [find(form, ".log"), find(form, "progress")];
  /** @type {Awaited<ReturnType<typeof openChat>>} */
  let chat;

  /** @param {{ loaded: number, total: number }} bytes */
  function onProgress({ loaded, total }) {
    Object.assign(progress, { hidden: false, value: loaded / total });
    status.textContent = `Loading the model: ${Math.round(loaded / 1e6)} of ${Math.round(total / 1e6)} MB`;
  }

  /** @param {() => import("ferroblas/weights").Source} sourceOf */
  const loader = (sourceOf) =>
    reporting(status, async () => {
      [fields.loading.disabled, fields.talking.disabled, status.textContent] = [true, true, "Loading the model…"];
      try {
        const weights = await openWeights(device, sourceOf(), { onProgress });
        const opened = await openChat(device, weights, { format: fields.format.value || undefined });
        chat?.model.destroy();
        chat = opened;
        log.replaceChildren();
        status.textContent = "Ready.";
      } finally {
        [fields.loading.disabled, fields.talking.disabled, progress.hidden] = [false, !chat, true];
        [fields.folder.value, fields.file.value] = ["", ""];
      }
      fields.message.focus();
    });
  fields.download.onclick = loader(() => DEFAULT_MODEL);
  for (const input of [fields.folder, fields.file]) input.onchange = loader(() => [...input.files]);

  /** @param {boolean} isReplying */
  function setReplying(isReplying) {
    for (const field of [fields.loading, fields.send, fields.restart]) field.disabled = isReplying;
    fields.stop.disabled = !isReplying;
  }

  form.onsubmit = reporting(status, async () => {
    const message = fields.message.value;
    const [question, answer] = [element("p", { className: "user" }, message), element("p", {})];
    log.append(question, answer);
    [fields.message.value, status.textContent] = ["", "Thinking…"];
    setReplying(true);
    try {
      for await (const piece of chat.reply(message)) {
        answer.append(piece);
        log.scrollTop = log.scrollHeight;
        if (fields.stop.disabled) break;
      }
      status.textContent = "Ready.";
    } catch (error) {
      // The message goes back where it can be shortened or sent again.
      fields.message.value ||= message;
      for (const line of [question, answer]) line.remove();
      throw error;
    } finally {
      setReplying(false);
    }
  });
  fields.stop.onclick = () => {
    fields.stop.disabled = true;
  };
  fields.restart.onclick = () => {
    chat.reset();
    log.replaceChildren();
  };
}
