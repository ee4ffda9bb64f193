// The derivative of each operation of an expression, and what happens where one has none.

import assert from "node:assert";
import { readFileSync } from "node:fs";
import { before, test } from "node:test";
import { Complex64, HalfArray, init } from "ferroblas";
import { grad, hessian, valueAndGrad } from "ferroblas/grad";
import { array, astype, expr, full, norm, std, sum } from "ferroblas/math";
import { dispatchesOf } from "../support/devices.js";
import { gpuTest } from "../support/engine.js";
import { f32, SINGLE } from "../support/expect.js";
import { WITH_SLOW } from "../support/slow.js";
import { checkGradient, complex, near, real } from "./differences.js";

before(() => init());

/** The function of an expression's text, in which a and b are its arguments. */
const written = (text) => (a, b) => expr(["const a = ", "; const b = ", `; ${text}`], a, b ?? 0);

/** Each has the range of a. A few share a shader, since compiling takes most of the time. */
const SMOOTH = [
  ["+a * b - a / b + -(a ** 2) + a ** 3 + nextafter(a, 9) + ldexp(b, 3)", [-2, 2]],
  ["a % b + abs(a) * copysign(b, a) + min(a, b) * max(a, 1 - b) + (a > 0 && b) + (a < 0 || b)", [-3, 3]],
  ["a ** b + a ** -1.5", [0.5, 2]],
  ["sqrt(a) + cbrt(a) * hypot(a, b)", [0.5, 2]],
  ["exp(a) * expm1(b) + sigmoid(a) * tanh(b)", [-2, 2]],
  ["log(a) * log1p(b) + log2(a) * log10(b)", [0.5, 2]],
  ["sin(a) * cos(b) + tan(a)", [-1, 1]],
  ["asin(a) * acos(b / 3) + atan(a)", [-0.9, 0.9]],
  ["atan2(a, b) + erf(a) * erfc(b)", [-2, 2]],
  ["sinh(a) * cosh(b) + atanh(a)", [-0.9, 0.9]],
  ["asinh(a) * acosh(1 + b)", [-2, 2]],
  ["lgamma(a) + b", [0.01, 30]],
  ["lgamma(a) + b", [-2.9, -2.1]],
];
const COMPLEX =
  "a * b + a / b - conj(a) * re(b) + im(a) * I + abs(a) + (re(a) > 0 ? exp(a) : log(b)) + sqrt(a) + a ** b";
const FLAT = "< <= > >= == != ! & | ^ ~ << >> >>> isNaN isFinite sign trunc floor ceil round".split(" ");

test("every operation is tested here, or is flat", () => {
  const { steps } = JSON.parse(readFileSync("target/signatures.json", "utf8"));
  const texts = [...SMOOTH.map(([text]) => text), COMPLEX].join(" ");
  const words = new Set([...texts.match(/\w+|[^\w\s(),]+/g), ...FLAT, "?:"]);
  assert.deepStrictEqual(
    steps.filter(([name, arity]) => arity > 0 && !words.has(name.replace(/_$/, ""))),
    [],
  );
});

for (const [at, [text, range]] of SMOOTH.entries()) {
  test(`${text}, from ${range.join(" to ")}`, () =>
    checkGradient(written(text), [real(7, range), real(7, [0.5, 2])], {
      second: WITH_SLOW || at < 2,
      single: WITH_SLOW || at % 2 === 0,
      label: text,
    }));
}

test("complex numbers, beside real ones too, with PyTorch's convention", async () => {
  await checkGradient(written(COMPLEX), [complex(5), complex(5)], {
    second: WITH_SLOW,
    single: WITH_SLOW,
    label: COMPLEX,
  });
  await checkGradient(
    (z, x) => expr`${z} * ${x} * ${new Complex64(1, 2)} + abs(${z}) ** 2`,
    [complex([2, 3]), real(3)],
    { second: true },
  );
  await near(grad((z) => expr`abs(${z}) ** 2`)(array([new Complex64(3, -4)])), [6, -8]);
});

test("operands that broadcast, repeat, and are named", () =>
  checkGradient(
    (a, b, c) => expr`const t = ${a} * ${b}; t * t + ${c} * (row - col) * ${a} + ${b.broadcastTo([4, 3])}`,
    [real([2, 4, 1]), real(3), real(1)],
    { second: true, single: true },
  ));

gpuTest("each operand's gradient is one pass, with its sum fused in", async () => {
  const device = await init();
  const [x, y] = [array(f32(1, 2, 3)), full([50, 3], 0.5, SINGLE)];
  const fn = (x) => expr.sum`exp(${x} * ${y}) / (1 + ${x} * ${x})`;
  await grad(fn)(x).read();
  // The value, the seed, and the gradient.
  assert.strictEqual((await dispatchesOf(device, () => grad(fn)(x).read())).length, 3);
});

test("a branch that is not taken has no say, even if it is NaN", async () => {
  const x = array([-1, 0, 4]);
  const forms = [
    (x) => expr.sum`${x} > 0 ? sqrt(${x}) : 0`,
    (x) => expr.sum`const root = sqrt(${x}); ${x} > 0 && root * root / root`,
    (x) => sum(expr`${x} > 0 ? ${expr`sqrt(${x})`} : 0`),
    (x) => sum(expr`sqrt(${x})`.slice`2:`),
    (x) => expr.sum`(${x} > 0) * sqrt(abs(${x}))`,
  ];
  for (const fn of forms) await near(grad(fn)(x), [0, 0, 0.25], 1e-15, String(fn));
  await near(hessian(forms[0])(x), [0, 0, 0, 0, 0, 0, 0, 0, -1 / 32]);
  await near(grad((x) => sum(expr`${x} / ${array([NaN, 2, 0])}`, { skipNaN: true }))(array([1, 1, 0])), [0, 0.5, 0]);
});

test("a gradient of 0 still has a derivative", async () => {
  const misfit = (x) => expr.sum`(${expr`${x} * ${x} * ${x}`} - 8) ** 2`;
  await near(hessian(misfit)(array([2])), [288]);
  await near(hessian((x) => expr.sum`abs(${x}) ** 2`)(array([0])), [2]);
});

test("kinks and ties give the middle slope, and what is infinite or undefined says so", async () => {
  const zeros = array([0, 0]);
  for (const fn of [
    norm,
    std,
    (x) => norm(x, { ord: 3 }),
    (x) => expr`sqrt(${expr.sum`${x} ** 2`})`,
    (x) => expr.sum`abs(${x})`,
  ])
    await near(grad(fn)(zeros), [0, 0], 0, String(fn));
  await near(grad((x) => expr`hypot(${x.at(0)}, ${x.at(1)})`)(zeros), [0, 0]);
  await near(grad((x) => expr`max(${x.at(0)}, ${x.at(1)})`)(zeros), [0.5, 0.5]);
  await near(grad((x) => expr.sum`${x} ** ${array([0, 2])}`)(zeros), [0, 0]);
  await near(grad((x) => expr.sum`0 ** (${x} + 2)`)(zeros), [0, 0]);
  await near(grad((x) => expr.sum`sqrt(${x})`)(zeros), [Infinity, Infinity]);
  await near(grad((x) => expr.sum`sqrt(${x}) ** 2`)(zeros), [NaN, NaN]);
  // The formula 1 / x would give a number.
  await near(grad((x) => expr.sum`log(${x})`)(array([-1, 1])), [NaN, NaN]);
  await near(grad((x) => expr.sum`floor(${x}) + (${x} > 0)`)(zeros), [0, 0]);
});

test("small slopes keep their digits", async () => {
  await near(grad((x) => expr`tanh(${x})`)(array([30])), [4 * Math.exp(-60)], 1e-14);
  await near(grad((x) => expr`sigmoid(${x})`)(array([50])), [Math.exp(-50)], 1e-14);
  // ψ(1) is minus Euler's constant, and ψ(½) that less log 4.
  const euler = 0.5772156649015329;
  await near(grad((x) => expr.sum`lgamma(${x})`)(array([1, 0.5])), [-euler, -euler - Math.log(4)], 2e-15);
});

test("each gradient has its array's precision, and tests are made as they were", async () => {
  const [single, double, half] = [array(f32(1, 2)), array([3, 4]), astype(array([5, 6]), HalfArray)];
  const { value, grad: found } = valueAndGrad(([a, b, c]) => expr.sum`${a} * ${b} * ${c}`)([single, double, half]);
  assert.deepStrictEqual(
    found.map(({ dtype }) => dtype),
    [Float32Array, Float64Array, Float32Array],
  );
  await near([value, ...found], [63, 15, 24, 5, 12, 3, 8]);
  // In f32 the sum would round to 1.
  const narrowed = (x) => sum(astype(expr`${x} + ${array([1e-10])} > 1 ? 2 * ${x} : ${x}`, Float32Array));
  await near(grad(narrowed)(array(f32(1))), [2]);
  await near(grad((x) => expr.sum`${astype(x, Int32Array)} * ${x}`)(array([2.2])), [2]);
});
