// The menus at the top, and the sidebars.

import { slug } from "github-slugger";
import { DEMOS } from "../demos/list.js";
import { TOPICS } from "../reference/topics.js";
import { LISTED } from "./listed.js";

/** @type {(folder: string, pages: Record<string, string>) => { text: string, link: string }[]} */
const links = (folder, pages) => Object.entries(pages).map(([page, text]) => ({ text, link: `${folder}/${page}` }));

const gallery = Object.entries(DEMOS).flatMap(([name, { title, summary }]) =>
  summary ? { text: title, link: `/${name}` } : [],
);

export const nav = [
  { text: "Manual", link: "/docs/first-steps", activeMatch: "/docs/(?!reference)" },
  { text: "Reference", link: "/docs/reference", activeMatch: "/reference" },
  { text: "Demos", items: gallery },
  { text: "Playground", link: "/playground" },
  { text: "My GPU", items: links("", { benchmark: DEMOS.benchmark.title, check: DEMOS.check.title }) },
];

const manual = Object.entries({
  "Start here": {
    "first-steps": "First steps",
    "how-to": "I want to…",
    recipes: "React, Vue, workers and three.js",
    setup: "Setting up",
    processor: "Without a GPU",
  },
  Guides: {
    math: "Numerical code",
    arrays: "Arrays",
    programs: "Memory, loops and programs",
    linalg: "Linear algebra",
    sparse: "Sparse matrices",
    grad: "Gradients",
    signals: "Signals",
    pictures: "Pictures",
    kernels: "Your own kernels",
    io: "Files",
    nn: "Neural networks",
    models: "Running models",
    errors: "Errors and limits",
    speed: "Making it fast",
  },
  "BLAS and LAPACK": {
    "blas-primer": "BLAS in one page",
    blas: "The rules of BLAS",
    lapack: "LAPACK",
    wgblas: "Coming from wgblas",
  },
  "Look it up": { reference: "Reference", "array-api": "The array API standard" },
  "The project": { performance: "Performance", architecture: "Architecture", contributing: "Contributing" },
}).map(([text, pages]) => ({ text, items: links("/docs", /** @type {any} */ (pages)) }));

const topics = {
  text: "Reference",
  link: "/docs/reference",
  items: [
    ...TOPICS.map(({ title }) => ({ text: title, link: `/docs/reference#${slug(title)}` })),
    { text: "Types", link: "/reference/types" },
  ],
};

/** A page of the reference has its neighbours beside it, and only the titles of the other topics. */
const ofTopics = TOPICS.map(({ folder, title }) => {
  const items = LISTED.filter((one) => one.folder === folder).map(({ names, path }) => ({
    text: names[0],
    link: path,
  }));
  return [`/reference/${folder}/`, [{ text: title, items }, topics]];
});

export const sidebar = {
  "/docs/": manual,
  "/measurements": manual,
  "/reference/": [topics],
  ...Object.fromEntries(ofTopics),
};
