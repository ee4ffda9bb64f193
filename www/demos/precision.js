// Blurs a picture P to L·P·Lᵀ and solves for P again, in each precision.

import { dtrmm, dtrsm, strmm, strsm } from "ferroblas";
import { brushOf, element } from "./dom.js";
import { latest } from "./work.js";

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
export function start({ device, form, fields, status }) {
  const [picture, canvases, outputs] = [
    drawPicture(),
    form.querySelectorAll("canvas"),
    form.querySelectorAll("output"),
  ];

  /** @type {(routine: Function, L: ArrayLike<number>, P: ArrayLike<number>) => Promise<ArrayLike<number>>} */
  async function onBothSides(routine, L, P) {
    const { B } = await routine(device, "left", "lower", "no-transpose", "non-unit", N, N, 1, L, N, P, N);
    return (await routine(device, "right", "lower", "transpose", "non-unit", N, N, 1, L, N, B, N)).B;
  }

  /** @type {(blur: Float64Array, Type: typeof Float32Array | typeof Float64Array, multiply: Function, solve: Function) => Promise<ArrayLike<number>[]>} */
  async function blurAndRestore(blur, Type, multiply, solve) {
    const L = new Type(blur);
    const blurred = await onBothSides(multiply, L, new Type(picture));
    return [blurred, await onBothSides(solve, L, blurred)];
  }

  fields.passes.oninput = latest(status, async () => {
    const passes = fields.passes.valueAsNumber;
    const blur = blurMatrix(passes);
    const [[, single], [blurred, double]] = await Promise.all([
      blurAndRestore(blur, Float32Array, strmm, strsm),
      blurAndRestore(blur, Float64Array, dtrmm, dtrsm),
    ]);
    paint(canvases[0], blurred);
    for (const [at, restored] of [single, double].entries()) {
      paint(canvases[1 + at], restored);
      const error = picture.reduce((most, value, i) => Math.max(most, Math.abs(value - restored[i])), 0);
      outputs[at].value = `Largest error: ${error.toPrecision(2)}`;
    }
    return `Blurred ${passes === 1 ? "once" : `${passes} times`}. Black is 0 and white is 1.`;
  });
  fields.passes.oninput();
}
