import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { folder } from "../support/numpy.js";
import { withScipy } from "./scipy.js";

const output = (name, ...args) => execFileSync("node", [`examples/${name}/main.js`, ...args], { encoding: "utf8" });
const numbersIn = (text, pattern) => [...text.matchAll(pattern)].map(([, number]) => Number(number));

test("the plate's temperature is that of a direct solve", () => {
  const wanted = withScipy("answer = spl.spsolve(grid(31).tocsc(), np.full(961, 32. ** -2))[480]");
  const found = numbersIn(output("poisson", 31), /(\S+) in the middle/g);
  assert.ok(found.length === 2 && found.every((middle) => Math.abs(middle / wanted - 1) < 1e-8), `${found}`);
});

test("the drum's tones are near the zeros of Bessel's functions", () => {
  const zeros = withScipy(
    "import scipy.special\nanswer = [scipy.special.jn_zeros(m, n)[-1] for m, n in [(0, 1), (1, 1), (1, 1), (2, 1), (2, 1), (0, 2)]]",
  );
  const found = numbersIn(output("drum", 24), /(\d\.\d+)/g);
  assert.ok(
    found.length === 6 && found.every((tone, at) => Math.abs((tone * zeros[0]) / zeros[at] - 1) < 0.02),
    `${found}`,
  );
});

test("the pages' ranks are those of a direct solve, with pages that have no links", () => {
  const wanted = withScipy(`
links = (scattered(300, 300, 700).tocsr() != 0).astype(float)
scipy.io.mmwrite("links.mtx", links, field="pattern")
ranks = spl.spsolve((sp.eye(300) - .85 * links.T @ sp.diags(1 / np.maximum(links.sum(1).A1, 1))).tocsc(), np.ones(300))
answer = np.sort(ranks / ranks.sum())[::-1][:5]`);
  const found = numbersIn(output("pagerank", `${folder}/links.mtx`), /page \d+: (\S+)/g);
  assert.ok(found.length === 5 && found.every((rank, at) => Math.abs(rank / wanted.data[at] - 1) < 1e-5), `${found}`);
});
