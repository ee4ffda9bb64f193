// npx vite examples/edges: blurs a picture that you choose, and finds its edges.

import { init } from "ferroblas";
import { draw, fromImage, scope } from "ferroblas/math";
import { blur, edges } from "./filters.js";

const [chooser, slider] = document.querySelectorAll("input");
const [left, right] = document.querySelectorAll("canvas");
const [status] = document.querySelectorAll("output");

/** Until one is chosen. */
function firstPicture() {
  const canvas = new OffscreenCanvas(480, 320);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(context, { fillStyle: "navy" }).fillRect(0, 0, 480, 320);
  Object.assign(context, { fillStyle: "gold" }).fillRect(120, 80, 240, 160);
  return canvas;
}

/** @type {import("./filters.js").Picture | undefined} */
let picture;

/** @param {() => Promise<Parameters<typeof fromImage>[0]>} [open] Gives a new picture. */
async function show(open) {
  try {
    await init();
    if (open) {
      const next = fromImage(await open());
      picture?.destroy();
      picture = next;
    }
    const [own, spread] = [picture, slider.valueAsNumber];
    if (!own) return;
    const [blurred, slopes] = scope(() => {
      const blurred = blur(own, spread);
      // A blur makes a step gentler, in proportion to its spread.
      return [blurred, edges(blurred, 4 * spread)];
    });
    const drawn = Promise.all([draw(blurred, left), draw(slopes, right)]);
    for (const array of [blurred, slopes]) array.destroy();
    await drawn;
    status.value = `${own.shape[1]} × ${own.shape[0]}`;
  } catch (error) {
    status.value = /** @type {Error} */ (error).message;
  }
}

chooser.onchange = () => {
  const file = chooser.files?.[0];
  if (file) show(() => createImageBitmap(file));
};
slider.oninput = () => show();
show(async () => firstPicture());
