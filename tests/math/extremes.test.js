// Moments, running sums and quotients, where the plain way of computing them leaves the range or loses the truth.

import assert from "node:assert";
import { test } from "node:test";
import { Complex32, Complex32Array, Complex64, Complex64Array, init } from "ferroblas";
import { array, cumsum, expr, mean, std, variance, zeros } from "ferroblas/math";
import { withChoices } from "../support/factorisations.js";
import { seeded } from "../support/random.js";

const PRECISIONS = [
  {
    dtype: Float32Array,
    epsilon: 2 ** -23,
    powers: [-120, -66, 0, 17, 64, 126],
    Complex: Complex32,
    Complexes: Complex32Array,
  },
  {
    dtype: Float64Array,
    epsilon: 2 ** -52,
    powers: [-1015, -600, 0, 600, 1022],
    Complex: Complex64,
    Complexes: Complex64Array,
  },
];

const near = (found, wanted, bound, label) =>
  assert.ok(found === wanted || Math.abs(found - wanted) <= bound, `${label}: ${found}, not ${wanted}`);

for (const { dtype, epsilon, powers, Complex, Complexes } of PRECISIONS) {
  const held = (value) => dtype.of(value)[0];

  test(`the moments of ${dtype.name} are those of the same numbers near 1, at any scale and along either axis`, async () => {
    await init();
    const random = seeded("moments");
    for (const length of [2, 33, 70_001]) {
      // Eighths from -1.5 to 2, so that the oracle's sums are exact. The later ones are larger.
      const numbers = Array.from({ length }, (_, at) => ((random.word() % 15) - 6) / (2 * at < length ? 8 : 4));
      const centre = numbers.reduce((a, b) => a + b) / length;
      const spread = Math.sqrt(numbers.reduce((sum, value) => sum + value * value, 0) / length - centre ** 2);
      const rows = powers.map((power) => dtype.from(numbers, (value) => value * 2 ** power));
      const columns = Array.from({ length }, (_, j) => dtype.from(rows, (row) => row[j]));
      for (const [x, axis] of [
        [array(rows), 1],
        [array(columns), 0],
      ]) {
        const [means, deviations, variances] = await Promise.all(
          [mean, std, variance].map((f) => f(x, { axis }).read()),
        );
        for (const [at, power] of powers.entries()) {
          const [label, bound] = [`${length} of 2^${power} along ${axis}`, 16 * epsilon * 2 ** power];
          near(means[at], centre * 2 ** power, bound, `the mean of ${label}`);
          near(deviations[at], spread * 2 ** power, bound, `the std of ${label}`);
          const wanted = held((spread * 2 ** power) ** 2);
          near(
            variances[at],
            wanted,
            32 * epsilon * wanted + held(2 ** -149) * Number(dtype === Float32Array),
            `the variance of ${label}`,
          );
        }
      }
    }
  });

  test(`equal numbers of ${dtype.name} have no spread, and huge ones a mean`, async () => {
    await init();
    const [huge, tiny] = dtype === Float32Array ? [3e38, 1e-20] : [1.7e308, 1e-200];
    for (const value of [0.1, huge, tiny].map(held)) {
      for (const length of [2, 3, 5001]) {
        const x = array(new dtype(length).fill(value));
        assert.deepStrictEqual([await variance(x).item(), await std(x).item()], [0, 0], `${length} of ${value}`);
        near(await mean(x).item(), value, dtype === Float32Array ? 16 * epsilon * value : 0, `${length} of ${value}`);
      }
      near(await std(array(dtype.of(value, -value))).item(), value, 2 * epsilon * value, `±${value}`);
      const z = array([new Complex(value, -value), new Complex(value, value)], { dtype: Complexes });
      assert.deepStrictEqual({ ...(await mean(z).item()) }, { re: value, im: 0 });
      near(await std(z).item(), value, 4 * epsilon * value, `complex ${value}`);
    }
    const lopsided = await std(array(dtype.of(huge, -huge, -huge))).item();
    near(lopsided, (held(huge) / 3) * Math.sqrt(8), 4 * epsilon * huge, "lopsided");
    assert.deepStrictEqual(await mean(array([dtype.of(1, Infinity), dtype.of(Number.NaN, 1)]), { axis: 1 }).toArray(), [
      Infinity,
      Number.NaN,
    ]);
    assert.ok(Number.isNaN(await std(array(dtype.of(1, Infinity))).item()));
  });

  test(`a running sum of ${dtype.name} moves only as the sign of its term says`, async () => {
    const [device, random] = [await init(), seeded("running")];
    const example = Array.from({ length: 13 }, (_, at) => ({ 0: 0.7, 5: 0.9, 10: 0.1 })[at] ?? 0);
    const drawn = (length, rarity, least) =>
      Array.from({ length }, () =>
        random.word() % rarity ? 0 : random.between(least, 1) * random.pick([1, 1, 1e-9, 1e-18]),
      );
    const lines = [example, ...[3, 700].flatMap((rarity) => [drawn(40_003, rarity, 0), drawn(40_003, rarity, -0.6)])];
    for (const line of lines.map((numbers) => dtype.from(numbers))) {
      const tall = array(
        dtype.from({ length: 9 * line.length }, (_, at) => line[Math.floor(at / 9)]),
        { shape: [line.length, 9] },
      );
      const cut = withChoices(device, { "scan.rounds": 1 }, () => cumsum(array(line)));
      for (const result of [cumsum(array(line)), cut, cumsum(tall, { axis: 0 }).column(4)]) {
        const sums = await result.read();
        let [exact, size] = [0, 0];
        for (const [at, term] of line.entries()) {
          [exact, size] = [exact + term, size + Math.abs(term)];
          const step = Math.sign(sums[at] - (sums[at - 1] ?? 0));
          if (step !== 0 && step !== Math.sign(term))
            assert.fail(`term ${at} is ${term}: from ${sums[at - 1]} to ${sums[at]}`);
          if (!(Math.abs(sums[at] - exact) <= 100 * epsilon * size))
            assert.fail(`sum ${at} is ${sums[at]}, not ${exact}`);
        }
      }
    }
  });

  test(`a quotient of ${Complex.name} by zero is infinite, and by infinity zero`, async () => {
    await init();
    const cases = [
      [
        [1, 1],
        [0, 0],
        [Infinity, Infinity],
      ],
      [
        [-2, 0],
        [0, 0],
        [-Infinity, Number.NaN],
      ],
      [
        [0, 0],
        [0, 0],
        [Number.NaN, Number.NaN],
      ],
      [
        [1, 1],
        [Infinity, Infinity],
        [0, 0],
      ],
      [
        [1, 2],
        [-Infinity, Number.NaN],
        [0, 0],
      ],
      [
        [Infinity, 1],
        [1, 1],
        [Infinity, -Infinity],
      ],
      [
        [Infinity, 0],
        [0, Infinity],
        [Number.NaN, Number.NaN],
      ],
      [
        [Number.NaN, 1],
        [Infinity, 0],
        [Number.NaN, Number.NaN],
      ],
      [
        [3, 1],
        [1, 1],
        [2, -1],
      ],
    ];
    const [a, b] = [0, 1].map((side) => array(cases.map((one) => new Complex(...one[side]))));
    const found = (await expr`${a} / ${b}`.toArray()).map(({ re, im }) => [re + 0, im + 0]);
    assert.deepStrictEqual(
      found,
      cases.map((one) => one[2]),
    );
  });
}

test("an index past 2²⁴ is exact in an expression of f32", async () => {
  await init();
  const x = zeros(2 ** 24 + 4);
  const [along, down] = [expr`${x} + col - 16777216`, expr`${x.asMatrix(x.length, 1)} + row - 16777216`.asVector()];
  for (const found of [along, down])
    assert.deepStrictEqual(await found.subarray(-5).read(), Float32Array.of(-1, 0, 1, 2, 3));
});

test("an f64 variance is right to its last bits, however near the numbers are to their mean or far from it", async () => {
  const [, random] = [await init(), seeded("variance")];
  const draws = [
    () => 2 ** 52 + (random.word() % 1000),
    () => Math.round(random.between(-1, 1) * 2 ** 53),
    () => Math.round(random.between(-1, 1) * 2 ** random.between(0, 90)),
    (row) => (row === 7 ? -(2 ** 80) : random.word()),
  ];
  const rows = Array.from({ length: 1001 }, (_, row) => draws.map((draw) => draw(row)));
  for (const [at, found] of (await variance(array(rows), { axis: 0 }).read()).entries()) {
    const [column, count] = [rows.map((row) => BigInt(row[at])), BigInt(rows.length)];
    const total = column.reduce((a, b) => a + b);
    const wanted = Number(column.reduce((sum, x) => sum + (count * x - total) ** 2n, 0n)) / rows.length ** 3;
    // As in NumPy, the distances are from the mean as an f64, whose rounding error adds its square.
    const ofMean = (2 ** -53 * (Number(total) / rows.length)) ** 2;
    near(found, wanted, 2 ** -50 * wanted + ofMean, `column ${at}`);
  }
});
