// Makes each of our names that a page has in backticks a link to the reference.

import { TOPICS } from "../reference/topics.js";
import { LISTED, listedAt } from "./listed.js";

/** They speak of the source, where the same names mean other things. */
const ABOUT_SOURCE = /architecture|contributing/;
/** A guide may leave these out before a name. */
const PREFIXES = ["", "linalg.", "fft.", "signal.", "GpuArray."];
/** A name, alone or at the start of a call. */
const NAME = /^(?:await )?([\w.]+)($|[(`])/;

/** @type {(code: string, page: string) => string | undefined} */
function pathFor(code, page) {
  const [, name, call] = NAME.exec(code) ?? [];
  const own = listedAt(page);
  const folders = TOPICS.filter(({ guides }) => guides.some((guide) => page.endsWith(`docs/${guide}.md`))).map(
    ({ folder }) => folder,
  );
  const nearby = own ? [own] : LISTED.filter(({ folder = "" }) => folders.includes(folder));
  // `max` is a function, but where that is the name of an option, it means the option.
  if (!call && nearby.some(({ terms }) => terms.includes(name))) return undefined;
  const found = (own ? [""] : PREFIXES)
    .map((prefix) => LISTED.filter(({ names }) => names.includes(prefix + name)))
    .find(({ length }) => length > 0);
  const meant =
    found?.length === 1 ? found[0] : found?.find(({ folder = "" }) => [...folders, own?.folder].includes(folder));
  return meant === own ? undefined : meant?.path;
}

/** @param {import("vitepress").MarkdownRenderer} markdown */
export function linkNames(markdown) {
  markdown.core.ruler.push("names", ({ tokens, env, Token }) => {
    const page = String(env.relativePath);
    if (ABOUT_SOURCE.test(page)) return;
    for (const [at, block] of tokens.entries()) {
      if (!block.children || tokens[at - 1]?.type === "heading_open") continue;
      let isInLink = false;
      block.children = block.children.flatMap((token) => {
        if (token.type.startsWith("link_")) isInLink = token.type === "link_open";
        const path = token.type === "code_inline" && !isInLink && pathFor(token.content, page);
        if (!path) return token;
        const opening = new Token("link_open", "a", 1);
        opening.attrSet("href", path);
        return [opening, token, new Token("link_close", "a", -1)];
      });
    }
  });
}
