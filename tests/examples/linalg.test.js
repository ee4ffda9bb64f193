// Each line that these examples print is compared with what NumPy, SciPy or scikit-learn gives.

import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import "../support/optimised.js";

const ANSWERS = JSON.parse(readFileSync(new URL("../values/linalg_examples.json", import.meta.url)));

function agrees(name, tolerances, change = (number) => number) {
  const lines = execFileSync("node", [`examples/${name}/main.js`], { encoding: "utf8" }).match(/(?<=: ).*/g);
  assert.strictEqual(lines.length, ANSWERS[name].length);
  for (const [at, wanted] of ANSWERS[name].entries()) {
    const found = lines[at].split(" ").map(Number);
    const bound = (tolerances[at] ?? tolerances[0]) * Math.max(...wanted.map(Math.abs));
    assert.ok(
      wanted.every((value, k) => Math.abs(change(found[k]) - change(value)) <= bound),
      `${found} is not ${wanted}`,
    );
  }
}

// A component's sign is arbitrary.
test("PCA of the digits agrees with scikit-learn", () => agrees("pca", [2e-5, 1e-4], Math.abs));

// `minimize` promises six digits of the parameters, and at a minimum the value has twice as many.
test("the Gaussian process agrees with scikit-learn", () => agrees("gaussian-process", [1e-10, 1e-6, 1e-6, 1e-6]));

test("the curve fit and its error bars agree with SciPy", () => agrees("error-bars", [1e-6]));

// The matrix has a condition number of 4·10⁶, which the coefficients feel and the residual does not.
test("the least-squares fit agrees with NumPy", () => agrees("fit", [1e-8, 1e-12]));
