// A conversation with a language model, from the hub or from the visitor's own files.

import { DEFAULT_MODEL, openChat } from "../../examples/chat/chat.js";
import { element, find, rounded } from "./dom.js";
import { loadModel } from "./models.js";
import { stoppable } from "./work.js";

/** @type {import("./dom.js").Start} */
export function start(page) {
  const { device, form, fields } = page;
  const [log, run] = [find(form, ".conversation"), stoppable(page, [fields.download, fields.send, fields.restart])];
  /** @type {{ chat: Awaited<ReturnType<typeof openChat>>, format: string, source: string | File[] } | undefined} */
  let loaded;
  /** Of the model that is loading, or else of the one that is loaded. @type {string | File[] | undefined} */
  let source;

  /** @param {string | File[]} wanted */
  function load(wanted) {
    const format = fields.format.value;
    source = wanted;
    run(async (signal, say) => {
      try {
        const chat = await loadModel(page, wanted, [signal, say], (weights) =>
          openChat(device, weights, { format: format || undefined }),
        );
        loaded?.chat.model.destroy();
        loaded = { chat, format, source: wanted };
      } catch (error) {
        // Unless another choice has taken its place, the controls go back to the model that is still there.
        if (source === wanted && fields.format.value === format)
          [source, fields.format.value] = [loaded?.source, loaded?.format ?? format];
        throw error;
      }
      log.replaceChildren();
      fields.message.focus();
      fields.download.hidden = true;
      return `Ready, with the weights ${format ? `in ${format}` : "as stored"}.`;
    });
  }
  fields.download.onclick = () => load(DEFAULT_MODEL);
  fields.format.onchange = () => source && load(source);
  for (const input of [fields.folder, fields.file]) {
    input.onchange = () => {
      if (input.files.length > 0) load([...input.files]);
      // Or choosing the same files again would do nothing.
      input.value = "";
    };
  }

  form.onsubmit = () =>
    run(async (signal, say) => {
      if (!loaded) return "Download the model first, or choose one of your own.";
      const message = fields.message.value;
      const [question, answer] = [element("p", { className: "user" }, message), element("p", {})];
      log.append(question, answer);
      fields.message.value = "";
      say("Reading…");
      // The time before the first token goes on the prompt, so the rate counts from there.
      const times = /** @type {number[]} */ ([]);
      const rate = () =>
        times.length > 1
          ? `, ${rounded((1000 * (times.length - 1)) / (Number(times.at(-1)) - times[0]))} tokens a second`
          : "";
      try {
        for await (const piece of loaded.chat.reply(message, { onToken: () => times.push(performance.now()) })) {
          answer.append(piece);
          log.scrollTop = log.scrollHeight;
          say(`Writing${rate()}…`);
          if (signal.aborted) break;
        }
      } catch (error) {
        // The message goes back where it can be shortened or sent again.
        fields.message.value ||= message;
        for (const line of [question, answer]) line.remove();
        throw error;
      }
      return `${signal.aborted ? "Stopped" : "Done"}: ${times.length} tokens${rate()}.`;
    });
  fields.restart.onclick = () => {
    loaded?.chat.reset();
    log.replaceChildren();
  };
}
