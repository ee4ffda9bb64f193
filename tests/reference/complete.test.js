// Every export is explained whole, in words that lead somewhere, and an editor shows them.

import assert from "node:assert";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../../scripts/shell.js";
import { COMPILER_OPTIONS, ENTRIES, readReference } from "../../www/reference/read.js";
import { topicOf } from "../../www/reference/topics.js";

const all = readReference();
const functions = all.filter(({ kind }) => kind === "function");
const NAMES = new Set(all.flatMap(({ name, aliases }) => [name, ...aliases]));
const namesOf = (terms) => terms.map(({ name }) => name);
const textsOf = ({ summary, details, returns = "", throws, params, options, properties }) => [
  ...[summary, details, returns, ...throws],
  ...[...params, ...options, ...properties].map(({ text }) => text),
];

/** `faultsOf` gives a list of what is wrong with an item. */
function checkEach(items, faultsOf) {
  assert.ok(items.length > 300);
  assert.deepStrictEqual(
    items.flatMap((item) =>
      faultsOf(item)
        .filter(Boolean)
        .map((fault) => `${item.name}: ${fault}`),
    ),
    [],
  );
}

test("all that a program can import has a page", async () => {
  const missing = [];
  function visit(name, value) {
    if (typeof value === "function" && !NAMES.has(name)) missing.push(name);
    // The first has an entry of its own, and a class's members are found from its type.
    if (name === "math" || /^[A-Z]/.test(name)) return;
    for (const [member, inner] of Object.entries(value)) visit(`${name}.${member}`, inner);
  }
  for (const { entry } of ENTRIES) {
    for (const [name, value] of Object.entries(await import(entry)))
      visit(entry === "ferroblas/nn" ? `nn.${name}` : name, value);
  }
  assert.deepStrictEqual(missing, []);
});

test("each export has a purpose and a topic, and each function a result, Python's name and an example", () => {
  checkEach(all, (item) => [
    !item.summary.endsWith(".") && "no purpose",
    item.kind !== "type" && !topicOf(item) && "no topic",
    ...(item.kind === "function" ? ["returns", "python", "example"] : []).map((tag) => !item[tag] && `no @${tag}`),
  ]);
});

test("the comments have just the arguments and options that the types have, with their defaults", () => {
  checkEach(all, ({ params, options, properties, declared }) => [
    ...[...params, ...options, ...properties].map(({ name, text }) => !text && `${name} is not explained`),
    ...declared.params.map((name) => !namesOf(params).includes(name) && `${name} is not explained`),
    ...namesOf(params).map((name) => !declared.params.includes(name) && `there is no ${name}`),
    ...namesOf(options).map((name) => !declared.options.includes(name) && `there is no ${name}`),
    ...[...options, ...params.filter(({ isOptional }) => isOptional)].map(
      ({ name, text }) => !/default/.test(text) && `${name} has no default`,
    ),
  ]);
});

test("each type that a signature or a comment names is explained", () => {
  const ofTheHost = /^(GPU\w+|Float16Array|ImageData|ImageBitmap|OffscreenCanvas|VideoFrame)$/;
  checkEach(all, (item) => {
    const named = textsOf(item).flatMap((text) => text.match(/(?<=`)[A-Z][a-z]+\d*[A-Z]\w+(?=[`<])/g) ?? []);
    return [
      ...item.declared.types.map(({ name, text }) => !text && `${name} has no comment`),
      ...named.map((name) => !NAMES.has(name) && !(name in globalThis) && !ofTheHost.test(name) && `what is ${name}?`),
    ];
  });
});

test("each failure has a code that exists, and each @see a page", () => {
  const codes = readFileSync(join(ROOT, "docs/errors.md"), "utf8").match(/(?<=`)[A-Z_]{5,}(?=`)/g);
  checkEach(all, ({ throws, see }) => [
    ...throws
      .flatMap((text) => text.match(/(?<=`)[A-Z_]{5,}(?=`)/g) ?? [])
      .map((code) => !codes.includes(code) && code),
    ...see.map((name) => !NAMES.has(name) && name),
  ]);
});

test("an editor's tooltip has the purpose and every argument", () => {
  const ts = createRequire(join(ROOT, "www/reference/"))("typescript");
  const shown = functions
    .filter(({ owner }) => !owner)
    .flatMap((item) => [item.name, ...item.aliases].map((name) => ({ ...item, name })));
  const lines = shown.map(({ entry, name }) => `(await import("${entry}")).${name};`);
  const [file, code] = [join(ROOT, "tooltips.mts"), lines.join("\n")];
  const readFile = (name) => (name === file ? code : ts.sys.readFile(name));
  const editor = ts.createLanguageService({
    ...ts.sys,
    readFile,
    getCompilationSettings: () => COMPILER_OPTIONS,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getScriptFileNames: () => [file],
    getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(readFile(name)),
    getScriptVersion: () => "",
    useCaseSensitiveFileNames: () => true,
  });
  const plain = (parts = []) => ts.displayPartsToString(parts).replace(/\s+/g, " ");
  checkEach(shown, (item) => {
    const line = lines[shown.indexOf(item)];
    const { documentation, tags = [] } = editor.getQuickInfoAtPosition(file, code.indexOf(line) + line.length - 2);
    const tooltip = [documentation, ...tags.map(({ text }) => text)].map(plain).join(" ");
    return [item.summary, ...item.params.map(({ text }) => text)].map((text) => !tooltip.includes(text) && text);
  });
});
