// Known answers for the kernels behind `ferroblas/math`.

import { math } from "../index.js";
import { runPrimitive } from "../primitives.js";
import { fractions, grid, total } from "./numbers.js";

/** @import { Check, Stage } from "./stage.js" */

/** A few ULP, which leaves room for the errors of JavaScript's own functions. */
const TOLERANCES = { f32: 2 ** -20, f64: 2 ** -49 };
const ARGUMENTS = [2 ** -30, 0.3125, 1 + 2 ** -20, 2.5, 19.75, 1e9, 2 ** 100];

/** @type {Record<string, (x: number) => number>} */
const EXPRESSIONS = {
  "exp(-x) + tanh(x)": (x) => Math.exp(-x) + Math.tanh(x),
  "log(x) / (x - 1)": (x) => Math.log(x) / (x - 1),
  "sin(x)": Math.sin,
  "atan(x) + asinh(x)": (x) => Math.atan(x) + Math.asinh(x),
  "x < 20 ? (-x) ** 3 : sqrt(x) + floor(x % 7)": (x) => (x < 20 ? (-x) ** 3 : Math.sqrt(x) + Math.floor(x % 7)),
};

/** @typedef {(stage: Stage, type: "f32" | "f64") => void} Case */

/** @type {(text: string) => Case} */
const expression = (text) => (stage, type) => {
  const [x, parts] = [stage.vector(type, ARGUMENTS), text.split(/\bx\b/)];
  stage.call(() => math.expr.into(x)(parts, ...parts.slice(1).map(() => x)));
  stage.expect(x, ARGUMENTS.map(EXPRESSIONS[text]), TOLERANCES[type]);
};

/**
 * A function along the rows of a matrix. They are long enough to be cut up.
 * @type {(name: string, answer: (row: number[]) => number | number[], tolerance?: number) => Case}
 */
const alongRows = (name, answer, tolerance) => (stage, type) => {
  const rows = fractions(2, 4099);
  const [x, expected] = [stage.matrix(type, rows), rows.map(answer)];
  const outType = name.startsWith("arg") ? "u32" : type;
  const out = Array.isArray(expected[0])
    ? stage.matrix(
        outType,
        grid(2, 4099, () => 0),
      )
    : stage.vector(outType, [0, 0]);
  stage.call(() => Reflect.get(math, name)(x, { axis: 1, out }));
  stage.expect(out, expected.flat(), tolerance);
};

/** @type {Record<string, Case>} */
const IN_BOTH_PRECISIONS = {
  ...Object.fromEntries(Object.keys(EXPRESSIONS).map((text) => [`expr ${text}`, expression(text)])),
  max: alongRows("max", (row) => Math.max(...row)),
  argmin: alongRows("argmin", (row) => row.indexOf(Math.min(...row))),
  mean: alongRows("mean", (row) => total(row) / row.length, 1e-5),
  variance: alongRows(
    "variance",
    (row) => total(row.map((x) => x * x)) / row.length - (total(row) / row.length) ** 2,
    1e-5,
  ),
  cumsum: alongRows("cumsum", (row) => {
    const sums = [...row];
    for (let at = 1; at < sums.length; at++) sums[at] += sums[at - 1];
    return sums;
  }),
  sort: alongRows("sort", (row) => row.toSorted((a, b) => a - b)),
  argsort: alongRows("argsort", (row) => [...row.keys()].sort((i, j) => row[i] - row[j])),
  segmentSum(stage, type) {
    const [[values], count] = [fractions(1, 999), 3];
    const ids = values.map((_, at) => at % count);
    const [x, places, out] = [stage.vector(type, values), stage.vector("u32", ids), stage.vector(type, [0, 0, 0])];
    stage.call(() => math.segmentSum(x, places, count, { out }));
    stage.expect(
      out,
      ids.slice(0, count).map((id) => total(values.filter((_, at) => ids[at] === id))),
      TOLERANCES[type],
    );
  },
};

/** @type {Check[]} */
export const MATH_CHECKS = [
  ...Object.entries(IN_BOTH_PRECISIONS).flatMap(([name, prepare]) =>
    /** @type {const} */ (["f32", "f64"]).map((type) => ({
      name: `${name} (${type})`,
      choices: { "scan.rounds": 1 },
      prepare: (/** @type {Stage} */ stage) => prepare(stage, type),
    })),
  ),
  {
    name: "expr on complex numbers",
    prepare(stage) {
      const z = stage.vector("c32", [3, 4, -1, 2]);
      stage.call(() => math.expr.into(z)`${z} * ${z} - conj(${z})`);
      stage.expect(z, [-10, 28, -2, -2]);
    },
  },
  {
    name: "a fused sum of complex exponentials",
    prepare(stage) {
      const [angles, out] = [stage.vector("f32", [1, 2]), stage.vector("f32", [0])];
      stage.call(() => math.expr.sum({ out })`im(exp(I * ${angles}))`);
      stage.expect(out, [Math.sin(1) + Math.sin(2)], TOLERANCES.f32);
    },
  },
  {
    name: "expr on the bits of short integers",
    prepare(stage) {
      const x = stage.vector("i16", [-300, 5, 32_767]);
      stage.call(() => math.expr.into(x)`${x} << 1 ^ 3`);
      stage.expect(x, [-597, 9, 32_767]);
    },
  },
  {
    name: "histogram",
    prepare(stage) {
      const [x, out] = [stage.vector("f32", [0, 0.5, 2.5, 3, 4]), stage.vector("u32", [0, 0, 0])];
      stage.call(() => math.expr.into(out)`${math.histogram(x, { bins: 3, range: [0, 3] }).counts}`);
      stage.expect(out, [2, 0, 2]);
    },
  },
  {
    name: "filter",
    prepare(stage) {
      const [mask, x] = [Array.from({ length: 5000 }, (_, at) => Number(at % 2400 === 7)), fractions(1, 5000)[0]];
      const [operands, count] = [[mask, x, x].map((values) => stage.vector("f32", values)), stage.vector("u32", [0])];
      // `filter` itself reads the count, which a check cannot wait for.
      stage.call((/** @type {GPUDevice} */ device) => runPrimitive("compact", device, [...operands, count]));
      stage.expect(count, [3]);
      stage.expect(operands[2], (found) =>
        [7, 2407, 4807].every((at, k) => found[k] === x[at]) ? undefined : "other elements were kept",
      );
    },
  },
  {
    name: "take, counting from the end",
    prepare(stage) {
      const [x, indices, out] = [
        [5, 6, 7],
        [-1, 1],
        [0, 0],
      ].map((values) => stage.vector("f32", values));
      stage.call(() => math.take(x, indices, { out }));
      stage.expect(out, [7, 6]);
    },
  },
  {
    name: "random.uniform",
    prepare(stage) {
      const out = stage.vector("f32", [0]);
      stage.call(() => math.random.uniform(1, { seed: 0, out }));
      stage.expect(out, [0x99ba4e / 2 ** 24]);
    },
  },
];
