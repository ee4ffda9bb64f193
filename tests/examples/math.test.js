import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { init } from "ferroblas";
import { array, random } from "ferroblas/math";
import { kmeans } from "../../examples/kmeans/kmeans.js";
import { search } from "../../examples/search/search.js";
import { same } from "../support/expect.js";
import PRINTED from "../values/examples.json" with { type: "json" };

const output = (name) => execFileSync("node", [`examples/${name}/main.js`], { encoding: "utf8" });

test("k-means finds the means of separate groups, and leaves an empty cluster's centre alone", async () => {
  await init();
  const points = array([
    [0, 0],
    [2, 0],
    [1, 3],
    [10, 10],
    [12, 14],
  ]);
  const centres = array([
    [0, 0],
    [2, 1],
    [-50, -50],
  ]);
  same(await kmeans(points, centres, 3).read(), [0, 0, 0, 1, 1]);
  same(await centres.read(), [1, 1, 11, 12, -50, -50]);
});

test("k-means of the digits gives what the same lines do in NumPy", () => {
  const [, digits, count] = /cluster: ([\d ]+)\n.*: (\d+) of 8000/.exec(output("kmeans"));
  assert.strictEqual(digits, "0 1 1 2 9 4 6 3 7 3");
  // A few points lie within f32's rounding of two centres.
  assert.ok(Math.abs(count - 4670) <= 8, count);
});

test("the search finds what the CPU does", async () => {
  await init();
  const [query, ...parts] = [[33], [2000, 33], [1501, 33]].map((shape, seed) => random.normal(shape, { seed }));
  const { places, cosines } = search(parts, query, 10);
  const [x, ...tables] = await Promise.all([query, ...parts].map((one) => one.toArray()));
  const all = tables
    .flat()
    .map((row) => row.reduce((sum, value, at) => sum + value * x[at], 0) / Math.hypot(...row) / Math.hypot(...x));
  const best = [...all.keys()].sort((i, j) => all[j] - all[i]).slice(0, 10);
  same(await places.read(), best);
  assert.ok((await cosines.read()).every((cosine, rank) => Math.abs(cosine - all[best[rank]]) < 1e-6));
  assert.match(output("search"), /^(\d+\t0\.[12]\d+\n){10}$/);
});

for (const [name, expected] of Object.entries(PRINTED)) {
  test(`the example ${name} prints what NumPy computes`, () => {
    const lines = output(name).trim().split("\n");
    const found = lines.flatMap((line) => line.split(": ")[1].split(" ").map(Number));
    assert.strictEqual(found.length, expected.flat().length);
    for (const [at, wanted] of expected.flat().entries())
      assert.ok(Math.abs(found[at] - wanted) <= 1e-12 * Math.abs(wanted), `${found[at]} is not ${wanted}`);
  });
}
