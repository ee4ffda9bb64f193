// Moves the bytes of a picture between an array and the browser. They go through a texture, and so stay on the GPU.

import { dtypeOfClass, isArrayOf } from "../arrays/dtypes.js";
import { ownRegion } from "../arrays/handles.js";
import { contextOf } from "../contexts.js";
import { failure, invalid, summary } from "../errors.js";
import { isRehearsing } from "../recording.js";
import { allocate, upload } from "./upload.js";

/** @import { AnyArray } from "./composing.js" */

export const CHANNELS = 4;
const FORMAT = "rgba8unorm";
/** A copy between a texture and a buffer needs rows of a multiple of 256 bytes. */
const ROW_PIXELS = 64;
/** WebGPU's flags, which are not globals in every host. The browser may render into a texture to fill it. */
const [COPY_SOURCE, COPY_DESTINATION, RENDER_ATTACHMENT] = [0x01, 0x02, 0x10];
/** A video's `readyState` once it has a frame. */
const HAS_FRAME = 2;

const kindOf = (/** @type {any} */ value) => value?.[Symbol.toStringTag];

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

/** @type {(height: number, width: number, device: GPUDevice) => AnyArray} Bytes that a texture can be copied to or from. */
export function roomForPixels(height, width, device) {
  const most = device.limits.maxTextureDimension2D;
  if (Math.max(height, width) > most)
    throw failure(
      "TOO_LARGE",
      `a picture of ${width} × ${height} is too large for this device: a side has at most ${most} pixels`,
    );
  const shape = [height, Math.ceil(width / ROW_PIXELS) * ROW_PIXELS, CHANNELS];
  return allocate({ shape, dtype: dtypeOfClass(Uint8Array), device }).slice`:, :${width}`;
}

/**
 * Has a copy submitted after all the calls so far.
 * @type {(bytes: AnyArray, isFilled: boolean,
 *   copy: (encoder: GPUCommandEncoder, rows: GPUTexelCopyBufferInfo, size: number[]) => void, after: () => void) => void}
 */
function inTurn(bytes, isFilled, copy, after) {
  const { device, bufferId, shape, strides } = ownRegion(bytes);
  contextOf(device).lend(bufferId, isFilled, (/** @type {GPUBuffer} */ buffer) => {
    const encoder = device.createCommandEncoder();
    copy(encoder, { buffer, bytesPerRow: strides[0] }, [shape[1], shape[0]]);
    device.queue.submit([encoder.finish()]);
    after();
  });
}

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

/** @type {(source: any, texture: GPUTexture, device: GPUDevice) => void} */
function capture(source, texture, device) {
  const { width, height } = texture;
  const copy = (/** @type {any} */ from) =>
    device.queue.copyExternalImageToTexture({ source: from }, { texture }, [width, height]);
  function throughCanvas() {
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d")?.drawImage(source, 0, 0, width, height);
    copy(canvas);
  }
  // An image that a `srcset` chose may have more pixels than its size says, and WebGPU would take only a corner of them.
  if (kindOf(source) === "HTMLImageElement" && (source.srcset || source.parentElement?.localName === "picture"))
    return throughCanvas();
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
  const bytes = roomForPixels(height, width, device);
  if (isRehearsing()) return bytes;
  const texture = takeTexture(device, width, height);
  try {
    capture(source, texture, device);
  } catch (error) {
    texture.destroy();
    const { name, message } = /** @type {Error} */ (error);
    const foreign =
      'the picture is from another origin: serve it with CORS, and set crossOrigin = "anonymous" before src';
    throw failure(
      "INVALID_ARGUMENT",
      name === "SecurityError" ? foreign : `the browser cannot read the picture: ${message}`,
      error,
    );
  }
  inTurn(
    bytes,
    true,
    (encoder, rows, size) => encoder.copyTextureToBuffer({ texture }, rows, size),
    () => keepTexture(device, texture),
  );
  return bytes;
}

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
