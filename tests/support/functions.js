// The oracle for `nn`, in f64. Gradients come from finite differences of it.

import { inner, total } from "./tensors.js";

export const relu = (x) => Math.max(x, 0);
export const gelu = (x) => 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));
export const silu = (x) => x / (1 + Math.exp(-x));
export const sigmoid = (x) => 1 / (1 + Math.exp(-x));

/** By its series near the middle, and by Laplace's continued fraction in the tails. */
export function normalCdf(x) {
  const density = Math.exp((-x * x) / 2) / Math.sqrt(2 * Math.PI);
  let sum = 0;
  if (Math.abs(x) < 2) {
    for (let n = 1, term = x; n < 99; n += 2, term *= (x * x) / n) sum += term;
    return 0.5 + density * sum;
  }
  for (let n = 300; n > 0; n--) sum = n / (Math.abs(x) + sum);
  const tail = density / (Math.abs(x) + sum);
  return x < 0 ? tail : 1 - tail;
}

export const exactGelu = (x) => x * normalCdf(x);
export const crossEntropy = (predicted, expected) => -expected * Math.log(Math.max(predicted, 1e-7));

export function softmax(line) {
  const peak = line.reduce((a, b) => Math.max(a, b));
  const weights = line.map((x) => Math.exp(x - peak));
  const sum = total(weights);
  return weights.map((weight) => weight / sum);
}

export const slope = (f, x, h = 1e-6) => (f(x + h) - f(x - h)) / (2 * h);

/** The gradient of a number that depends on a whole line. */
export const gradient = (f, line) => line.map((x, at) => slope((value) => f(line.with(at, value)), x));

/** One head of one query, over the rows that it sees. */
export function attend(query, keys, values, scale) {
  const weights = softmax(keys.map((key) => scale * inner(query, key)));
  return query.map((_, at) =>
    inner(
      weights,
      values.map((value) => value[at]),
    ),
  );
}

/** One token's heads, after rotary position embedding. */
export const rotated = (row, position, frequencies, interleaved) =>
  row.map((value, j) => {
    const half = frequencies.length;
    const within = j % (2 * half);
    const [pair, isSecond, gap] = interleaved ? [within >> 1, within & 1, 1] : [within % half, within >= half, half];
    const angle = position * frequencies[pair];
    return value * Math.cos(angle) + (isSecond ? row[j - gap] : -row[j + gap]) * Math.sin(angle);
  });

/** Positions in descending order of value: the lowest first in a tie, and NaN last. */
export const ranking = (line) =>
  [...line.keys()].sort((a, b) => Number.isNaN(line[b]) - Number.isNaN(line[a]) || line[b] - line[a] || a - b);
