// `lstsq` gives what a person who chose their own units expects. tests/values/least_squares.py writes the answers.

import assert from "node:assert";
import { test } from "node:test";
import { init } from "ferroblas";
import { array, linalg, matmul } from "ferroblas/math";
import { SMALL_BLOCKS, withChoices } from "../support/factorisations.js";
import { seeded } from "../support/random.js";
import VALUES from "../values/least_squares.json" with { type: "json" };

const range = (n, value) => Array.from({ length: n }, (_, i) => value(i));
const fit = (A, b, dtype, options) => linalg.lstsq(array(A, { dtype }), array(b, { dtype }), options).toArray();
const rankOf = (A, dtype, options) => linalg.matrixRank(array(A, { dtype }), options).item();
const digitsOf = (found, wanted) =>
  -Math.log10(Math.max(1e-15, ...wanted.map((value, at) => Math.abs(found[at] / value - 1))));

async function hasDigits(least, fitting, wanted) {
  const found = await fitting;
  assert.ok(digitsOf(found, wanted) >= least, `${found}, not ${wanted}`);
}

test("each of NIST's eleven sets is within a digit of a column-scaled QR", async (t) => {
  await init();
  assert.strictEqual(VALUES.nist.length, 11);
  const short = [];
  for (const { name, A, y, certified, digitsOfQr } of VALUES.nist) {
    const digits = digitsOf(await fit(A, y, Float64Array), certified);
    t.diagnostic(`${name}: ${digits.toFixed(1)} digits, and QR has ${digitsOfQr.toFixed(1)}`);
    if (!(digits >= Math.max(digitsOfQr - 1, name === "Filip" ? 6 : 0))) short.push(name);
  }
  assert.deepStrictEqual(short, []);
});

test("years and Unix times have no say in the rank, unless rcond is given", async () => {
  await init();
  const years = [
    [1, 2000],
    [1, 2001],
  ];
  await hasDigits(2.5, fit(years, [10, 13], Float32Array), [-5990, 3]);
  await hasDigits(2.5, linalg.pinv(array(years)).asVector().toArray(), [2001, -2000, -1, 1]);
  assert.deepStrictEqual(
    [await rankOf(years, Float32Array), await rankOf(years, Float32Array, { rcond: 1e-6 })],
    [2, 1],
  );
  const repeated = range(1000, (at) => years[at % 2]);
  await hasDigits(
    2,
    fit(
      repeated,
      range(1000, (at) => 10 + 3 * (at % 2)),
      Float32Array,
    ),
    [-5990, 3],
  );

  const times = range(50, (at) => 1.7e12 + 60_000 * at);
  const line = times.map((time) => 5 + (time - 1.7e12) / 2 ** 20);
  const wanted = [5 - 1.7e12 / 2 ** 20, 2 ** -20];
  await hasDigits(
    8,
    fit(
      times.map((time) => [1, time]),
      line,
      Float64Array,
    ),
    wanted,
  );
  // With a column too many, the shortest solution shares the slope out as the columns' sizes.
  await hasDigits(
    8,
    fit(
      times.map((time) => [1, time, 3 * time]),
      line,
      Float64Array,
    ),
    [wanted[0], wanted[1] / 10, (3 * wanted[1]) / 10],
  );
  await hasDigits(
    8,
    fit(
      times.map((time) => [1, 2, time]),
      line,
      Float64Array,
    ),
    [wanted[0] / 5, (2 * wanted[0]) / 5, wanted[1]],
  );
  const [base, nothing, slope] = await fit(
    times.map((time) => [1, 0, time]),
    line,
    Float64Array,
  );
  assert.ok(digitsOf([base, slope], wanted) >= 8 && Math.abs(nothing) < 1e-12, `${[base, nothing, slope]}`);
});

for (const [dtype, reach, tolerance, mostPower] of [
  [Float32Array, 100, 1e-4, 6],
  [Float64Array, 900, 1e-9, 16],
]) {
  test(`in ${dtype.name}, a column's unit changes only its own unknown`, async () => {
    const [, random] = [await init(), seeded("units")];
    const [A, b] = [range(9, () => range(4, () => random.between(-1, 1))), range(9, () => random.between(-1, 1))];
    const units = [2 ** reach, 1, 2 ** -reach, 2 ** 20];
    const found = await fit(
      A.map((row) => row.map((value, j) => value * units[j])),
      b,
      dtype,
    );
    assert.deepStrictEqual(
      found.map((value, j) => value * units[j]),
      await fit(A, b, dtype),
    );
  });

  test(`in ${dtype.name}, a matrix of low rank gets NumPy's shortest solution`, async () => {
    const device = await init();
    for (const { A, b, x, rank } of VALUES.lowRank.filter((one) => one.mostPower <= mostPower)) {
      const [matrix, vector] = [A, b].map((values) => array(values, { dtype }));
      const results = withChoices(device, A.length > 10 ? SMALL_BLOCKS : {}, () => [
        linalg.lstsq(matrix, vector),
        matmul(linalg.pinv(matrix), vector),
        linalg.matrixRank(matrix),
      ]);
      assert.strictEqual(await results.pop().item(), rank);
      for (const result of results) {
        const error = Math.hypot(...(await result.toArray()).map((value, at) => value - x[at])) / Math.hypot(...x);
        assert.ok(error < tolerance, `${matrix.description} of rank ${rank} is off by ${error}`);
      }
    }
  });

  test(`in ${dtype.name}, columns that add up to another are seen to, in a long table too`, async () => {
    await init();
    for (const rows of [6, 300, 100_000]) {
      const table = range(rows, (at) => [0.1, ...range(3, (group) => (at % 3 === group ? 0.1 : 0)), (at * 7) % 5]);
      assert.strictEqual(await rankOf(table, dtype), 4, `${rows} rows`);
    }
  });
}
