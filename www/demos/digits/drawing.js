// Makes a sample of what the visitor drew.

import { brushOf, element } from "../dom.js";

/** @param {HTMLCanvasElement} canvas */
function inkOf(canvas) {
  const { data } = brushOf(canvas).getImageData(0, 0, canvas.width, canvas.height);
  return Float32Array.from({ length: data.length / 4 }, (_, at) => data[4 * at + 3] / 255);
}

/**
 * The drawing as MNIST has its digits: within 20 × 20, with its centre of mass in the middle of 28 × 28.
 * @param {HTMLCanvasElement} canvas
 */
export function asDigit(canvas) {
  const [ink, side] = [inkOf(canvas), canvas.width];
  const inked = [...ink.keys()].filter((at) => ink[at] > 0.5);
  if (inked.length === 0) return undefined;
  const [x, y] = [inked.map((at) => at % side), inked.map((at) => Math.floor(at / side))].map((places) => ({
    centre: places.reduce((a, b) => a + b) / places.length,
    extent: places.reduce((a, b) => Math.max(a, b)) - places.reduce((a, b) => Math.min(a, b)) + 1,
  }));
  const [small, scale] = [element("canvas", { width: 28, height: 28 }), 20 / Math.max(x.extent, y.extent)];
  Object.assign(brushOf(small), { imageSmoothingQuality: "high" }).drawImage(
    canvas,
    14 - scale * x.centre,
    14 - scale * y.centre,
    scale * side,
    scale * side,
  );
  return inkOf(small);
}
