// A pad to draw on, with a pointer or the keyboard.

import { brushOf } from "./dom.js";

/** @type {Record<string, number[]>} */
const MOVES = { ArrowLeft: [-14, 0], ArrowRight: [14, 0], ArrowUp: [0, -14], ArrowDown: [0, 14] };

/**
 * The brush's colour and width are those of the canvas's context.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} pen Shows where the keyboard draws.
 * @param {() => void} changed
 */
export function createPad(canvas, pen, changed) {
  const brush = Object.assign(brushOf(canvas), { lineCap: "round" });
  let [x, y, isDown] = [0, 0, false];

  /** @type {(toX: number, toY: number, draws: boolean) => void} */
  function move(toX, toY, draws) {
    brush.beginPath();
    brush.moveTo(x, y);
    [x, y] = [toX, toY].map((place) => Math.min(Math.max(place, 0), canvas.width));
    // A line of no length would not be drawn.
    brush.lineTo(x + 0.01, y);
    if (draws) brush.stroke();
    Object.assign(pen.style, { left: `${(100 * x) / canvas.width}%`, top: `${(100 * y) / canvas.width}%` });
    if (draws) changed();
  }
  /** @type {(event: PointerEvent, draws: boolean) => void} */
  const follow = ({ offsetX, offsetY }, draws) =>
    move((offsetX * canvas.width) / canvas.clientWidth, (offsetY * canvas.width) / canvas.clientWidth, draws);

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    follow(event, false);
    follow(event, true);
  };
  canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && follow(event, true);
  canvas.onkeydown = (event) => {
    if (event.key !== " " && !MOVES[event.key]) return;
    event.preventDefault();
    if (event.key === " ") isDown = !isDown;
    const [right, down] = MOVES[event.key] ?? [0, 0];
    move(x + right, y + down, isDown);
  };
  move(canvas.width / 2, canvas.width / 5, false);

  return {
    brush,
    clear() {
      brush.clearRect(0, 0, canvas.width, canvas.height);
      changed();
    },
  };
}
