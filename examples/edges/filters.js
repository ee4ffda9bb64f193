// A blur, which is two convolutions, and edges, which are a kernel of our own.

import { expr, kernel, signal, sum } from "ferroblas/math";

/** @typedef {import("ferroblas").GpuArray} Picture */

/** @type {(picture: Picture, spread: number) => Picture} `spread` is in pixels. */
export function blur(picture, spread) {
  const bell = signal.gaussian(2 * Math.ceil(3 * spread) + 1, spread);
  const weights = expr`${bell} / ${sum(bell)}`;
  // Colours count by their alpha. So neither transparent pixels nor the zeros beyond the border darken their neighbours.
  const weighed = expr`col == 3 ? ${picture} : ${picture} * ${picture.slice`..., 3:`}`;
  const sums = signal.convolve(signal.convolve(weighed, weights, { axes: 0, mode: "same" }), weights, {
    axes: 1,
    mode: "same",
  });
  return expr`const alpha = ${sums.slice`..., 3:`}; col == 3 ? ${picture} : alpha > 0 ? ${sums} / alpha : 0`;
}

/** How steeply the brightness changes at each pixel, by Sobel's differences. */
export const edges = kernel({
  inputs: ["picture", "gain"],
  outputs: { slopes: { shape: (picture) => picture.shape.slice(0, 2) } },
  code: `
    fn brightness(row: i32, col: i32) -> f32 {
      let i = clamp(row, 0, shape_picture(0) - 1);
      let j = clamp(col, 0, shape_picture(1) - 1);
      return 0.299 * get_picture(i, j, 0) + 0.587 * get_picture(i, j, 1) + 0.114 * get_picture(i, j, 2);
    }

    fn main(i: i32, j: i32) {
      var slope = vec2f();
      for (var k = -1; k <= 1; k++) {
        let down = brightness(i + 1, j + k) - brightness(i - 1, j + k);
        let across = brightness(i + k, j + 1) - brightness(i + k, j - 1);
        slope += f32(2 - abs(k)) / 8 * vec2f(down, across);
      }
      set_slopes(i, j, get_gain() * length(slope));
    }`,
});
