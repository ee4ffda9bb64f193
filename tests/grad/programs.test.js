// Seeded random programs of views, broadcasting, writes and functions, against central differences.

import { before, test } from "node:test";
import { init } from "ferroblas";
import { concat, cumsum, expr, linalg, matmul, max, mean, scope, sort, sum, take, variance } from "ferroblas/math";
import { seeded } from "../support/random.js";
import { WITH_SLOW } from "../support/slow.js";
import { checkGradient, real } from "./differences.js";

const [PROGRAMS, STEPS] = [WITH_SLOW ? 300 : 24, 8];

before(() => init());

const axisOf = (x, { pick }) => pick([...x.shape.keys()]);
const along = (x, axis, index) => x.slice([`${":,".repeat(axis)}${index}`]);
const RANGES = ["::-1", "::2", ":1", "-2:", "::-2"];

/** An array that broadcasts with x, made of the elements of another. */
function beside(x, other, { pick }) {
  const shape = x.shape.slice(pick([0, x.ndim - 1])).map((size) => pick([size, size, 1]));
  const count = shape.reduce((a, b) => a * b);
  const flat = other.reshape(-1);
  return (
    flat.size >= count
      ? flat.slice`-${count}:`
      : take(
          flat,
          Array.from({ length: count }, (_, at) => at % flat.size),
        )
  ).reshape(shape);
}

/** Each makes a new array of two earlier ones, with numbers of about their size. */
const MOVES = [
  (x, _, random) => along(x, axisOf(x, random), random.pick(RANGES)),
  (x) => x.transpose(),
  (x) => x.reshape([x.shape.at(-1), -1]),
  (x) => x.reshape([1, -1]).broadcastTo([2, x.size]),
  (x) => x.reshape(-1).windows(Math.min(x.size, 3), { step: 2 }),
  (x, y, random) => expr`${x} * ${beside(x, y, random)} + ${x}`,
  (x, y, random) => expr`const gap = ${x} - ${beside(x, y, random)}; ${x} > 0.123 ? gap / (1 + gap ** 2) : -gap`,
  (x, _, random) =>
    random.pick([sum, mean, variance])(x, { axis: axisOf(x, random), keepDims: random.pick([true, false]) }),
  (x, _, random) => max(x, { axis: axisOf(x, random) }),
  (x, _, random) => cumsum(x, { axis: axisOf(x, random) }),
  (x, _, random) => sort(x, { axis: axisOf(x, random) }),
  (x, _, random) => take(x, [0, -1, 0], { axis: axisOf(x, random) }),
  (x, y, random) => concat([x, beside(x, y, random).broadcastTo(x.shape)], { axis: axisOf(x, random) }),
  (x) => scope(() => expr`${matmul(x, x.T)} / ${x.shape.at(-1)}`),
  (x, y, random) => {
    const rows = x.reshape(-1).slice`:4, None`;
    return linalg.solve(expr`${matmul(rows, rows.T)} + (row == col)`, beside(rows, y, random).broadcastTo(rows.shape));
  },
  (x, y, random) => {
    const own = expr`${x} * ${x}`;
    const [earlier, part] = [expr`${own} * ${own}`, along(own, axisOf(own, random), random.pick(RANGES))];
    expr.into(part)`${part.flip()} * ${beside(part, y, random)}`;
    return expr`${own} - ${earlier}`;
  },
];

test(`${PROGRAMS} programs of ${STEPS} steps`, async () => {
  for (let seed = 0; seed < PROGRAMS; seed++) {
    const program = (...inputs) => {
      const [random, arrays] = [seeded(`program ${seed}`), [...inputs]];
      while (arrays.length < inputs.length + STEPS)
        arrays.push(random.pick(MOVES)(random.pick(arrays.slice(-3)), random.pick(arrays), random));
      return arrays.slice(inputs.length);
    };
    await checkGradient(program, [real([3, 5]), real([2, 3, 2]), real(7)], {
      second: seed % 4 === 0,
      label: `program ${seed}`,
    });
  }
});
