// The site is made from docs/, www/pages/ and what scripts/site-pages.js writes into www/generated/.

import { fileURLToPath } from "node:url";
import { slug } from "github-slugger";
import { defineConfig } from "vitepress";
import { linkNames } from "./links.js";
import { nav, sidebar } from "./navigation.js";
import { mendRoles } from "./roles.js";
import { miniSearch } from "./search.js";
import { labelCells } from "./tables.js";

export default defineConfig({
  title: "ferroblas",
  description: "Arrays as in NumPy, linear algebra and neural networks for JavaScript, on the GPU through WebGPU.",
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
    // Braces in our text are JavaScript's, and never attributes.
    attrs: { disable: true },
    // Their comments can be read too.
    theme: { light: "github-light-high-contrast", dark: "github-dark-high-contrast" },
    config(markdown) {
      markdown.use(linkNames).use(labelCells);
      // The manual links to the data file, which the site shows as a table.
      const { normalizeLink } = markdown;
      markdown.normalizeLink = (link) => normalizeLink(link === "measurements.csv" ? "/measurements" : link);
    },
  },
  themeConfig: {
    nav,
    sidebar,
    search: { provider: "local", options: { detailedView: true, miniSearch: /** @type {any} */ (miniSearch) } },
  },
  vite: {
    plugins: [mendRoles],
    publicDir: fileURLToPath(new URL("../public", import.meta.url)),
    worker: { format: "es" },
    // Every browser with WebGPU is newer than this.
    build: { target: "es2022", chunkSizeWarningLimit: 2000 },
    // Found up front, or the first use of a demo would reload the page.
    optimizeDeps: { entries: ["www/demos/**/*.js", "!**/examples/*"], esbuildOptions: { target: "es2022" } },
    server: { watch: { ignored: ["**/target/**"] } },
  },
});
