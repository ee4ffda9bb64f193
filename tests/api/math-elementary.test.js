import assert from "node:assert";
import { test } from "node:test";
import { init } from "ferroblas";
import { arityOf, BOUNDS, errorInUlp, valuesOf, worstOf } from "../support/elementary.js";
import { same } from "../support/expect.js";
import TABLES from "../values/elementary.json" with { type: "json" };

const SPECIAL = [0, -0, Infinity, -Infinity, NaN, 1, -1, 0.5, -0.5, 2, -2, 3, -3, 2 ** 100, -(2 ** 100), 2 ** -100];
const LIMITS = {
  erf: (x) => (Math.abs(x) > 9 ? Math.sign(x) : x === 0 || Number.isNaN(x) ? x : undefined),
  erfc: (x) => (Math.abs(x) > 30 ? 1 - Math.sign(x) : Math.abs(x) < 1e-20 ? 1 : Number.isNaN(x) ? x : undefined),
  // Γ(−½) = −2√π
  lgamma: (x) =>
    ({ 1: 0, 2: 0, 3: Math.LN2, "-0.5": Math.log(2 * Math.sqrt(Math.PI)), NaN, Infinity })[x] ??
    (x <= 0 ? Infinity : undefined),
  sigmoid: (x) => 1 / (1 + Math.exp(-x)),
};

for (const dtype of [Float32Array, Float64Array]) {
  for (const [name, bound] of Object.entries(BOUNDS[dtype.name])) {
    test(`${name} of a ${dtype.name} is within ${bound} ULP of mpmath's, and has JavaScript's special values`, async () => {
      await init();
      const { error, count, place } = await worstOf(name, dtype, TABLES[dtype.name][name]);
      assert.ok(count > 150 && error <= bound, `${place}: ${error} ULP`);

      const points = SPECIAL.flatMap((x) => (arityOf(name) === 1 ? [[x]] : SPECIAL.map((y) => [x, y])));
      const columns = points[0].map((_, at) => points.map((point) => point[at]));
      const found = await valuesOf(name, dtype, columns);
      for (const [at, point] of points.entries()) {
        const wide = (Math[name] ?? LIMITS[name])(...point);
        if (wide === undefined) continue;
        const [expected] = dtype.of(wide);
        // The host's own functions may be an ULP out.
        const isRight =
          expected === 0 ? Object.is(found[at], expected) : errorInUlp(found[at], expected, 0, dtype) <= bound + 1;
        assert.ok(isRight, `${name}(${point}) is ${found[at]}, not ${expected}`);
      }
    });
  }

  test(`results that a ${dtype.name} can hold are exact`, async () => {
    await init();
    const wholes = Array.from({ length: 99 }, (_, at) => at + 2);
    const powers = wholes.flatMap((base) => [1, 2, 3].flatMap((power) => [base, -base].map((x) => [x, power])));
    same(
      await valuesOf("pow", dtype, [powers.map(([x]) => x), powers.map(([, power]) => power)]),
      powers.map(([x, power]) => Number(BigInt(x) ** BigInt(power))),
    );
    same(await valuesOf("log2", dtype, [wholes.map((n) => Number(1n << BigInt(n)))]), wholes);
    same(
      await valuesOf("cbrt", dtype, [wholes.map((n) => -n * n * n)]),
      wholes.map((n) => -n),
    );
    const tens = wholes.slice(0, dtype === Float32Array ? 9 : 21);
    same(await valuesOf("log10", dtype, [tens.map((n) => Number(`1e${n}`))]), tens);
    same(await valuesOf("sqrt", dtype, [wholes.map((n) => n * n)]), wholes);
    same(
      await valuesOf("hypot", dtype, [wholes.map((n) => 3 * n), wholes.map((n) => -4 * n)]),
      wholes.map((n) => 5 * n),
    );
  });
}
