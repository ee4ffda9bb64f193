// The Markdown of the reference's pages. Names in backticks become links in www/.vitepress/links.js.

import { quoted } from "../../scripts/tooltips.js";
import { importedFor, programOf } from "./examples.js";
import { topicOf } from "./topics.js";

/**
 * @import { Term } from "./comment.js"
 * @import { Item } from "./read.js"
 */

/** @type {Record<string, string>} */
const LIBRARIES = { np: "NumPy", scipy: "SciPy", torch: "PyTorch", jax: "JAX", matplotlib: "Matplotlib" };

/** @type {(...blocks: (string | false | undefined)[]) => string} */
const joined = (...blocks) => blocks.filter(Boolean).join("\n\n");
/** @type {(title: string, ...blocks: (string | false | undefined)[]) => string} */
const section = (title, ...blocks) => (blocks.some(Boolean) ? joined(`## ${title}`, ...blocks) : "");
const fenced = (/** @type {string} */ code) => `\`\`\`ts\n${code.trimEnd()}\n\`\`\``;

/** @param {Term[]} terms */
function definitions(terms) {
  const all = terms.map(
    ({ name, text, isOptional }) =>
      `<dt><code>${name}</code>${isOptional ? " <small>optional</small>" : ""}</dt>\n<dd>\n\n${text}\n\n</dd>\n`,
  );
  return terms.length > 0 && `<dl>\n${all.join("")}</dl>`;
}

/** All the precisions of a routine; or else its one name. @param {Item} item */
export const titleOf = ({ name, aliases }) => [name, ...aliases.filter((alias) => !alias.includes("."))].join(", ");

/** @type {(item: Item) => string} */
function callOf(item) {
  const { name, params, options, usage, owner, entry } = item;
  const given = params.map((param) => param.name + (param.isOptional ? "?" : ""));
  const last = options.length > 0 ? [`{ ${options.map((option) => option.name).join(", ")} }?`] : [];
  const imported = titleOf(item).split(", ").map(importedFor).join(", ");
  const head = owner ? [] : [`import { ${imported} } from "${entry}";`, ""];
  return fenced([...head, ...(usage.length > 0 ? usage : [`${name}(${[...given, ...last].join(", ")})`])].join("\n"));
}

/** @param {string[]} names */
function inPython(names) {
  const sentences = Object.entries(LIBRARIES).flatMap(([prefix, library]) => {
    const own = names.filter((name) => name.startsWith(`${prefix}.`));
    if (own.length > 0) return `In ${library}: ${own.map(quoted).join(", ")}.`;
    return prefix === "np" ? "NumPy has no such function." : [];
  });
  return sentences.join(" ");
}

/** @type {(item: Item, guides: string) => string} */
const furtherOn = ({ see, owner, jobs }, guides) =>
  section(
    "See also",
    [...(owner ? [owner] : []), ...see].map(quoted).join(", "),
    `In the manual: ${guides}.`,
    jobs.length > 0 && `<small>Also found by: ${jobs.join(", ")}.</small>`,
  );

/** @param {Item[]} items */
export const listOf = (items, linkOf = (/** @type {Item} */ item) => quoted(item.name)) =>
  items.map((item) => `- ${linkOf(item)}: ${item.summary}`).join("\n");

/** @type {(item: Item, all: Item[]) => string} */
function aboutFunction(item, all) {
  const { params, options, returns, throws, entry } = item;
  const program = programOf(item, all);
  const isArrayCode = /math|layers/.test(entry) && topicOf(item)?.folder !== "programs";
  return joined(
    callOf(item),
    item.details,
    inPython(item.python ?? []),
    section("Arguments", definitions(params)),
    section("Options", definitions(options.map((option) => ({ ...option, isOptional: false })))),
    section(
      "Result",
      returns,
      isArrayCode && "[Element types](/docs/math#element-types) has the rules for mixed and short types.",
    ),
    section(
      "Failures",
      throws.map((text) => `- ${text}`).join("\n"),
      "Any argument of the wrong kind, and any unknown option, is an `INVALID_ARGUMENT` that names the cause. " +
        "A failure that only the GPU can see [shows when you read the result](/docs/errors#spoiled-arrays).",
    ),
    section("Example", fenced(program), `<Playable address="${new URLSearchParams({ code: program })}" />`),
  );
}

/** @type {(item: Item, all: Item[]) => string} */
const aboutClass = ({ name, details, properties, python }, all) =>
  joined(
    details,
    python && inPython(python),
    section("Properties", definitions(properties)),
    section("Methods", listOf(all.filter(({ owner }) => owner === name))),
  );

/** @type {(item: Item, all: Item[], guides: string) => string} */
export const pageOf = (item, all, guides) =>
  `${joined(
    `---\n${JSON.stringify({ title: `${titleOf(item)} · ${item.entry}`, description: item.summary.replaceAll("`", "") })}\n---`,
    `# ${titleOf(item)}`,
    item.summary,
    (item.kind === "class" ? aboutClass : aboutFunction)(item, all),
    furtherOn(item, guides),
  )}\n`;

/** @param {Item[]} types */
export const typesPage = (types) =>
  `${joined(
    "# Types",
    "These are for TypeScript, and for JSDoc. A program needs none of them.",
    ...types.map(({ name, entry, summary, details, properties }) =>
      section(name, summary, details, definitions(properties), fenced(`import type { ${name} } from "${entry}";`)),
    ),
  )}\n`;
