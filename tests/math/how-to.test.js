// Each row of docs/how-to.md and docs/array-api.md gives what NumPy does; see tests/values/how_to.py.

import assert from "node:assert";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { init, math, nn } from "ferroblas";
import { SINGLE } from "../support/expect.js";
import given from "../values/how_to.json" with { type: "json" };

const { array, zeros } = math;
const device = await init();
const AsyncFunction = (async () => {}).constructor;
const TOLERANCE = 2e-5;
/** The sign of an eigenvector, a singular vector or a column of Q is arbitrary. */
const HAS_FREE_SIGNS = /eigh|svd|qr/;

const callsIn = (cell) =>
  [...cell.matchAll(/`` (.*?) ``|`(.*?)`/g)].map(([, long, short]) => (long ?? short).replaceAll("\\|", "|"));
const PAGES = ["how-to", "array-api"].map((name) =>
  readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), "utf8"),
);
const ROWS = PAGES.flatMap((page) => page.match(/^\|.*\|$/gm))
  .map((row) => row.slice(2).split(" | "))
  .filter(([, , ours]) => ours.startsWith("`"));

const transposed = (rows) => rows[0].map((_, j) => rows.map((row) => row[j]));
const LAYOUTS = {
  "new arrays": (values) => array(values, SINGLE),
  views: (values) =>
    Array.isArray(values[0])
      ? array(transposed(values), SINGLE).T
      : array([...values.toReversed(), Number.NaN], SINGLE).slice`-2::-1`,
};

/** The arrays or numbers that a call gives, or for `nn` that it writes. */
async function resultsOf(call, make) {
  const { data, indices, ...floats } = given.inputs;
  const names = {
    ...math,
    ...Object.fromEntries(Object.entries(floats).map(([name, values]) => [name, make(values)])),
    ...{ nn, device, data: Float32Array.from(data), indices: array(Uint32Array.from(indices)) },
    ...{ out: zeros(floats.x.length), best: zeros(indices.length) },
    ...{ z: math.expr`${make(floats.x)} + ${make(floats.y)} * I`, w: make([1, -Infinity, NaN]) },
  };
  const found = await new AsyncFunction(...Object.keys(names), `return ${call};`)(...Object.values(names));
  if (call.startsWith("nn.")) return call.includes("best") ? [names.best, names.indices] : [names.out];
  return found.constructor === Object || (Array.isArray(found) && found[0].shape) ? Object.values(found) : [found];
}

const shapeOf = (nested) => (Array.isArray(nested) ? [nested.length, ...shapeOf(nested[0])] : []);

async function compare(call, found, { shape, values }) {
  const nested = found.toArray ? await found.toArray() : found;
  // What NumPy gives as a number, we give as a vector of one element.
  assert.deepStrictEqual(shapeOf(nested), shape.length === 0 && found.toArray ? [1] : shape, call);
  const flat = [nested].flat(8).flatMap((one) => (typeof one === "number" ? one : [one.re, one.im]));
  // Two generators have only their distribution in common, which random.test.js checks.
  if (call.startsWith("random.")) return assert.strictEqual(new Set(flat.filter(Number.isFinite)).size, values.length);
  const seen = HAS_FREE_SIGNS.test(call) ? Math.abs : Number;
  const isNear = (value, at) => Math.abs(seen(flat[at]) - seen(value)) <= TOLERANCE * Math.max(1, Math.abs(value));
  assert.ok(values.every(isNear), `${call} gives ${flat}, and NumPy ${values}`);
}

test("the pages have their rows, and the standard all its functions", () => {
  assert.ok(ROWS.length >= 100);
  const cells = [...PAGES[1].matchAll(/^\|.*? \| (.*?) \| /gm)].map(([, theirs]) => theirs);
  const names = new Set(cells.flatMap(callsIn).map((call) => call.split("(")[0]));
  // Three more are listed only under `linalg`, as the page says.
  assert.strictEqual(names.size + 3, 174);
});

for (const [job, theirs, ours] of ROWS) {
  test(job, async () => {
    const answers = callsIn(theirs).map((call) => given.answers[call] ?? assert.fail(`run how_to.py for ${call}`));
    assert.strictEqual(callsIn(ours).length, answers.length);
    for (const [at, call] of callsIn(ours).entries()) {
      for (const [layout, make] of Object.entries(LAYOUTS)) {
        const results = await resultsOf(call, make);
        assert.strictEqual(results.length, answers[at].length, call);
        for (const [part, found] of results.entries()) await compare(`${call} of ${layout}`, found, answers[at][part]);
      }
    }
  });
}
