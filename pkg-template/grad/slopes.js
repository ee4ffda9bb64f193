// The derivative of each operation of an expression. One that is not here is flat wherever it has a derivative.
//
// Each function takes the gradient g of the result y, and the operands a, b and c. It gives the gradients of the operands.
// For complex numbers, all are the conjugates of PyTorch's gradients, which lets the formulas for real numbers serve as they are.

import { graph, isLiteral } from "./graph.js";

/**
 * @import { Node } from "./graph.js"
 * @typedef {Record<string, (g: Node, operands: Node[], y: Node) => (Node | undefined)[]>} Slopes
 */

/**
 * g · slope, which is 0 where the slope is, even if g is infinite. So the root of a sum of squares has a gradient of 0 at 0.
 * It tests the product as well, since a slope that is 0 may still have a derivative.
 * @type {(g: Node, slope: Node) => Node}
 */
const times = (g, slope) =>
  slope.name === "number"
    ? graph`${g} * ${slope}`
    : graph`const product = ${g} * ${slope}; ${slope} == 0 && isNaN(product) ? 0 : product`;

/** B₂ₖ / 2k, from k = 1, where B are Bernoulli's numbers. */
const DIGAMMA_SERIES = [1 / 12, -1 / 120, 1 / 252, -1 / 240, 1 / 132, -691 / 32760, 1 / 12];
/** From here on, that series is right to the last bit of f64. */
const DIGAMMA_SHIFT = 10;

/**
 * The derivative of `lgamma`. It uses ψ(x) = ψ(x + 1) − 1 / x to get to where the series holds, and reflects a negative x.
 * @type {(given: Node) => Node}
 */
function digamma(given) {
  const x = graph`${given} < 0 ? 1 - ${given} : ${given}`;
  const far = graph`${x} + ${DIGAMMA_SHIFT}`;
  const inverse = graph`1 / ${far}`;
  const series = DIGAMMA_SERIES.reduceRight((rest, term) => graph`(${term} + ${rest}) * ${inverse} ** 2`, graph`0`);
  let sum = graph`log(${far}) - ${inverse} / 2 - ${series}`;
  // Two terms share each division.
  for (let low = 0; low < DIGAMMA_SHIFT; low += 2)
    sum = graph`${sum} - (${x} + ${low + 0.5}) / ((${x} + ${low}) * (${x} + ${low + 1})) * 2`;
  return graph`${given} < 0 ? ${sum} - PI / tan(PI * (${given} - round(${given}))) : ${sum}`;
}

/** @type {Slopes["**"]} */
function ofPower(g, [a, b], y) {
  if (isLiteral(b, 2)) return [times(g, graph`2 * ${a}`)];
  const lower = b.name === "number" ? graph`${a} ** ${b.detail - 1}` : graph`${a} ** (${b} - 1)`;
  const logarithm = y.isComplex && !a.isComplex ? graph`log(${a} + 0 * I)` : graph`log(${a})`;
  return [isLiteral(b, 0) ? undefined : times(g, times(lower, b)), times(g, times(logarithm, y))];
}

/** @type {(g: Node, a: Node, b: Node) => Node} That of the greater of a and b by a. Those in a tie share it. */
const ifGreater = (g, a, b) => graph`${a} < ${b} ? 0 : ${a} == ${b} ? ${g} / 2 : ${g}`;

/**
 * These pass the gradient to the operand that they choose.
 * @type {Slopes}
 */
export const CHOICES = {
  "?:": (g, [test]) => [undefined, graph`${test} ? ${g} : 0`, graph`${test} ? 0 : ${g}`],
  "&&": (g, [a]) => [graph`${a} ? 0 : ${g}`, graph`${a} ? ${g} : 0`],
  "||": (g, [a]) => [graph`${a} ? ${g} : 0`, graph`${a} ? 0 : ${g}`],
  max: (g, [a, b]) => [ifGreater(g, a, b), ifGreater(g, b, a)],
  min: (g, [a, b]) => [ifGreater(g, b, a), ifGreater(g, a, b)],
};

/**
 * These cannot make NaN of a gradient of 0.
 * @type {Slopes}
 */
export const LINEAR = {
  "+": (g) => [g, g],
  "-": (g) => [g, graph`-${g}`],
  "+_": (g) => [g],
  "-_": (g) => [graph`-${g}`],
  re: (g) => [g],
  im: (g, [a]) => [a.isComplex ? graph`-${g} * I` : undefined],
  conj: (g) => [graph`conj(${g})`],
  nextafter: (g) => [g],
};

/** @type {Slopes} */
export const CURVED = {
  "*": (g, [a, b]) => [times(g, b), times(g, a)],
  "/": (g, [, b], y) => [graph`${g} / ${b}`, times(graph`-${g} / ${b}`, y)],
  "**": ofPower,
  "%": (g, [a, b], y) => [g, graph`${g} * round((${y} - ${a}) / ${b})`],
  abs: (g, [a], y) => [times(g, a.isComplex ? graph`${y} == 0 ? 0 : conj(${a}) / ${y}` : graph`sign(${a})`)],
  copysign: (g, [a, b]) => [times(g, graph`sign(${a}) * copysign(1, ${b})`)],
  ldexp: (g, [, b]) => [graph`ldexp(${g}, ${b})`],
  sqrt: (g, _, y) => [graph`${g} / (2 * ${y})`],
  cbrt: (g, _, y) => [graph`${g} / (3 * ${y} ** 2)`],
  hypot: (g, operands, y) => operands.map((side) => times(g, graph`${y} == 0 ? 0 : ${side} / ${y}`)),
  exp: (g, _, y) => [graph`${g} * ${y}`],
  expm1: (g, [a]) => [graph`${g} * exp(${a})`],
  log: (g, [a]) => [graph`${g} / ${a}`],
  log1p: (g, [a]) => [graph`${g} / (1 + ${a})`],
  log2: (g, [a]) => [graph`${g} * ${Math.LOG2E} / ${a}`],
  log10: (g, [a]) => [graph`${g} * ${Math.LOG10E} / ${a}`],
  sin: (g, [a]) => [graph`${g} * cos(${a})`],
  cos: (g, [a]) => [times(g, graph`-sin(${a})`)],
  tan: (g, _, y) => [graph`${g} * (1 + ${y} ** 2)`],
  asin: (g, [a]) => [graph`${g} / sqrt((1 - ${a}) * (1 + ${a}))`],
  acos: (g, [a]) => [graph`-${g} / sqrt((1 - ${a}) * (1 + ${a}))`],
  atan: (g, [a]) => [graph`${g} / (1 + ${a} ** 2)`],
  atan2: (g, [a, b]) =>
    [b, graph`-${a}`].map((side) => times(g, graph`const r = hypot(${a}, ${b}); r == 0 ? 0 : ${side} / r / r`)),
  sinh: (g, [a]) => [graph`${g} * cosh(${a})`],
  cosh: (g, [a]) => [times(g, graph`sinh(${a})`)],
  // Far out, 1 − y² would have no right digit, and neither would the 1 − y of `sigmoid`.
  tanh: (g, [a]) => [graph`${g} * (4 * sigmoid(2 * ${a}) * sigmoid(-2 * ${a}))`],
  sigmoid: (g, [a], y) => [graph`${g} * (${y} * sigmoid(-${a}))`],
  asinh: (g, [a]) => [graph`${g} / hypot(${a}, 1)`],
  acosh: (g, [a]) => [graph`${g} / (sqrt(${a} - 1) * sqrt(${a} + 1))`],
  atanh: (g, [a]) => [graph`${g} / ((1 - ${a}) * (1 + ${a}))`],
  erf: (g, [a]) => [graph`${g} * ${2 / Math.sqrt(Math.PI)} * exp(-(${a} ** 2))`],
  erfc: (g, [a]) => [graph`${g} * ${-2 / Math.sqrt(Math.PI)} * exp(-(${a} ** 2))`],
  lgamma: (g, [a]) => [graph`${g} * ${digamma(a)}`],
};
