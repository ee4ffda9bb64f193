// node examples/pagerank/main.js [graph.mtx]: ranks the pages of a graph, by default a random one.

import { cleanup, init, randomFloat64Array } from "ferroblas";
import { topK } from "ferroblas/math";
import { fromCoo, load } from "ferroblas/sparse";
import { pagerank } from "./pagerank.js";

/** @param {number} pages The first are linked to far more often than the last. */
function randomLinks(pages) {
  const [from, to] = [1, 3].map((power) =>
    randomFloat64Array(10 * pages, 0, 1, power).map((chance) => Math.floor(pages * chance ** power)),
  );
  return fromCoo(from, to, 1, [pages, pages]);
}

await init();
const links = process.argv[2] ? await load(process.argv[2], { dtype: Float64Array }) : randomLinks(100_000);
const { ranks, steps } = await pagerank(links);
const { values, indices } = topK(ranks, Math.min(5, ranks.size));
const [shares, pages] = [await values.read(), await indices.read()];
console.log(`${links.shape[0]} pages and ${links.nnz} links, after ${steps} steps:`);
for (const [place, page] of pages.entries()) console.log(`page ${page}: ${shares[place].toPrecision(6)}`);
cleanup();
