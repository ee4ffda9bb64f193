// The reference's pages, and finding them.

import assert from "node:assert";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import MiniSearch from "minisearch";
import { PAGES, textOf } from "./built.js";
import { BUILT, open } from "./driver.js";

// Both read what building the site has written.
const { LISTED } = await import("../../www/.vitepress/listed.js");
const { miniSearch } = await import("../../www/.vitepress/search.js");

const CHUNKS = join(BUILT, "assets/chunks");
const indexFile = readdirSync(CHUNKS).find((name) => name.startsWith("@localSearchIndex"));
const { default: json } = await import(pathToFileURL(join(CHUNKS, indexFile)));
/** With what VitePress adds to our options. */
const index = MiniSearch.loadJSON(json, {
  ...miniSearch.options,
  searchOptions: { fuzzy: 0.2, prefix: true, ...miniSearch.searchOptions },
});
const found = (query) => index.search(query).map(({ id }) => id.replace(/\.html.*/, ""));
const FUNCTIONS = LISTED.filter(({ folder }) => folder);

test("a page explains each argument, and the four precisions share one", () => {
  for (const [page, phrases] of Object.entries({
    "linalg/solve": [/Arguments.*n, n.*Options.*info.*Result.*Failures.*SINGULAR.*Example/s, /np\.linalg\.solve/],
    "linalg/svd": [/full.*default.*Result.*Vh.*NOT_FINITE/s],
    "blas/sgemm": [/sgemm, dgemm, cgemm, zgemm/, /ldaThe [^.]*row/],
    "nn/attention": [/keys[A-Z][^.]*row/],
  })) {
    for (const phrase of phrases) assert.match(textOf(`reference/${page}.html`), phrase);
  }
  assert.ok(PAGES.get("docs/linalg.html").querySelector('.vp-doc [href="/reference/linalg/lstsq.html"]'));
});

test("each of our names finds its page first, or after another function of that very name", () => {
  const missed = FUNCTIONS.flatMap(({ names, path }) =>
    names.filter((name) => {
      const namesakes = FUNCTIONS.filter((other) =>
        other.names.some((own) => `.${own}`.toLowerCase().endsWith(`.${name.toLowerCase()}`)),
      );
      return !found(name).slice(0, namesakes.length).includes(path);
    }),
  );
  assert.deepStrictEqual(missed, []);
});

test("each of Python's names, and each job, finds its pages near the top", () => {
  const missed = FUNCTIONS.flatMap(({ python, jobs, path }) =>
    [...python, ...jobs].flatMap((query) => {
      const rivals = FUNCTIONS.filter((other) => [...other.python, ...other.jobs].includes(query));
      return found(query)
        .slice(0, rivals.length + 7)
        .includes(path)
        ? []
        : `${query}: ${path}`;
    }),
  );
  assert.deepStrictEqual(missed, []);
});

test("the everyday function comes before BLAS, LAPACK and nn", () => {
  const wanted = {
    "linalg.svd": "linalg/svd",
    svd: "linalg/svd",
    "singular value decomposition": "linalg/svd",
    "least squares": "linalg/lstsq",
    "numpy.linalg.lstsq": "linalg/lstsq",
    solve: "linalg/solve",
    cholesky: "linalg/cholesky",
    inverse: "linalg/inv",
    determinant: "linalg/det",
    "matrix multiplication": "products/matmul",
    "dot product": "products/matmul",
    "np.dot": "products/matmul",
    "np.concatenate": "arranging/concat",
    "np.var": "statistics/variance",
    "standard deviation": "statistics/std",
    "np.where": "expressions/expr",
    "linear regression": "linalg/lstsq",
    "cumulative sum": "statistics/cumsum",
    "cross entropy": "layers/crossEntropy",
    gradient: "grad/grad",
    softmax: "layers/softmax",
    spectrogram: "signal/stft",
    dgemm: "blas/sgemm",
    gemv: "blas/sgemv",
    potrf: "lapack/spotrf",
  };
  const first = Object.keys(wanted).map((query) => [query, found(query)[0]?.replace("/reference/", "")]);
  assert.deepStrictEqual(Object.fromEntries(first), wanted);
});

test("the keyboard alone goes from a search to a page, and on to its example in the playground", async (t) => {
  const { page, status, texts, inspect } = await open(t, "docs/math.html");
  await page.waitForNetworkIdle();
  await page.keyboard.press("/");
  await page.waitForSelector("#localsearch-input:focus");
  await page.keyboard.type("least squares");
  await page.waitForSelector('.result.selected[href*="/linalg/lstsq"]');
  await inspect("searching");
  await page.keyboard.press("Enter");
  await page.waitForSelector("h1::-p-text(linalg.lstsq)");
  await page.focus('.vp-doc [href*="#code="]');
  await page.keyboard.press("Enter");
  await status(/came with the address/);
  await page.focus(".demo [type=submit]");
  await page.keyboard.press("Enter");
  assert.match(await status(/last line|failed/), /last line/);
  assert.ok((await texts("output div")).length > 0);
});
