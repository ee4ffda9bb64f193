// Blurs a picture P to L·P·Lᵀ and solves for P again, in each precision.

import { dtrmm, dtrsm, strmm, strsm } from "ferroblas";
import { brushOf, element, reporting } from "./dom.js";

const N = 192;

function drawPicture() {
  const brush = brushOf(element("canvas", { width: N, height: N }));
  Object.assign(brush, { fillStyle: "white", strokeStyle: "white", textAlign: "center", font: "bold 64px system-ui" });
  brush.fillText("f64", N / 2, N / 2 + 22);
  for (let radius = 62; radius < 140; radius += 7)
    brush.stroke(new Path2D(`M${N / 2 - radius},${N / 2} a${radius},${radius} 0 1 0 0,-0.01`));
  const { data } = brush.getImageData(0, 0, N, N);
  return Float64Array.from({ length: N * N }, (_, at) => data[4 * at + 3] / 255);
}

/**
 * Each pass is a running average, and makes the matrix nine times worse conditioned.
 * @param {number} passes
 */
function blurMatrix(passes) {
  const weights = Array.from({ length: N }, (_, at) => Number(at === 0));
  for (let pass = 0; pass < passes; pass++) {
    for (let at = 0; at < N; at++) weights[at] = 0.2 * weights[at] + 0.8 * (weights[at - 1] ?? 0);
  }
  return Float64Array.from({ length: N * N }, (_, at) => weights[Math.floor(at / N) - (at % N)] ?? 0);
}

/** @type {(canvas: HTMLCanvasElement, values: ArrayLike<number>) => void} */
function paint(canvas, values) {
  const bytes = Uint8ClampedArray.from({ length: 4 * N * N }, (_, at) => 255 * (at % 4 === 3 ? 1 : values[at >> 2]));
  brushOf(Object.assign(canvas, { width: N, height: N })).putImageData(new ImageData(bytes, N), 0, 0);
}

/** @type {import("./dom.js").Start} */
export function start({ device, section, fields, status }) {
  const [picture, canvases, outputs] = [
    drawPicture(),
    section.querySelectorAll("canvas"),
    section.querySelectorAll("output"),
  ];

  /** @type {(routine: Function, L: ArrayLike<number>, P: ArrayLike<number>) => Promise<ArrayLike<number>>} */
  async function onBothSides(routine, L, P) {
    const { B } = await routine(device, "left", "lower", "no-transpose", "non-unit", N, N, 1, L, N, P, N);
    return (await routine(device, "right", "lower", "transpose", "non-unit", N, N, 1, L, N, B, N)).B;
  }

  fields.passes.onchange = reporting(status, async () => {
    const [passes, precisions] = [
      fields.passes.value,
      /** @type {const} */ ([
        [Float32Array, strmm, strsm],
        [Float64Array, dtrmm, dtrsm],
      ]),
    ];
    status.textContent = "Working…";
    for (const [at, [Type, multiply, solve]] of precisions.entries()) {
      const L = new Type(blurMatrix(Number(passes)));
      const blurred = await onBothSides(multiply, L, new Type(picture));
      const restored = await onBothSides(solve, L, blurred);
      if (passes !== fields.passes.value) return;
      paint(canvases[0], blurred);
      paint(canvases[1 + at], restored);
      const error = picture.reduce((most, value, i) => Math.max(most, Math.abs(value - restored[i])), 0);
      outputs[at].value = `Largest error: ${error.toPrecision(2)}`;
    }
    status.textContent = `Blurred ${passes === "1" ? "once" : `${passes} times`}. Black is 0 and white is 1.`;
  });
  fields.passes.onchange();
}
