// Makes a visitor's code a module that can be imported. A worker has no import map, so each of our package's names in
// it is replaced by the address of a small module that hands on the exports. Every line keeps its number.

import { parse } from "acorn";
import { simple } from "acorn-walk";
import { exportsOf } from "./modules.js";

const addressOf = (/** @type {string} */ code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

/** @type {object[]} */
const handedOn = [];
Object.assign(globalThis, { handedOn });

/** @type {(node: import("acorn").Node, message: string) => Error} */
const mistakeAt = ({ loc }, message) => Object.assign(new SyntaxError(message), { loc: loc?.start });

/** The module's address. What this throws has the place of the mistake as `loc`, which a browser's own parser would not tell. */
export async function moduleOf(/** @type {string} */ code) {
  const replacements = /** @type {{ start: number, end: number, address: string }[]} */ ([]);
  /** @param {any} node */
  async function replace({ source, specifiers = [] }) {
    if (source?.type !== "Literal" || /^https?:/.test(source.value)) return;
    const all = await exportsOf(source.value);
    if (!all)
      throw mistakeAt(
        source,
        `There is no ${source.raw} here: only ferroblas, its subpaths, "playground" and whole URLs`,
      );
    const names = Object.keys(all);
    for (const one of specifiers.filter((/** @type {any} */ { type }) => /^Import(Default)?Specifier/.test(type))) {
      const name = one.imported?.name ?? "default";
      if (!names.includes(name)) throw mistakeAt(one, `${source.raw} has no export named ${name}`);
    }
    const [own, listed] = [names.map((name) => `${name}: _${name}`), names.map((name) => `_${name} as ${name}`)];
    const address = addressOf(`const { ${own} } = handedOn[${handedOn.push(all) - 1}]; export { ${listed} };`);
    replacements.push({ start: source.start, end: source.end, address });
  }
  const nodes = /** @type {import("acorn").Node[]} */ ([]);
  const note = (/** @type {import("acorn").Node} */ node) => nodes.push(node);
  simple(parse(code, { ecmaVersion: "latest", sourceType: "module", locations: true }), {
    ImportDeclaration: note,
    ImportExpression: note,
    ExportAllDeclaration: note,
    ExportNamedDeclaration: note,
  });
  for (const node of nodes) await replace(node);
  return addressOf(
    replacements.reduceRight(
      (text, { start, end, address }) => `${text.slice(0, start)}"${address}"${text.slice(end)}`,
      code,
    ),
  );
}
