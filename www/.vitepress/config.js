// The site is made from docs/, www/pages/ and what scripts/site-pages.js writes into www/generated/.

import { fileURLToPath } from "node:url";
import { slug } from "github-slugger";
import { defineConfig } from "vitepress";
import { DEMOS } from "../demos/list.js";

/** @type {(folder: string, pages: Record<string, string>) => { text: string, link: string }[]} */
const links = (folder, pages) => Object.entries(pages).map(([page, text]) => ({ text, link: `${folder}/${page}` }));

const gallery = Object.entries(DEMOS).flatMap(([name, { title, summary }]) =>
  summary ? { text: title, link: `/${name}` } : [],
);
const tools = links("", { benchmark: DEMOS.benchmark.title, check: DEMOS.check.title });
const reference = [
  ...links("/docs", { reference: "BLAS, LAPACK and nn at a glance", "array-api": "The array API standard" }),
  ...links("/api", {
    "ferroblas/math/": "ferroblas/math",
    "ferroblas/grad/": "ferroblas/grad",
    "ferroblas/layers/": "ferroblas/layers",
    "ferroblas/sparse/": "ferroblas/sparse",
    "ferroblas/cpu/": "ferroblas/cpu",
    "ferroblas/io/": "ferroblas/io",
    "ferroblas/nn/": "ferroblas/nn",
    "ferroblas/weights/": "ferroblas/weights",
    "ferroblas/check/": "ferroblas/check",
    "ferroblas/": "ferroblas",
  }),
];
const manual = [
  {
    text: "Start here",
    items: links("/docs", {
      "first-steps": "First steps",
      "how-to": "I want to…",
      recipes: "React, Vue, workers and three.js",
      setup: "Setting up",
      processor: "Without a GPU",
    }),
  },
  {
    text: "Guides",
    items: links("/docs", {
      math: "Numerical code",
      linalg: "Linear algebra",
      sparse: "Sparse matrices",
      grad: "Gradients",
      signals: "Signals",
      pictures: "Pictures",
      kernels: "Your own kernels",
      arrays: "Arrays",
      io: "Files",
      nn: "Neural networks",
      models: "Running models",
      errors: "Errors and limits",
      speed: "Making it fast",
    }),
  },
  {
    text: "BLAS",
    items: links("/docs", {
      "blas-primer": "BLAS in one page",
      blas: "The rules of BLAS",
      wgblas: "Coming from wgblas",
    }),
  },
  { text: "Reference", items: reference },
  {
    text: "The project",
    items: links("/docs", { performance: "Performance", architecture: "Architecture", contributing: "Contributing" }),
  },
];

export default defineConfig({
  title: "ferroblas",
  description: "Matrix maths, linear algebra and neural networks for JavaScript, on the GPU through WebGPU.",
  lang: "en-GB",
  srcDir: "..",
  srcExclude: ["*.md", "!(docs|www)/**"],
  outDir: "dist",
  rewrites: (path) => path.replace(/^www\/(pages|generated)\//, ""),
  // One shared file, in place of a copy of the list of all pages in each page.
  metaChunk: true,
  markdown: {
    // So that a link to a heading works both here and in the repository.
    anchor: { slugify: slug },
    config(markdown) {
      // The manual links to the data file, which the site shows as a table.
      const { normalizeLink } = markdown;
      markdown.normalizeLink = (link) => normalizeLink(link === "measurements.csv" ? "/measurements" : link);
    },
  },
  themeConfig: {
    nav: [
      { text: "Manual", link: "/docs/first-steps", activeMatch: "/docs/" },
      { text: "Reference", items: reference },
      { text: "Demos", items: gallery },
      { text: "Playground", link: "/playground" },
      { text: "My GPU", items: tools },
    ],
    sidebar: { "/docs/": manual, "/api/": manual, "/measurements": manual },
    search: { provider: "local" },
    footer: { message: "MIT or Apache-2.0" },
  },
  vite: {
    publicDir: fileURLToPath(new URL("../public", import.meta.url)),
    worker: { format: "es" },
    // Every browser with WebGPU is newer than this.
    build: { target: "es2022", chunkSizeWarningLimit: 2000 },
    // Found up front, or the first use of a demo would reload the page.
    optimizeDeps: { entries: ["www/demos/**/*.js", "!**/examples/*"], esbuildOptions: { target: "es2022" } },
    server: { watch: { ignored: ["**/target/**"] } },
  },
});
