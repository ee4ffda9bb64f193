// Double precision is IEEE binary64, so JavaScript's own arithmetic is an exact oracle.

import assert from "node:assert";
import { test } from "node:test";
import { daxpy, dcopy, ddot, dtrsv, GpuVector, init } from "ferroblas";
import { array, expr } from "ferroblas/math";
import { f64, same } from "../support/expect.js";
import { seeded } from "../support/random.js";

const SPECIAL = [
  0,
  1,
  0.1,
  1 + 2 ** -52,
  2 - 2 ** -52,
  2 ** -1022,
  2 ** -1023,
  5e-324,
  1.5e-323,
  1e-160,
  1e160,
  Number.MAX_VALUE,
  Infinity,
  NaN,
].flatMap((value) => [value, -value]);

/** Any bits at all, ordinary numbers and special ones, in equal parts. */
function wild(n, random) {
  const values = new Float64Array(Uint32Array.from({ length: 2 * n }, random.word).buffer);
  return values.map((value) => random.pick([value, random.between(-2, 2), random.pick(SPECIAL)]));
}

test("daxpy equals a*x + y bit for bit", async () => {
  const [device, random] = [await init(), seeded("daxpy")];
  for (const a of [1, -1, 0.1, Math.PI, 1e300, -1e-300, 5e-324, 2 ** -537]) {
    const x = wild(30_001, random);
    // Every fourth sum cancels all but the last bits.
    const y = wild(x.length, random).map((value, i) => (i % 4 ? value : -a * x[i] * (1 + (i % 3) * 2 ** -51)));
    const result = await daxpy(device, x.length, a, x, 1, y, 1);
    same(
      result.y,
      y.map((value, i) => a * x[i] + value),
      `a = ${a}`,
    );
  }
});

/** Few bits that lie far apart make ties common. */
const withFewBits = (random) =>
  random.pick([1, -1]) *
  random.pick([1, 1.5, 2 - 2 ** -26]) *
  (1 + random.pick([0, 1, 3]) * 2 ** -random.pick([26, 27, 51, 52]));

test("daxpy rounds ties as JavaScript does, at every distance between its two terms and at the ends of the range", async () => {
  const [device, random] = [await init(), seeded("ties")];
  const sparse = () => withFewBits(random);
  for (const a of [1.5, -(1 + 2 ** -26), 1 + 2 ** -27, 2 - 2 ** -52]) {
    const x = Float64Array.from(
      { length: 30_001 },
      () => sparse() * 2 ** random.pick([0, 0, -1023, -1022, -1021, 1021, 1022, 1023]),
    );
    const y = x.map((value) => value * sparse() * 2 ** ((random.word() % 131) - 65));
    same(
      (await daxpy(device, x.length, a, x, 1, y, 1)).y,
      y.map((value, i) => a * x[i] + value),
      `a = ${a}`,
    );
  }
});

test("an expression's sums, products and quotients equal JavaScript's, with ties, cancellation and powers of two", async () => {
  await init();
  const random = seeded("shortcuts");
  const [x, y] = [wild(200_000, random), wild(200_000, random)];
  const near = (reach) => 2 ** Math.round(random.between(-reach, reach));
  for (let i = 20_000; i < x.length; i++) {
    const draw = () => random.pick([withFewBits(random), random.between(-2, 2)]);
    x[i] = draw() * 2 ** random.pick([0, 0, -1022, -1000, -991, -990, 1021, 1022, 1023]);
    y[i] = random.pick([x[i] * draw() * near(40), x[i] * (draw() * near(30) * 2 ** -30 - 1), -near(3), near(1074)]);
  }
  const [a, b] = [array(x), array(y)];
  for (const [found, operation] of [
    [expr`${a} + ${b}`, (p, q) => p + q],
    [expr`${a} * ${b}`, (p, q) => p * q],
    [expr`${a} / ${b}`, (p, q) => p / q],
    [expr`${a} / 4`, (p) => p / 4],
  ]) {
    same(
      await found.read(),
      x.map((value, i) => operation(value, y[i])),
      String(operation),
    );
  }
});

test("division and the square root are correctly rounded, also where they are exact or nearly so", async () => {
  await init();
  const random = seeded("divide");
  const [x, y] = [wild(60_000, random), wild(60_000, random)];
  for (let i = 0; i < x.length; i += 2) {
    y[i] = i % 4 ? random.between(1, 2) : Math.fround(random.between(1, 2));
    x[i] = y[i] * random.pick([y[i], Math.fround(random.between(1, 2))]) * (1 + random.pick([-1, 0, 1]) * 2 ** -52);
  }
  same(
    await expr`${array(x)} / ${array(y)}`.read(),
    x.map((value, i) => value / y[i]),
  );
  same(await expr`sqrt(${array(x)})`.read(), x.map(Math.sqrt));
});

test("dtrsv gives exact quotients exactly, and others within a unit of the last place", async () => {
  const [device, random, n] = [await init(), seeded("dtrsv"), 60];
  for (let round = 0; round < 20; round++) {
    const isExact = round % 2 === 0;
    const draw = () =>
      (isExact ? Math.fround : Number)(random.pick([1, -1, random.between(-2, 2)])) * 2 ** random.pick([-400, 0, 400]);
    const [diagonal, x] = [0, 1].map(() => Float64Array.from({ length: n }, draw));
    const A = Float64Array.from({ length: n * n }, (_, at) => (at % (n + 1) ? 0 : diagonal[at % n]));
    const b = x.map((value, i) => value * diagonal[i]);
    const found = (await dtrsv(device, "lower", "no-transpose", "non-unit", n, A, n, b, 1)).x;
    if (isExact) same(found, x);
    assert.ok(found.every((value, i) => Math.abs(value / (b[i] / diagonal[i]) - 1) <= 2 ** -52));
  }
});

test("dcopy, uploads and reads keep every bit, NaN payloads too", async () => {
  const device = await init();
  const bits = Uint32Array.from({ length: 4002 }, seeded("dcopy").word);
  bits.set([1, 0x7ff00000, 0xdeadbeef, 0xfff80001, 1, 0, 0, 0x80000000]);
  const x = new Float64Array(bits.buffer);
  const { y } = await dcopy(device, x.length, x, 1, new Float64Array(x.length), 1);
  same(new Uint32Array(y.buffer), bits);
  const copy = GpuVector.zeros(device, x.length, Float64Array);
  await dcopy(device, x.length, GpuVector.from(device, x), -1, copy, -1);
  same(new Uint32Array((await copy.read()).buffer), bits);
});

test("ddot keeps all 53 bits, the whole range and the special values", async () => {
  const device = await init();
  const dot = async (x, y) => (await ddot(device, x.length, f64(...x), 1, f64(...y), 1)).dot;
  assert.strictEqual(await dot([1, 2 ** -30], [1, 1]), 1 + 2 ** -30);
  assert.strictEqual(await dot([2 ** 53, -1, -(2 ** 52)], [1, 1, 1]), 2 ** 52 - 1);
  assert.strictEqual(await dot([94906265, 0, 3], [94906265, 5, -1]), 94906265 ** 2 - 3);
  assert.strictEqual(await dot([2 ** 600, 2 ** 601], [2 ** 400, 2 ** 400]), 3 * 2 ** 1000);
  assert.strictEqual(await dot([5e-324, 1.5e-323], [2 ** 1000, 2 ** 1000]), 2 ** -72);
  assert.strictEqual(await dot([2 ** -537], [2 ** -537]), 5e-324);
  assert.strictEqual(await dot([1e200], [-1e200]), -Infinity);
  const ones = new Array(5000).fill(1);
  const planted = (...values) => Object.assign([...ones], { 7: values[0], 4103: values[1] ?? 1 });
  assert.strictEqual(await dot(planted(Infinity), ones), Infinity);
  assert.strictEqual(await dot(planted(-Infinity, 1e300), ones), -Infinity);
  assert.strictEqual(await dot(planted(Infinity, -Infinity), ones), NaN);
  assert.strictEqual(await dot(planted(Infinity), planted(0)), NaN);
  assert.strictEqual(await dot(planted(NaN), ones), NaN);
});

test("ddot stays within its bound when magnitudes differ wildly", async () => {
  const [device, random] = [await init(), seeded("ddot")];
  for (const spread of [1, 30, 70, 500]) {
    const draw = () =>
      Float64Array.from(
        { length: 3000 },
        () => random.between(-1, 1) * 2 ** Math.round(random.between(-spread, spread)),
      );
    const [x, y] = [draw(), draw()];
    // Compensated, so that the oracle's own error is that of the products alone.
    let [sum, lost, size] = [0, 0, 0];
    for (const term of x.map((value, i) => value * y[i])) {
      const next = sum + term;
      lost += Math.abs(sum) > Math.abs(term) ? sum - next + term : term - next + sum;
      [sum, size] = [next, size + Math.abs(term)];
    }
    const { dot } = await ddot(device, x.length, x, 1, y, 1);
    assert.ok(Math.abs(dot - (sum + lost)) <= 6 * 2 ** -52 * size, `${dot} is not ${sum + lost}`);
  }
});
