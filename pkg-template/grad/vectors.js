// Arithmetic on long lists of numbers, for each step of `minimize`. Plain loops are several times quicker than `map`.

/** @type {(a: Float64Array, b: Float64Array) => number} */
export function dot(a, b) {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at] * b[at];
  return sum;
}

/** @type {(sum: Float64Array, factor: number, x: Float64Array) => Float64Array} Adds factor · x to `sum`, and returns that. */
export function addTo(sum, factor, x) {
  for (let at = 0; at < sum.length; at++) sum[at] += factor * x[at];
  return sum;
}

/** @type {(a: Float64Array, b: Float64Array, factor?: number) => Float64Array} */
export function times(a, b, factor = 1) {
  const products = new Float64Array(a.length);
  for (let at = 0; at < a.length; at++) products[at] = a[at] * b[at] * factor;
  return products;
}

/** @type {(x: Float64Array) => number} The greatest size, or NaN if there is one. */
export function largestOf(x) {
  let most = 0;
  for (let at = 0; at < x.length; at++) most = Math.max(most, Math.abs(x[at]));
  return most;
}

/** @type {(x: Float64Array, sizes: Float64Array) => number} The same for x / sizes. */
export function largestShare(x, sizes) {
  let most = 0;
  for (let at = 0; at < x.length; at++) most = Math.max(most, Math.abs(x[at]) / sizes[at]);
  return most;
}

/** @type {(x: Float64Array, factor: number, least: Float64Array, ifZero: number) => Float64Array} max(|x|, factor · least) */
export function greater(x, factor, least, ifZero) {
  const sizes = new Float64Array(x.length);
  for (let at = 0; at < x.length; at++) sizes[at] = Math.max(Math.abs(x[at]), factor * least[at]) || ifZero;
  return sizes;
}
