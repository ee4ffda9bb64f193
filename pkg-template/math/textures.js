// The bytes of a picture go between an array and the browser through a texture, and so stay on the GPU. Both directions share this.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { ownRegion } from "../arrays/handles.js";
import { contextOf } from "../contexts.js";
import { failure } from "../errors.js";
import { allocate } from "./upload.js";

/** @import { AnyArray } from "./composing.js" */

export const CHANNELS = 4;
export const FORMAT = "rgba8unorm";
/** A copy between a texture and a buffer needs rows of a multiple of 256 bytes. */
const ROW_PIXELS = 64;
/** WebGPU's flags, which are not globals in every host. The browser may render into a texture to fill it. */
export const COPY_SOURCE = 0x01;
export const COPY_DESTINATION = 0x02;
export const RENDER_ATTACHMENT = 0x10;

export const kindOf = (/** @type {any} */ value) => value?.[Symbol.toStringTag];

/** @type {(height: number, width: number, device: GPUDevice) => void} */
export function checkSides(height, width, device) {
  const most = device.limits.maxTextureDimension2D;
  if (Math.max(height, width) > most)
    throw failure(
      "TOO_LARGE",
      `a picture of ${width} × ${height} is too large for this device: a side has at most ${most} pixels`,
    );
}

/** @type {(height: number, width: number, device: GPUDevice) => AnyArray} Bytes that a texture can be copied to or from. */
export function roomForPixels(height, width, device) {
  const shape = [height, Math.ceil(width / ROW_PIXELS) * ROW_PIXELS, CHANNELS];
  return allocate({ shape, dtype: dtypeOfClass(Uint8Array), device }).slice`:, :${width}`;
}

/**
 * Has a copy submitted after all the calls so far.
 * @type {(bytes: AnyArray, isFilled: boolean,
 *   copy: (encoder: GPUCommandEncoder, rows: GPUTexelCopyBufferInfo, size: number[]) => void, after: () => void) => void}
 */
export function inTurn(bytes, isFilled, copy, after) {
  const { device, bufferId, shape, strides } = ownRegion(bytes);
  contextOf(device).lend(bufferId, isFilled, (/** @type {GPUBuffer} */ buffer) => {
    const encoder = device.createCommandEncoder();
    copy(encoder, { buffer, bytesPerRow: strides[0] }, [shape[1], shape[0]]);
    device.queue.submit([encoder.finish()]);
    after();
  });
}
