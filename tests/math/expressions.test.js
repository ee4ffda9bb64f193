// Random expressions against JavaScript's own evaluation, and junk against the parser.

import assert from "node:assert";
import { test } from "node:test";
import { init, prepare } from "ferroblas";
import { array, expr, scope } from "ferroblas/math";
import { DEVICES, dispatchesOf, spy } from "../support/devices.js";
import { gpuTest, ON_PROCESSOR } from "../support/engine.js";
import { same, throws } from "../support/expect.js";
import { seeded } from "../support/random.js";

const SEEDS = Number(process.env.FERROBLAS_SEEDS ?? 1);
const [ROWS, COLS] = [7, 13];
const AWKWARD = [0, -0, 1, -1, 0.5, -0.5, 1.5, -2.5, 2, 3, 1e9, -7, Infinity, -Infinity, NaN];
const BINARY = "+ - * / % < <= > >= == != && ||".split(" ").concat(...Array(6).fill(["+", "-", "*", "/"]));
/** Those whose results JavaScript defines to the last bit. The others have a test of their own. */
const UNARY = "abs abs abs sign floor ceil round trunc sqrt sqrt isNaN isFinite".split(" ");

/** Text in which a, b, c and d stand for holes. Brackets are rare, so that precedence is put to the test. */
function drawText(random, depth) {
  const inner = () => drawText(random, depth - 1);
  if (depth === 0) return random.pick(["a", "a", "b", "b", "c", "d", "row", "col", "0", "2", ".25", "1e1", "PI"]);
  return random.pick([
    // Comparisons cannot be chained, so each is in brackets.
    ...Array(12).fill(() => {
      const [left, operator, right] = [inner(), random.pick(BINARY), inner()];
      return /[<>=]/.test(operator) ? `(${left} ${operator} ${right})` : `${left} ${operator} ${right}`;
    }),
    () => `(${inner()})`,
    () => `${random.pick(["- ", "+ ", "!"])}(${inner()})`,
    () => `(${inner()} ? ${inner()} : ${inner()})`,
    () => `${random.pick(UNARY)}(${inner()})`,
    () => `${random.pick(UNARY)}(${inner()})`,
    () => `${random.pick(["min", "max"])}(${inner()},\n${inner()})`,
  ])();
}

/** The same with every operation in brackets and rounded by `r`, which f32 needs. */
function drawRounded(random, depth) {
  if (depth === 0)
    return Array(2)
      .fill(drawText(random, 0))
      .map((text, at) => (at ? `r(${text})` : text));
  const [parts, operator, name] = [
    [0, 1, 2].map(() => drawRounded(random, depth - 1)),
    random.pick(BINARY),
    random.pick(UNARY),
  ];
  const form = random.pick([
    ...Array(8).fill(([x, y]) => `(${x} ${operator} ${y})`),
    ([x]) => `${name}(${x})`,
    ([x, y, z]) => `(${x} ? min(${y}, ${z}) : -${z})`,
  ]);
  return [form(parts.map(([text]) => text)), `r(${form(parts.map(([, rounded]) => rounded))})`];
}

const HOLE = /\b[abcd]\b/g;
const evaluate = (text, holes) => expr(text.split(HOLE), ...(text.match(HOLE) ?? []).map((name) => holes[name]));
const byJavaScript = (text) => new Function("a", "b", "c", "d", "row", "col", "r", `with (Math) return +(${text});`);

for (const dtype of [Float64Array, Float32Array]) {
  test(`random expressions in a ${dtype.name} equal JavaScript's, bit for bit`, async () => {
    const device = await DEVICES["a default device"]();
    let distinct = 0;
    for (let seed = 0; seed < 40 * SEEDS; seed++) {
      const random = seeded(`${dtype.name} ${seed}`);
      const number = () =>
        dtype.of(random.pick([random.pick(AWKWARD), random.between(-9, 9), random.between(-9, 9)]))[0];
      const [a, b, c, d] = [...[ROWS * COLS, COLS, ROWS].map((length) => dtype.from({ length }, number)), number()];
      const [text, rounded] = dtype === Float64Array ? Array(2).fill(drawText(random, 4)) : drawRounded(random, 3);
      const result = scope(() => {
        const shapes = [
          [a, [ROWS, COLS]],
          [b, [COLS]],
          [c, [ROWS, 1]],
        ];
        const [A, B, C] = shapes.map(([data, shape]) => array(data, { shape, device }));
        // The test of the condition gives every expression the whole shape.
        return evaluate(`1 ? ${text} : a`, { a: A, b: B, c: C, d });
      });
      const oracle = byJavaScript(rounded);
      const expected = a.map((value, at) => {
        const [i, j] = [Math.floor(at / COLS), at % COLS];
        return oracle(value, b[j], c[i], d, i, j, Math.fround);
      });
      same(await result.read(), expected, text);
      distinct += new Set(expected).size;
    }
    assert.ok(distinct > 400 * SEEDS, `only ${distinct} distinct values`);
  });

  test(`rounding and remainders in a ${dtype.name} are exact over its whole range`, async () => {
    await init();
    const random = seeded(dtype.name);
    const [least, most] = dtype === Float64Array ? [-1074, 1023] : [-149, 127];
    const anywhere = () => random.between(-2, 2) * 2 ** Math.round(random.between(least, most));
    const edges = [
      0.49999999999999994,
      0.4999999701976776,
      2 ** 52 - 0.5,
      2 ** 52 + 1,
      2 ** 23 - 0.5,
      2 ** 23 + 1,
      ...AWKWARD,
    ];
    const x = dtype.from([...edges, ...edges.map((edge) => -edge), ...Array.from({ length: 300 }, anywhere)]);
    const y = x.map((_, at) => (at % 4 ? anywhere() : random.pick(AWKWARD)));
    for (const text of ["a % b", "round(a)", "floor(a)", "ceil(a)", "trunc(a)", "min(a, b)", "max(a, b)", "a < b"]) {
      const oracle = byJavaScript(text);
      same(
        await evaluate(text, { a: array(x), b: array(y) }).read(),
        x.map((a, at) => oracle(a, y[at])),
        text,
      );
    }
  });
}

test("f32 quotients are rounded to nearest, up to the ends of the range", async () => {
  await init();
  const random = seeded("quotients");
  const draw = (_, at) =>
    random.pick([-1, 1]) * random.between(1, 2) * 2 ** Math.round(random.between(-126, 126) / (1 + (at % 4)));
  const [a, b] = [0, 1].map(() => Float32Array.from({ length: 20_000 }, draw));
  const normal = (value) => (Math.abs(value) < 2 ** -126 ? 0 : value);
  same((await expr`${array(a)} / ${array(b)}`.read()).map(normal), a.map((value, at) => value / b[at]).map(normal));
});

test("an f32 expression is neither regrouped nor fused", async () => {
  await init();
  const [x, y] = [0, 1].map(() => array([0.1, 3, Infinity, NaN], { dtype: Float32Array }));
  same(await expr`${x} + 1e8 - 1e8`.read(), [0, 0, Infinity, NaN]);
  same(await expr`${x} * ${x} - ${y} * ${y}`.read(), [0, 0, NaN, NaN]);
  same(await expr`${x} - ${x}`.read(), [0, 0, NaN, NaN]);
  same(await expr`${x} * 0`.read(), [0, 0, NaN, NaN]);
  same(await expr`-${x} / 0`.read(), [-Infinity, -Infinity, -Infinity, NaN]);
  same(await expr`${x} / ${x}`.read(), [1, 1, NaN, NaN]);
});

test("powers group from the right, and other spellings mean what they do in JavaScript", async () => {
  await init();
  const x = array([2], { dtype: Float64Array });
  for (const text of [
    "a ** 3 ** 2",
    "(-a) ** 2",
    "-(a ** 2)",
    "a ** -2",
    "2 * a ** 2 + 1",
    "pow(a, 0.5) === sqrt(a)",
    "a !== NaN",
    "hypot(a, 3, 6)",
    "max(1, a, -Infinity)",
    "a > 1 ? true : a > 0 ? 5 : 6",
    "a * E",
  ])
    assert.strictEqual(await evaluate(text, { a: x }).item(), byJavaScript(text)(2), text);
});

gpuTest("an expression is one kernel, and a new number compiles nothing", async () => {
  const device = await init();
  const x = array([1, 2, 3]);
  const call = (rate) => expr`exp(${x} * ${rate}) + ${x}`;
  await call(1).read();
  const calls = await spy(device, ["createShaderModule"], async () => {
    assert.strictEqual((await dispatchesOf(device, () => call(0).read())).length, 1);
    same(await call(-1000).read(), [1, 2, 3]);
  });
  assert.deepStrictEqual(calls.createShaderModule, []);
});

test("more arrays, numbers or work than a kernel holds are split among several", async () => {
  const device = await DEVICES["a default device"]();
  const terms = Array.from({ length: 30 }, (_, at) => array([at, 2 * at, 1], { device }));
  const joined = (count, between) => ["", ...Array(count - 1).fill(between), ""];
  same(await expr(joined(30, " + "), ...terms).read(), [435, 870, 30]);
  same(await expr(joined(101, " + "), terms[1], ...Array(100).keys()).read(), [4951, 4952, 4951]);
  // The last kernel alone writes to out, so that can still be an operand of each.
  const nested = [
    "",
    ...Array.from({ length: 29 }, (_, at) => (at % 2 ? " + (" : " - (")),
    `${")".repeat(29)} + `,
    " + col",
  ];
  const folded = (column) => column.reduceRight((inner, term, at) => (at % 2 ? term + inner : term - inner));
  const columns = [(at) => at, (at) => 2 * at, () => 1].map((term) => terms.map((_, at) => term(at)));
  expr.into(terms[1])(nested, ...terms, terms[1]);
  same(
    await terms[1].read(),
    columns.map((column, col) => folded(column) + column[1] + col),
  );

  const x = array([[0.5], [-2]], { device, dtype: Float64Array });
  let result;
  const dispatches = await dispatchesOf(device, () => (result = expr(["sin(".repeat(14), ")".repeat(14)], x).read()));
  const expected = [0.5, -2].map((start) => Array(14).fill().reduce(Math.sin, start));
  if (!ON_PROCESSOR) assert.strictEqual(dispatches.length, 3);
  assert.ok((await result).every((value, at) => Math.abs(value - expected[at]) < 1e-15));
  assert.deepStrictEqual(expr(joined(12, " + "), array([[]], { device }).T, ...terms.slice(0, 11)).shape, [0, 3]);
});

test("a mistake is reported with its place", async () => {
  await init();
  const [x, z] = [
    array([1], { dtype: Float32Array }),
    array([1], { dtype: (await import("ferroblas")).Complex32Array }),
  ];
  throws(
    () => expr`2 * ${x} + sine(${x})`,
    `expr: at character 12: there is no such function. There are pow, index, abs`,
  );
  throws(() => expr`${x} @ 2`, `at character 6: Unexpected "@"\n  \${…} @ 2\n       ^`);
  const rows = [
    ["a + width", `character 8: there is no name 'width'. For a variable of yours, write \${width}`],
    ["-a ** 2", "character 7: put brackets"],
    ["Math.exp(a)", "without 'Math.'"],
    ["a.T", "Properties and views go inside"],
    ["exp", "exp is a function"],
    ["exp(a, 2)", "exp takes 1; received 2"],
    ["max(a 2)", "character 10: a comma or an operator is missing"],
    ["a a", "character 6: an operator is missing"],
    ["(a + 1", "character 10: Unclosed ("],
    ["a +", "Expected expression after +"],
    ["a; ", "unexpected ';'"],
    ["const v = a", "a ';' and then the result must follow const v"],
    ["const v = a;", "write the result after the last ';'"],
    ["const v = a; const v = 2; v", "v has been given a value already"],
    ["const v = v + a; v", "character 11: there is no name 'v'"],
    ["let v = a; v", "character 1: name a value with const"],
    ["const v = a; return v", "write the result by itself"],
    ["a + index(1)", "index(1) names no axis of shape [1]"],
    ["a + index(a)", "index takes the number of an axis"],
    ["'}' + a", "character 1: this has no meaning"],
    ["$___ + a", "character 1"],
    [" ", "the expression is empty"],
    ["a * 1e39", "1e+39 is past the end of Float32Array"],
  ];
  for (const [text, phrase] of rows) throws(() => evaluate(text, { a: x }), phrase, "INVALID_ARGUMENT");
  throws(() => expr`1 + erf(${z})`, "at character 5: erf takes only real numbers");
  throws(() => expr`${z} ? 1 : 0`, "?: takes only real numbers");
  throws(() => expr`${x} + ${[1, 2]}`, "number 2: the value must be a GPU array; received an Array. Use array(…)");
  throws(() => expr`${x} + ${"1"}`, "received '1'");
  throws(() => expr("a + b"), "it is a template tag");
  for (const text of ["(".repeat(9000), "1+".repeat(9000), "1?1:".repeat(4000), "-".repeat(9000), " ".repeat(20_001)])
    throws(() => expr([text]), "split it in two", "TOO_LARGE");
});

test("junk is refused with a place, or else means what it does in JavaScript", async () => {
  const device = await init();
  const pieces = [
    ..."aaaa12()()+-*/%<>=!?:,.;&|[]{}'\"`\\ #@é\n\0",
    "**",
    "abs(",
    "max(",
    "row",
    "1e",
    "fn ",
    "//",
    "/*",
    "__proto__",
    "constructor",
  ];
  const [x, random] = [array([3], { dtype: Float64Array }), seeded("junk")];
  const accepted = new Set();
  const modules = await spy(device, ["createShaderModule"], () =>
    assert.rejects(
      prepare(device, () => {
        for (let round = 0; round < 20_000 * SEEDS; round++) {
          const text = Array.from({ length: 1 + (round % 7) }, () => random.pick(pieces)).join("");
          try {
            evaluate(`${text} + 0 * a`, { a: x });
            accepted.add(text);
          } catch (error) {
            assert.match(`${error.code} ${error.message}`, /^INVALID_ARGUMENT expr: at character \d+: /, text);
          }
        }
        throw new Error("enough");
      }),
      /^Error: enough$/,
    ),
  );
  assert.ok(accepted.size > 100 && modules.createShaderModule.every(([{ code }]) => !/é|#|__proto__/.test(code)));
  for (const [at, text] of [...accepted].entries()) {
    // Two signs side by side would be an increment in JavaScript, and a leading zero cannot occur.
    const expected = byJavaScript(`${text} + 0 * a`.replace(/[+-](?=[+-])/g, "$& "))(3, 0, 0, 0, 0, 0);
    if (at % 10 === 0) same([await evaluate(`${text} + 0 * a`, { a: x }).item()], [expected], text);
  }
});

test("the operators on bits mean what they do in JavaScript", async () => {
  await init();
  const values = [
    0,
    1,
    -1,
    5.9,
    -5.9,
    31,
    32,
    2 ** 31,
    -(2 ** 31) - 1,
    2 ** 32 + 3,
    2 ** 60 + 2 ** 10,
    2 ** 83,
    1e300,
    0xdeadbeef,
    NaN,
    -Infinity,
    1e-320,
  ];
  const [a, b] = [array(values).slice`:, None`, array(values)];
  for (const text of [
    "a & b",
    "a | b",
    "a ^ b",
    "a << b",
    "a >> b",
    "a >>> b",
    "~a + (b & 0xff) - 0b11",
    "a > 1 & b > 1 | 0o4",
  ]) {
    const byHost = new Function("a", "b", `return ${text};`);
    same(
      await evaluate(text, { a, b }).read(),
      values.flatMap((x) => values.map((y) => byHost(x, y))),
      text,
    );
  }
  // f32 would round this.
  same(await expr`${array(Float32Array.of(1))} << 30 | 1`.read(), [2 ** 30 + 1]);
});

test("nextafter and ldexp are exact", async () => {
  await init();
  for (const [Class, least, bits, most] of [
    [Float32Array, -149, 23, 128],
    [Float64Array, -1074, 52, 1024],
  ]) {
    const [tiny, largest, of] = [
      2 ** least,
      (2 - 2 ** -bits) * 2 ** (most - 1),
      (...values) => array(Class.from(values)),
    ];
    same(
      await expr`nextafter(${of(1, 1, 0, 0, -1, tiny, Infinity, largest, 2, NaN)}, ${of(2, 0, 1, -1, 0, 0, 0, Infinity, 2, 1)})`.read(),
      [1 + 2 ** -bits, 1 - 2 ** -(bits + 1), tiny, -tiny, 2 ** -(bits + 1) - 1, 0, largest, Infinity, 2, NaN],
    );
    same(
      await expr`ldexp(${of(3, -3, tiny, 3, 1, -0, 1, 1)}, ${of(4, least, -least, most, -1e9, 5, Infinity, NaN)})`.read(),
      [48, -3 * tiny, 1, Infinity, 0, -0, Infinity, NaN],
    );
  }
});

test("a name is computed once, however often it is used, and may hide a constant", async () => {
  await init();
  const doublings = Array.from({ length: 60 }, (_, at) => `const x${at + 1} = x${at} + x${at};`).join("\n");
  same(await expr([`const x0 = `, `; ${doublings} const E = x60 / 2; E`], array([1, 3])).read(), [
    2 ** 59,
    3 * 2 ** 59,
  ]);
});
