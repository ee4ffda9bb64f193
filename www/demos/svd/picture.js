// Pictures as three matrices, of red, green and blue from 0 to 255.

import { brushOf, element } from "../dom.js";

/** The longer side. A larger picture is scaled down to it. */
const SIDE = 256;

/** @typedef {{ rows: number, cols: number, planes: Float32Array }} Picture */

/** @type {(canvas: HTMLCanvasElement) => Picture} */
function planesOf(canvas) {
  const [{ width: cols, height: rows }, area] = [canvas, canvas.width * canvas.height];
  const { data } = brushOf(canvas).getImageData(0, 0, cols, rows);
  return {
    rows,
    cols,
    planes: new Float32Array(3 * area).map((_, at) => data[4 * (at % area) + Math.floor(at / area)]),
  };
}

/** Hills at sunset. Their slopes and the lettering need many singular values, and the sky needs one. */
export function drawLandscape() {
  const canvas = element("canvas", { width: SIDE, height: 192 });
  const brush = brushOf(canvas);
  const sky = brush.createLinearGradient(0, 0, 0, 150);
  for (const [at, colour] of ["#27407a", "#d9688a", "#ffc772"].entries()) sky.addColorStop(at / 2, colour);
  Object.assign(brush, { fillStyle: sky }).fillRect(0, 0, SIDE, 192);
  Object.assign(brush, { fillStyle: "#fff3c4" }).fill(new Path2D("M150,92 a28,28 0 1 0 0,-0.01"));
  for (const [at, fillStyle] of ["#7d4a78", "#47356b", "#1b2240"].entries()) {
    const heightAt = (/** @type {number} */ x) =>
      112 + 24 * at + 14 * Math.sin(x / 27 + 2 * at) + 5 * Math.sin(x / 8 + at);
    const ridge = Array.from({ length: SIDE + 1 }, (_, x) => `${x},${heightAt(x)}`);
    Object.assign(brush, { fillStyle }).fill(new Path2D(`M0,192 ${ridge.join(" ")} ${SIDE},192`));
  }
  Object.assign(brush, { fillStyle: "white", font: "bold 26px system-ui" }).fillText("A = U S V", 14, 40);
  return planesOf(canvas);
}

/** @param {File} file */
export async function readPicture(file) {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`This browser cannot read ${file.name} as a picture. Try a JPEG or a PNG.`);
  });
  const scale = Math.min(1, SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = element("canvas", { width, height });
  // What is transparent becomes white.
  const brush = Object.assign(brushOf(canvas), { fillStyle: "white", imageSmoothingQuality: "high" });
  brush.fillRect(0, 0, width, height);
  brush.drawImage(bitmap, 0, 0, width, height);
  return planesOf(canvas);
}

/** @type {(canvas: HTMLCanvasElement, picture: Picture) => void} */
export function paint(canvas, { rows, cols, planes }) {
  const area = rows * cols;
  const bytes = new Uint8ClampedArray(4 * area).map((_, at) =>
    at % 4 === 3 ? 255 : planes[(at % 4) * area + (at >> 2)],
  );
  brushOf(Object.assign(canvas, { width: cols, height: rows })).putImageData(new ImageData(bytes, cols), 0, 0);
}
