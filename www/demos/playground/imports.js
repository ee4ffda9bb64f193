// Makes a visitor's code a module that can be imported. A worker has no import map, so each of our package's names in
// it is replaced by the address of a small module that hands on the exports. Every line keeps its number.

import { parse } from "acorn";
import { simple } from "acorn-walk";
import * as ferroblas from "ferroblas";
import * as check from "ferroblas/check";
import * as cpu from "ferroblas/cpu";
import * as grad from "ferroblas/grad";
import * as io from "ferroblas/io";
import * as layers from "ferroblas/layers";
import * as sparse from "ferroblas/sparse";
import * as weights from "ferroblas/weights";

/** @type {(isWanted: (name: string) => boolean) => object} */
const part = (isWanted) => Object.fromEntries(Object.entries(ferroblas).filter(([name]) => isWanted(name)));

/** @type {(subpath?: string) => object} */
function exportsOf(subpath) {
  if (!subpath) return ferroblas;
  const whole = new Map(
    Object.entries({ check, cpu, grad, io, layers, sparse, weights, math: ferroblas.math, nn: ferroblas.nn }),
  ).get(subpath);
  if (subpath === "random") return part((name) => name.startsWith("random"));
  const [, className] = subpath.split("classes/");
  return whole ?? part((name) => (className ? [className, `${className}Array`] : [subpath]).includes(name));
}

const addressOf = (/** @type {string} */ code) => URL.createObjectURL(new Blob([code], { type: "text/javascript" }));

/** @type {object[]} */
const handedOn = [];
Object.assign(globalThis, { handedOn });

/** @type {(node: import("acorn").Node, message: string) => Error} */
const mistakeAt = ({ loc }, message) => Object.assign(new SyntaxError(message), { loc: loc?.start });

/** The module's address. What this throws has the place of the mistake as `loc`, which a browser's own parser would not tell. */
export function moduleOf(/** @type {string} */ code) {
  const replacements = /** @type {{ start: number, end: number, address: string }[]} */ ([]);
  /** @param {any} node */
  function replace({ source, specifiers = [] }) {
    if (source?.type !== "Literal" || /^https?:/.test(source.value)) return;
    const [isOurs, subpath] = /^ferroblas(?:\/(.+))?$/.exec(source.value) ?? [];
    const all = isOurs ? exportsOf(subpath) : {};
    const names = Object.keys(all);
    if (names.length === 0)
      throw mistakeAt(source, `There is no ${source.raw} here: only ferroblas, its subpaths, and whole URLs`);
    for (const one of specifiers.filter((/** @type {any} */ { type }) => /^Import(Default)?Specifier/.test(type))) {
      const name = one.imported?.name ?? "default";
      if (!names.includes(name)) throw mistakeAt(one, `${source.raw} has no export named ${name}`);
    }
    const address = addressOf(`export const { ${names} } = handedOn[${handedOn.push(all) - 1}];`);
    replacements.push({ start: source.start, end: source.end, address });
  }
  simple(parse(code, { ecmaVersion: "latest", sourceType: "module", locations: true }), {
    ImportDeclaration: replace,
    ImportExpression: replace,
    ExportAllDeclaration: replace,
    ExportNamedDeclaration: replace,
  });
  return addressOf(
    replacements.reduceRight(
      (text, { start, end, address }) => `${text.slice(0, start)}"${address}"${text.slice(end)}`,
      code,
    ),
  );
}
