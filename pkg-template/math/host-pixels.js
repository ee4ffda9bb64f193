// Reads a picture's pixels without WebGPU.

import { CHANNELS, kindOf } from "./textures.js";

const OPAQUE = 255;

/** An image that a `srcset` chose may have more pixels than its size says, and a texture would take only a corner of them. */
export const needsScaling = (/** @type {any} */ source) =>
  kindOf(source) === "HTMLImageElement" && Boolean(source.srcset || source.parentElement?.localName === "picture");

/** @type {(source: any, width: number, height: number) => OffscreenCanvasRenderingContext2D} */
export function copyOnCanvas(source, width, height) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(width, height).getContext("2d")
  );
  if (kindOf(source) === "ImageData") context.putImageData(source, 0, 0);
  else context.drawImage(source, 0, 0, width, height);
  return context;
}

/** Reads them again, if WebGL is there and can take the source. @type {(source: any, pixels: ImageData) => void} */
function readUnmultiplied(source, { data, width, height }) {
  const gl = new OffscreenCanvas(1, 1).getContext("webgl");
  if (!gl) return;
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  if (gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE)
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  // A page may have only a few contexts.
  gl.getExtension("WEBGL_lose_context")?.loseContext();
}

/** @type {(source: any, width: number, height: number) => ImageData} */
export function hostPixelsOf(source, width, height) {
  const pixels = copyOnCanvas(source, width, height).getImageData(0, 0, width, height);
  // A canvas multiplies colours by their alpha, and so loses some that an image or a bitmap still has.
  if (!["HTMLImageElement", "ImageBitmap"].includes(kindOf(source)) || needsScaling(source)) return pixels;
  let alpha = CHANNELS - 1;
  while (pixels.data[alpha] === OPAQUE) alpha += CHANNELS;
  if (alpha < pixels.data.length) readUnmultiplied(source, pixels);
  return pixels;
}
