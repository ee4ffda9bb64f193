// Puts the bytes of a picture on a canvas.

import { failure, invalid, summary } from "../errors.js";
import { COPY_DESTINATION, FORMAT, inTurn, kindOf, RENDER_ATTACHMENT } from "./textures.js";

/** @import { AnyArray } from "./composing.js" */

/**
 * For each device, a canvas of our own. Pictures go from there to the user's as bitmaps, which stay on the GPU. So that is an
 * ordinary 2D canvas, which can be drawn over and saved, as one of WebGPU's cannot be in every browser.
 * @type {WeakMap<GPUDevice, GPUCanvasContext>}
 */
const easels = new WeakMap();

/** @type {(canvas: any) => CanvasRenderingContext2D} */
export function contextFor(canvas) {
  if (!["HTMLCanvasElement", "OffscreenCanvas"].includes(kindOf(canvas)))
    throw invalid(`canvas must be a canvas or an OffscreenCanvas; received ${summary(canvas)}`);
  let context;
  try {
    context = canvas.getContext("2d");
  } catch (cause) {
    throw failure("INVALID_ARGUMENT", "the canvas has been transferred: draw on its OffscreenCanvas", cause);
  }
  if (context) return context;
  throw invalid('the canvas already has a context that is not "2d": use another canvas');
}

/** @type {(canvas: { width: number, height: number }, size: number[]) => void} Setting even the same size resets a canvas. */
function resize(canvas, [width, height]) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** @type {(bytes: AnyArray, context: CanvasRenderingContext2D) => void} Their colours are multiplied by alpha, as a canvas's are. */
export function present(bytes, context) {
  const { device } = bytes;
  const easel = easels.get(device) ?? /** @type {GPUCanvasContext} */ (new OffscreenCanvas(1, 1).getContext("webgpu"));
  easels.set(device, easel);
  inTurn(
    bytes,
    false,
    (encoder, rows, size) => {
      for (const { canvas } of [easel, context]) resize(canvas, size);
      // Firefox forgets this with each bitmap.
      if (!easel.getConfiguration?.())
        easel.configure({
          device,
          format: FORMAT,
          usage: COPY_DESTINATION | RENDER_ATTACHMENT,
          alphaMode: "premultiplied",
        });
      encoder.copyBufferToTexture(rows, { texture: easel.getCurrentTexture() }, size);
    },
    () => {
      const bitmap = /** @type {OffscreenCanvas} */ (easel.canvas).transferToImageBitmap();
      // Whatever its owner has set, such as a transform, must neither change the picture nor be lost.
      context.save();
      context.resetTransform();
      Object.assign(context, {
        globalAlpha: 1,
        globalCompositeOperation: "copy",
        filter: "none",
        shadowColor: "transparent",
      });
      context.drawImage(bitmap, 0, 0);
      context.restore();
      bitmap.close();
    },
  );
}

/** @type {(pixels: ImageData, context: CanvasRenderingContext2D) => void} The same from the host. */
export function presentPixels(pixels, context) {
  resize(context.canvas, [pixels.width, pixels.height]);
  context.putImageData(pixels, 0, 0);
}
