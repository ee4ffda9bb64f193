// Checks a function's gradient against central differences in f64. A random weight for each result and a random direction
// for each argument make one comparison of them all.

import assert from "node:assert";
import { Complex32Array, Complex64, Complex64Array } from "ferroblas";
import { grad } from "ferroblas/grad";
import { array, astype, concat, expr, matmul, scope } from "ferroblas/math";
import { seeded } from "../support/random.js";

const STEP = 2 ** -17;
/** Of the sizes of the terms. Differences with that step are right to about 1e-9. */
const TOLERANCE = 2e-7;
const SINGLE_TOLERANCE = 2e-4;

const sizeOf = (shape) => shape.reduce((count, size) => count * size, 1);
const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);
const sizeOfDot = (a, b) => Math.sqrt(dot(a, a) * dot(b, b));
const isComplexArray = ({ dtype }) => dtype === Complex64Array || dtype === Complex32Array;

/** An argument, whose numbers are drawn when it is used. */
export const real = (shape, range = [-1, 1]) => ({ shape: [shape].flat(), range });
export const complex = (shape, range) => ({ ...real(shape, range), isComplex: true });
/** One whose numbers are given, as nested lists. */
export function fixed(lists) {
  const shapeOf = (list) => (Array.isArray(list) ? [list.length, ...shapeOf(list[0])] : []);
  return { shape: shapeOf(lists), numbers: lists.flat(8) };
}

function upload({ shape, isComplex }, numbers) {
  if (!isComplex) return array(Float64Array.from(numbers), { shape });
  const pairs = Array.from(
    { length: numbers.length / 2 },
    (_, at) => new Complex64(numbers[2 * at], numbers[2 * at + 1]),
  );
  return array(pairs, { shape, dtype: Complex64Array });
}

/** The numbers of some arrays, end to end, with a complex one as two. */
export async function numbersOf(arrays) {
  const lists = await Promise.all([arrays].flat().map((x) => x.toArray()));
  return lists.flat(9).flatMap((one) => (typeof one === "number" ? one : [one.re, one.im]));
}

/** Each is within `tolerance` times the largest that is expected. */
export async function near(found, expected, tolerance = 1e-12, label = "") {
  const [numbers, wanted] = [await numbersOf(found), [expected].flat(9)];
  const bound = tolerance * wanted.filter(Number.isFinite).reduce((most, one) => Math.max(most, Math.abs(one)), 0);
  assert.strictEqual(numbers.length, wanted.length, `${label}: the count`);
  const wrong = wanted.findIndex((one, at) => !(Object.is(numbers[at], one) || Math.abs(numbers[at] - one) <= bound));
  assert.ok(wrong < 0, `${label} [${wrong}] is ${numbers[wrong]}, not ${wanted[wrong]}`);
}

/** Σ weight · result, as one real number. */
function weighed(results, weights) {
  const parts = results.flatMap((x) => (isComplexArray(x) ? [expr`re(${x})`, expr`im(${x})`] : [x]));
  const all = concat(parts.map((x) => x.reshape(x.size)));
  return matmul(all, array(weights.slice(0, all.size), { dtype: all.dtype }));
}

const resultsOf = (returned) =>
  Object.getPrototypeOf(returned) === Object.prototype ? Object.values(returned) : [returned].flat();

/**
 * `second` also checks the gradient of the gradient, and `single` that f32 gives the same as f64.
 * The function may return an array, or a list or an object of them.
 */
export async function checkGradient(fn, inputs, { second = false, single = false, label = String(fn) } = {}) {
  const random = seeded(label);
  const draw = (input, [low, high]) =>
    Array.from({ length: sizeOf(input.shape) * (input.isComplex ? 2 : 1) }, () => random.between(low, high));
  const [point, way] = [
    inputs.map((one) => one.numbers ?? draw(one, one.range)),
    inputs.map((one) => draw(one, [-1, 1])),
  ];
  const [weights, others] = [0, 1].map(() => draw(real(40_000), [-1, 1]));
  const at = (step) =>
    inputs.map((one, i) =>
      upload(
        one,
        point[i].map((value, j) => value + step * way[i][j]),
      ),
    );

  async function check(loss, what) {
    const [found, above, below] = scope(() => [grad(loss)(at(0)), loss(at(STEP)), loss(at(-STEP))]);
    const forms = (arrays) => arrays.map((x) => [x.shape, x.isComplex ?? isComplexArray(x)]);
    assert.deepStrictEqual(forms(found), forms(inputs), label);
    const [numbers, [high, low]] = [await numbersOf(found), await numbersOf([above, below])];
    const [slope, expected] = [dot(numbers, way.flat()), (high - low) / (2 * STEP)];
    const bound = TOLERANCE * sizeOfDot(numbers, way.flat()) + (2 ** -46 * Math.abs(high)) / STEP;
    assert.ok(Math.abs(slope - expected) <= bound, `${label}: ${what} gives ${slope}, and differences ${expected}`);
    return { numbers, isFlat: !(Math.abs(expected) > 100 * bound) };
  }

  const loss = (args) => weighed(resultsOf(fn(...args)), weights);
  const { numbers, isFlat } = await check(loss, "the gradient");
  assert.ok(!isFlat, `${label}: the function is too flat to test anything`);
  if (second) await check((args) => weighed(grad(loss)(args), others), "the second derivative");
  if (!single) return;
  const narrow = at(0).map((x) => astype(x, isComplexArray(x) ? Complex32Array : Float32Array));
  const found = grad(loss)(narrow);
  assert.deepStrictEqual(
    found.map(({ dtype }) => dtype),
    narrow.map(({ dtype }) => dtype),
  );
  await near(found, numbers, SINGLE_TOLERANCE, `${label} in f32`);
}
