// The module "playground": it draws arrays among the lines that a program prints.

import { array, astype, expr, max, min, scope, toImageData } from "ferroblas/math";
import { send } from "./console.js";

/** @typedef {import("ferroblas").GpuArray<any> | number[] | number[][] | Float32Array | Float64Array} Numbers */

const [MOST_PIXELS, MOST_POINTS, MOST_LINES] = [2 ** 22, 100_000, 20];

/** @type {(numbers: Numbers) => import("ferroblas").GpuArray} */
const asArray = (numbers) => (Object(numbers).description ? numbers : /** @type {any} */ (array)(numbers));

/** From 0 at its smallest finite element to 1 at its largest. @param {import("ferroblas").GpuArray} matrix */
function stretched(matrix) {
  const finite = expr`isFinite(${matrix}) ? ${matrix} : NaN`;
  const [low, high] = [min(finite, { skipNaN: true }), max(finite, { skipNaN: true })];
  return expr`(${matrix} - ${low}) / (${high} - ${low})`;
}

/**
 * Shows a matrix in grey, from its smallest element to its largest. Height × width × channels is shown as `draw` does.
 * @param {Numbers} numbers
 */
export async function picture(numbers) {
  const pixels = scope(() => {
    const x = asArray(numbers);
    if (x.ndim < 2 || x.shape[0] * x.shape[1] > MOST_PIXELS)
      throw new Error(
        `picture: it takes a matrix, or colours, of up to ${MOST_PIXELS} pixels; received ${x.description}`,
      );
    return x.ndim === 2 ? stretched(x) : astype(x, x.dtype);
  });
  send({ picture: await toImageData(pixels).finally(() => pixels.destroy()) });
}

/**
 * Plots a vector, or each row of a matrix: `plot(y)` against its indices, and `plot(x, y)` against x.
 * @param {[Numbers] | [Numbers, Numbers]} given
 */
export async function plot(...given) {
  const copies = scope(() => {
    const [y, x] = given.map(asArray).reverse();
    if (y.ndim > 2 || y.size > MOST_POINTS || (y.ndim === 2 && y.shape[0] > MOST_LINES))
      throw new Error(`plot: it takes up to ${MOST_LINES} rows and ${MOST_POINTS} points; received ${y.description}`);
    if (x && (x.ndim !== 1 || x.size !== y.shape.at(-1)))
      throw new Error(
        `plot: x must have an element for each point of a line; received ${x.description} and ${y.description}`,
      );
    return (x ? [y, x] : [y]).map((one) => astype(one, Float64Array));
  });
  const [y, x] = await Promise.all(copies.map((copy) => copy.toArray().finally(() => copy.destroy())));
  const lines = /** @type {number[][]} */ (Array.isArray(y[0]) ? y : [y]);
  send({ plot: { x: x ?? [...lines[0].keys()], lines } });
}
