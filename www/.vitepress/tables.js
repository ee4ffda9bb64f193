// Gives each cell of a table its column's heading. Where a table is too wide, tables.css stacks the cells and shows those.

/** @param {import("vitepress").MarkdownRenderer} markdown */
export function labelCells(markdown) {
  // VitePress makes each table a stop for the keyboard, to scroll it. Ours never scroll.
  markdown.renderer.rules.table_open = (tokens, at, options, _, renderer) => renderer.renderToken(tokens, at, options);
  markdown.core.ruler.push("labels", ({ tokens }) => {
    let [labels, column] = [/** @type {string[]} */ ([]), 0];
    for (const [at, token] of tokens.entries()) {
      if (token.type === "table_open") labels = [];
      if (token.type === "tr_open") column = 0;
      if (token.type === "th_open") labels.push(tokens[at + 1].content.replaceAll("`", ""));
      if (token.type === "td_open") token.attrSet("data-label", labels[column++]);
    }
  });
}
