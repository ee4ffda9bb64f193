// Every function against NumPy's values. The operands take turns in each placement, and the result is both
// allocated and written into an awkward `out`.

import assert from "node:assert";
import { test } from "node:test";
import * as math from "ferroblas/math";
import { DEVICES } from "../support/devices.js";
import { same } from "../support/expect.js";
import { classOf, PLACEMENTS, place } from "../support/placed.js";
import VALUES from "../values/numpy_cases.json" with { type: "json" };

/** These round more than once, in another order than NumPy's. The inputs make all the others exact. */
const ROUNDED = ["mean", "variance", "std", "norm", "expr", "cov"];
/** These go through a factorisation, so their errors are of the size of the largest element, and grow with the condition. */
const FACTORED = /^linalg/;
/** In NumPy too, which zero these give is left to the order of the work. */
const EITHER_ZERO = ["sum", "cumsum", "min", "max", "matmul", "einsum"];

function compare(name, found, { dtype, data }, label) {
  const expected = data.map(Number);
  const unsigned = (numbers) => numbers.map((value) => value + 0);
  if (EITHER_ZERO.includes(name)) return same(unsigned(found), unsigned(expected), label);
  const isFactored = FACTORED.test(name) || /"ord":(-?2|"nuc")/.test(label);
  if (!ROUNDED.includes(name) && !isFactored) return same(found, expected, label);
  const epsilon = dtype.includes("64") ? 2 ** -52 : 2 ** -23;
  const snapped = found.map((value, at) => {
    const wanted = expected[at];
    const size = isFactored ? 32 * Math.max(...expected.map(Math.abs)) : Math.max(Math.abs(wanted), 1);
    return Number.isFinite(wanted) && Math.abs(value - wanted) <= 4 * epsilon * size ? wanted : value;
  });
  same(snapped, expected, label);
}

const MAKERS = ["zeros", "ones", "full", "eye", "arange", "linspace"];

async function check(device, { name, args, options, result }, turn) {
  const inputs = [];
  const revive = (value) => {
    if (Array.isArray(value)) return value.map(revive);
    if (value.number) return Number(value.number);
    if (value.array === undefined) return value.class ? classOf(value.class) : value;
    const described = VALUES.arrays[value.array];
    inputs.push([place(device, described, PLACEMENTS[turn++ % 3]), described]);
    return inputs.at(-1)[0].array;
  };
  const operands = revive(args);
  const given = Object.fromEntries(Object.entries(options).map(([key, value]) => [key, revive(value)]));
  if (MAKERS.includes(name)) given.device = device;
  const label = `${name}(${operands.flat().map((one) => one.description ?? one.name ?? one)}, ${JSON.stringify(options)})`;
  const call = (out) =>
    name === "expr"
      ? (out ? math.expr.into(out) : math.expr)(...operands)
      : (math[name] ?? math.linalg[name.split(".")[1]])(...operands, { ...given, out });

  const made = call();
  assert.deepStrictEqual([made.shape, made.dtype.name], [result.shape, result.dtype], label);
  const elements = (await made.toArray()).flat(8);
  compare(
    name,
    elements.flatMap((one) => (typeof one === "number" ? one : [one.re, one.im])),
    result,
    label,
  );

  const out = place(device, { ...result, data: undefined }, PLACEMENTS[turn % 3]);
  assert.strictEqual(call(out.array), out.array);
  compare(name, await out.read(), result, `${label} into ${PLACEMENTS[turn % 3]}`);
  for (const [input, { data }] of inputs) same(await input.read(), data.map(Number), `an input of ${label}`);
}

for (const name of new Set(VALUES.cases.map((one) => one.name))) {
  test(`${name} gives what NumPy does`, async () => {
    const device = await DEVICES["a default device"]();
    const cases = VALUES.cases.filter((one) => one.name === name);
    // Not in step with the cases' own cycles of axes and types.
    for (const [at, one] of cases.entries()) await check(device, one, at + Math.floor(at / 3) + Math.floor(at / 7));
  });
}
