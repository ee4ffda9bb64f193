// Takes a doc comment apart. docs/contributing.md lists its tags.

import { partsOf } from "../../scripts/tooltips.js";

/**
 * @typedef {{ name: string, text: string, isOptional?: boolean }} Term An argument, an option or a property.
 *
 * @typedef {object} Comment
 * @property {string} summary Its first paragraph.
 * @property {string} details The others.
 * @property {string[]} usage
 * @property {Term[]} params
 * @property {Term[]} options
 * @property {string} [returns]
 * @property {string[]} throws
 * @property {string[]} [python] Empty for "none".
 * @property {string[]} jobs
 * @property {string[]} see
 * @property {string} [example]
 * @property {boolean} isInternal
 */

const inOneLine = (/** @type {string} */ text) => text.replace(/\s*\n\s*/g, " ");

/** @type {(tag: string) => Term} */
function termOf(tag) {
  const [, name, text] = /^(\S+)\s*(.*)$/.exec(tag) ?? [];
  return { name: name.replace(/^\[|\]$/g, ""), text, isOptional: name.startsWith("[") };
}

/** @type {(comment: string) => Comment} */
export function parseComment(comment) {
  const parts = partsOf(comment.replace(/^\/\*\*|\*\/$/g, ""));
  const [summary = "", ...details] = parts[0]?.startsWith("@") ? [] : (parts[0]?.split("\n\n") ?? []);
  const raw = (/** @type {string} */ tag) =>
    parts.filter((part) => part.split(/\s/)[0] === tag).map((part) => part.slice(tag.length + 1));
  const all = (/** @type {string} */ tag) => raw(tag).map(inOneLine);
  const list = (/** @type {string} */ tag) => all(tag).flatMap((text) => text.split(", "));
  return {
    summary: inOneLine(summary),
    details: details.join("\n\n"),
    usage: all("@usage"),
    params: all("@param").map(termOf),
    options: all("@option").map(termOf),
    returns: all("@returns")[0],
    throws: all("@throws"),
    python: all("@python").length > 0 ? list("@python").filter((name) => name !== "none") : undefined,
    jobs: list("@job"),
    see: list("@see"),
    example: raw("@example")[0],
    isInternal: raw("@internal").length > 0,
  };
}
