// Takes the bytes of a picture from the browser.

import { dtypeOfClass, isArrayOf } from "../arrays/dtypes.js";
import { isProcessor } from "../contexts.js";
import { failure, invalid, summary } from "../errors.js";
import { isRehearsing } from "../recording.js";
import { copyOnCanvas, hostPixelsOf, needsScaling } from "./host-pixels.js";
import {
  CHANNELS,
  COPY_DESTINATION,
  COPY_SOURCE,
  checkSides,
  FORMAT,
  inTurn,
  kindOf,
  RENDER_ATTACHMENT,
  roomForPixels,
} from "./textures.js";
import { upload } from "./upload.js";

/** @import { AnyArray } from "./composing.js" */

/** A video's `readyState` once it has a frame. */
const HAS_FRAME = 2;

/**
 * For each kind of source, its width and height; and what is wrong with it if it has none.
 * @type {Record<string, [size: (source: any) => number[], fault: string]>}
 */
const SOURCES = {
  HTMLCanvasElement: [({ width, height }) => [width, height], "the canvas has no pixels"],
  OffscreenCanvas: [({ width, height }) => [width, height], "the canvas has no pixels, or has been transferred"],
  ImageData: [({ width, height }) => [width, height], "it has no pixels"],
  ImageBitmap: [({ width, height }) => [width, height], "the bitmap has been closed, or transferred"],
  VideoFrame: [(frame) => [frame.displayWidth, frame.displayHeight], "the frame has been closed, or transferred"],
  HTMLImageElement: [
    (image) => [image.complete ? image.naturalWidth : 0, image.naturalHeight],
    "the image has not loaded yet, or has failed to: await image.decode() first",
  ],
  HTMLVideoElement: [
    (video) => [video.readyState >= HAS_FRAME ? video.videoWidth : 0, video.videoHeight],
    "the video has no frame yet: wait for its loadeddata event",
  ],
};

/**
 * Making a texture can take longer than filling it, so each device's last one waits a while for a next frame.
 * @type {WeakMap<GPUDevice, { texture: GPUTexture, timer: ReturnType<typeof setTimeout> }>}
 */
const idle = new WeakMap();
const IDLE_MS = 1000;

/** @param {GPUDevice} device */
function takeIdle(device) {
  const waiting = idle.get(device);
  clearTimeout(waiting?.timer);
  idle.delete(device);
  return waiting?.texture;
}

/** @type {(device: GPUDevice, texture: GPUTexture) => void} */
function keepTexture(device, texture) {
  takeIdle(device)?.destroy();
  idle.set(device, { texture, timer: setTimeout(() => takeIdle(device)?.destroy(), IDLE_MS) });
}

/** @type {(device: GPUDevice, width: number, height: number) => GPUTexture} */
function takeTexture(device, width, height) {
  const last = takeIdle(device);
  if (last?.width === width && last.height === height) return last;
  last?.destroy();
  return device.createTexture({
    size: [width, height],
    format: FORMAT,
    usage: COPY_SOURCE | COPY_DESTINATION | RENDER_ATTACHMENT,
  });
}

/** @type {<T>(read: () => T) => T} Gives the browser's refusal of a picture in our words. */
function reading(read) {
  try {
    return read();
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    const foreign =
      'the picture is from another origin: serve it with CORS, and set crossOrigin = "anonymous" before src';
    throw failure(
      "INVALID_ARGUMENT",
      name === "SecurityError" ? foreign : `the browser cannot read the picture: ${message}`,
      error,
    );
  }
}

/** @type {(source: any, texture: GPUTexture, device: GPUDevice) => void} */
function capture(source, texture, device) {
  const { width, height } = texture;
  const copy = (/** @type {any} */ from) =>
    device.queue.copyExternalImageToTexture({ source: from }, { texture }, [width, height]);
  const throughCanvas = () => copy(copyOnCanvas(source, width, height).canvas);
  if (needsScaling(source)) return throughCanvas();
  try {
    copy(source);
  } catch (error) {
    // Firefox's WebGPU takes no video, and Chromium's not every kind. Their canvases do.
    if (!kindOf(source).includes("Video")) throw error;
    throughCanvas();
  }
}

/** @type {(source: any, device: GPUDevice) => AnyArray} From `ImageData` that needs no converting. */
function fromData({ data, width, height }, device) {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0) || data.length !== width * height * CHANNELS)
    throw invalid(
      `data must have 4 bytes for each of ${summary(width)} × ${summary(height)} pixels; it has ${data.length}`,
    );
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.length);
  return upload({ shape: [height, width, CHANNELS], dtype: dtypeOfClass(Uint8Array), device }, bytes);
}

/** @type {(source: any, device: GPUDevice) => AnyArray} As the source is now. */
export function bytesOf(source, device) {
  const hasBytes = [Uint8ClampedArray, Uint8Array].some((Class) => isArrayOf(source?.data, Class));
  if (hasBytes && (source.colorSpace ?? "srgb") === "srgb") return fromData(source, device);
  if (!Object.hasOwn(SOURCES, kindOf(source))) {
    const advice = ["Blob", "File"].includes(kindOf(source)) ? ". Use await createImageBitmap(…)" : "";
    throw invalid(
      `source must be a canvas, an image, a bitmap, a video, a video frame or ImageData; received ${summary(source)}${advice}`,
    );
  }
  const [sizeOf, fault] = SOURCES[kindOf(source)];
  const [width, height] = sizeOf(source);
  if (!(width > 0 && height > 0)) throw invalid(fault);
  checkSides(height, width, device);
  if (isProcessor(device) && !isRehearsing())
    return fromData(
      reading(() => hostPixelsOf(source, width, height)),
      device,
    );
  const bytes = roomForPixels(height, width, device);
  if (isRehearsing()) return bytes;
  const texture = takeTexture(device, width, height);
  try {
    reading(() => capture(source, texture, device));
  } catch (error) {
    texture.destroy();
    throw error;
  }
  inTurn(
    bytes,
    true,
    (encoder, rows, size) => encoder.copyTextureToBuffer({ texture }, rows, size),
    () => keepTexture(device, texture),
  );
  return bytes;
}
