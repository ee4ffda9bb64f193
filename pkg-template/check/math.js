// Known answers for the kernels behind `ferroblas/math`.

import { math } from "../index.js";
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
  argsort: alongRows("argsort", (row) => [...row.keys()].sort((i, j) => row[i] - row[j])),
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
