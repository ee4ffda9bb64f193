// For pictures.page.js: draws a picture's negative, and answers with what its canvas then holds.

import { init } from "ferroblas";
import { draw, expr, fromImage, toImageData } from "ferroblas/math";

async function negative({ canvas, bitmap }) {
  await init();
  await draw(expr`1 - ${fromImage(bitmap).slice`..., :3`}`, canvas);
  return (await toImageData(fromImage(canvas))).data;
}

globalThis.onmessage = ({ data }) => negative(data).catch(String).then(postMessage);
