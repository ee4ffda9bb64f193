// Writes the reference's pages, and a list of them from which the site makes its links, sidebars and search.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Slugger from "github-slugger";
import { ROOT } from "../../scripts/shell.js";
import { listOf, pageOf, titleOf, typesPage } from "./page.js";
import { readReference } from "./read.js";
import { TOPICS, topicOf } from "./topics.js";

/**
 * @import { Item } from "./read.js"
 *
 * @typedef {object} Listed
 * @property {string[]} names Ours.
 * @property {string} title
 * @property {string} path
 * @property {string} [folder] That of its topic. A type has none.
 * @property {string[]} python
 * @property {string[]} jobs
 * @property {string} summary
 * @property {string[]} terms Its arguments, options and properties.
 */

/** @param {string} name */
const guideLink = (name) =>
  `[${/^# (.*)/.exec(readFileSync(join(ROOT, `docs/${name}.md`), "utf8"))?.[1]}](/docs/${name})`;

/** Without "new", so that a class is followed by its constructor and its methods. @type {(a: Item, b: Item) => number} */
const byName = (a, b) => a.name.replace(/^new (.*)/, "$1.").localeCompare(b.name.replace(/^new (.*)/, "$1."), "en");

/** @param {string} generated The folder to write into. */
export function writeReference(generated) {
  const all = readReference().sort(byName);
  const slugger = new Slugger();
  const paths = new Map(
    all.map((item) => {
      const folder = topicOf(item)?.folder;
      const page = item.name.replace(`${folder}.`, "").replace(/[. ]/g, "-");
      return [item, folder ? `/reference/${folder}/${page}` : `/reference/types#${slugger.slug(item.name)}`];
    }),
  );
  /** @type {(path: string, text: string) => void} */
  function write(path, text) {
    mkdirSync(dirname(join(generated, path)), { recursive: true });
    writeFileSync(join(generated, path), text);
  }

  const contents = TOPICS.map((topic) => {
    const [items, guides] = [all.filter((item) => topicOf(item) === topic), topic.guides.map(guideLink).join(", ")];
    for (const item of items) write(`${paths.get(item)}.md`, pageOf(item, all, guides));
    return `## ${topic.title}\n\n${listOf(items, (item) => `[\`${titleOf(item)}\`](${paths.get(item)})`)}\n`;
  });
  write("reference/types.md", typesPage(all.filter(({ kind }) => kind === "type")));
  write("contents.txt", contents.join("\n"));

  /** @type {Listed[]} */
  const listed = all.map((item) => ({
    names: [item.name, ...item.aliases],
    title: titleOf(item),
    path: String(paths.get(item)),
    folder: topicOf(item)?.folder,
    python: item.python ?? [],
    jobs: item.jobs,
    summary: item.summary,
    terms: [...item.params, ...item.options, ...item.properties].map(({ name }) => name),
  }));
  write("reference.json", JSON.stringify(listed));
}
