// Ranks the lines of a text by how near they are in meaning to a question.

import { matmul } from "ferroblas/math";
import { DEFAULT_MODEL, openEmbedder } from "../../examples/semantic-search/embedder.js";
import { element, find, rounded } from "./dom.js";
import { loadModel } from "./models.js";
import { stoppable } from "./work.js";

const [MOST_LINES, MOST_CHARACTERS, SHOWN] = [1000, 200_000, 5];
/** The lines that are embedded between two looks at the Stop button. */
const ROUND = 32;

/** @type {import("./dom.js").Start} */
export function start(page) {
  const { device, form, fields } = page;
  const run = stoppable(page, [fields.search]);
  /** @type {Awaited<ReturnType<typeof openEmbedder>> | undefined} */
  let embedder;
  /** The embeddings of the last text, kept until it changes. */
  let known = { text: "", parts: /** @type {import("ferroblas").GpuMatrix[]} */ ([]) };

  form.onsubmit = () =>
    run(async (signal, say) => {
      const [text, question] = /** @type {string[]} */ ([fields.lines.value, fields.question.value]);
      const lines = text.split("\n").filter((line) => line.trim());
      if (lines.length === 0) return "There are no lines to search.";
      if (lines.length > MOST_LINES || text.length > MOST_CHARACTERS)
        return `This page takes up to ${MOST_LINES} lines and ${MOST_CHARACTERS} characters; that is ${lines.length} and ${text.length}.`;
      embedder ??= await loadModel(page, DEFAULT_MODEL, [signal, say], (weights) => openEmbedder(device, weights));
      fields.search.textContent = "Search";

      if (known.text !== text) {
        for (const part of known.parts) part.destroy();
        known = { text, parts: [] };
      }
      for (let done = known.parts.length * ROUND; done < lines.length; done += ROUND) {
        say(`Reading line ${done + 1} of ${lines.length}…`);
        known.parts.push(await embedder.embed(lines.slice(done, done + ROUND)));
        // A read waits for the work, so that Stop does not come too late.
        await known.parts.at(-1)?.at(0, 0).item();
        signal.throwIfAborted();
      }

      say("Searching…");
      const begun = performance.now();
      const query = await embedder.embed([question]);
      // Each embedding has length 1, so a dot product is the cosine between two.
      const products = known.parts.map((part) => matmul(part, query.row(0)));
      const cosines = (await Promise.all(products.map((product) => product.toArray()))).flat();
      for (const array of [query, ...products]) array.destroy();
      const ranked = lines.map((line, at) => ({ line, cosine: cosines[at] })).sort((a, b) => b.cosine - a.cosine);
      find(form, "ol").replaceChildren(
        ...ranked
          .slice(0, SHOWN)
          .map(({ line, cosine }) => element("li", {}, line, " ", element("small", {}, cosine.toFixed(2)))),
      );
      return `Searched ${lines.length} lines in ${rounded(performance.now() - begun)} ms.`;
    });
}
