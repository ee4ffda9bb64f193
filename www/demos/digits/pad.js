// A pad to draw on, with a pointer or the keyboard.

import { brushOf, element } from "../dom.js";

/** @type {Record<string, number[]>} */
const MOVES = { ArrowLeft: [-14, 0], ArrowRight: [14, 0], ArrowUp: [0, -14], ArrowDown: [0, 14] };

/** @param {HTMLCanvasElement} canvas */
function inkOf(canvas) {
  const { data } = brushOf(canvas).getImageData(0, 0, canvas.width, canvas.height);
  return Float32Array.from({ length: data.length / 4 }, (_, at) => data[4 * at + 3] / 255);
}

/**
 * The drawing as MNIST has its digits: within 20 × 20, with its centre of mass in the middle of 28 × 28.
 * @param {HTMLCanvasElement} canvas
 */
function asDigit(canvas) {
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

/**
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} pen Shows where the keyboard draws.
 * @param {() => void} changed
 */
export function createPad(canvas, pen, changed) {
  const brush = Object.assign(brushOf(canvas), { strokeStyle: "white", lineWidth: 22, lineCap: "round" });
  let [x, y, isDown] = [0, 0, false];

  /** @type {(toX: number, toY: number, draws: boolean) => void} */
  function move(toX, toY, draws) {
    brush.beginPath();
    brush.moveTo(x, y);
    [x, y] = [toX, toY].map((place) => Math.min(Math.max(place, 0), canvas.width));
    brush.lineTo(x, y);
    if (draws) brush.stroke();
    Object.assign(pen.style, { left: `${(100 * x) / canvas.width}%`, top: `${(100 * y) / canvas.width}%` });
  }
  /** @type {(event: PointerEvent, draws: boolean) => void} */
  const follow = ({ offsetX, offsetY }, draws) =>
    move((offsetX * canvas.width) / canvas.clientWidth, (offsetY * canvas.width) / canvas.clientWidth, draws);

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    follow(event, false);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && follow(event, true);
  canvas.onpointerup = changed;
  canvas.onkeydown = (event) => {
    if (event.key !== " " && !MOVES[event.key]) return;
    event.preventDefault();
    if (event.key === " ") isDown = !isDown;
    const [right, down] = MOVES[event.key] ?? [0, 0];
    move(x + right, y + down, isDown);
    changed();
  };
  move(canvas.width / 2, canvas.width / 5, false);

  return {
    digit: () => asDigit(canvas),
    clear() {
      brush.clearRect(0, 0, canvas.width, canvas.height);
      changed();
    },
  };
}
