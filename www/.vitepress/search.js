// The site's search. A page of the reference is found by its names, by Python's, and by its jobs.
//
// VitePress sends these functions to the browser as text, so those under `options` and `searchOptions` may use nothing from outside.

import { slug } from "github-slugger";
import { TOPICS } from "../reference/topics.js";
import { listedAt } from "./listed.js";

/** What a match counts for, beside one in the manual. */
const [EVERYDAY, SPECIALIST] = [3, 0.7];

/** @param {string} file */
function sectionsOf(file) {
  // It lists every function, so it would match every search.
  if (file.endsWith("docs/reference.md"))
    return [{ anchor: "reference", titles: ["Reference"], text: "API functions" }];
  const listed = listedAt(file);
  const topic = TOPICS.find(({ folder }) => folder === listed?.folder);
  if (!listed || !topic) return undefined;
  const { title, names, python, jobs, summary } = listed;
  const fields = { names, python, jobs, summary, weight: topic.isSpecialist ? SPECIALIST : EVERYDAY };
  // VitePress passes only `text` on to the index, so that carries our own fields.
  return [{ anchor: slug(title), titles: [topic.title, title], text: fields }];
}

export const miniSearch = {
  _splitIntoSections: sectionsOf,
  options: {
    fields: ["title", "titles", "text", "names", "python", "jobs", "summary"],
    storeFields: ["title", "titles", "weight"],
    /** @type {(section: any, field: string) => unknown} */
    extractField: (section, field) =>
      (typeof section.text === "object" ? { ...section, ...section.text } : section)[field],
    /**
     * "np.linalg.svd" also gives "linalg.svd" and "svd". Pairs of words, and whole phrases, become terms with a dot too, so they
     * count for more than single words. The manual's text has none of those, since they would double the index.
     * @type {(text: string, field?: string) => string[]}
     */
    tokenize(text, field) {
      const isFiller = (/** @type {string} */ word) =>
        /^(an?|the|of|to|in|on|by|for|with|and|or|how|do|i|my|is)$/.test(word);
      return text
        .toLowerCase()
        .replace(/\bnumpy\./g, "np.")
        .split(",")
        .flatMap((phrase) => {
          const words = (phrase.match(/[\p{L}\d_]+(\.[\p{L}\d_]+)*/gu) ?? []).filter((word) => !isFiller(word));
          const endings = words.flatMap((word) => word.split(".").map((_, at, parts) => parts.slice(at).join(".")));
          if (field === "text") return endings;
          const pairs = words.slice(1).map((word, at) => `${words[at]}.${word}`);
          return [...endings, ...pairs, ...(field === "summary" ? [] : [`${words.join("_")}.`])];
        });
    },
  },
  searchOptions: {
    boost: { names: 30, python: 20, jobs: 12, summary: 3, title: 4, text: 2, titles: 1 },
    weights: { prefix: 0.1, fuzzy: 0.05 },
    /** The more of a dotted name that matches, the surer it is. @param {string} term */
    boostTerm: (term) => 30 ** (term.split(".").length - 1),
    /** @type {(id: string, term: string, stored?: Record<string, any>) => number} */
    boostDocument: (id, _, stored) => stored?.weight ?? (/architecture|contributing|performance/.test(id) ? 0.3 : 1),
  },
};
