// Brings pictures in from the browser, and shows arrays as pictures. A picture is height × width × channels.

import { dtypeOfClass } from "../arrays/dtypes.js";
import { ownRegion } from "../arrays/handles.js";
import { shown } from "../arrays/shapes.js";
import { isProcessor } from "../contexts.js";
import { during, invalid } from "../errors.js";
import { isRehearsing, refuseIfRecording } from "../recording.js";
import { watcher } from "../watching.js";
import { bytesOf } from "./capturing.js";
import { composed, operand } from "./composing.js";
import { deviceOf } from "./compute.js";
import { anyExpr as expr, exprAs } from "./expr.js";
import { contextFor, present, presentPixels } from "./presenting.js";
import { isInteger, typeOf } from "./promotion.js";
import { scope } from "./scope.js";
import { CHANNELS, checkSides, roomForPixels } from "./textures.js";
import { allocate } from "./upload.js";

/**
 * @import { AnyArray } from "./composing.js"
 * @import * as T from "./signal-types.js"
 * @import { NdArray, RealArray } from "./types.js"
 */

const BRIGHTEST = 255;

/** @type {(dtype: import("../arrays/dtypes.js").Dtype) => number} What stands for full brightness. */
const whiteOf = (dtype) => (isInteger(dtype) ? BRIGHTEST : 1);

/**
 * Makes an array from a picture that the browser has.
 *
 * It cannot be recorded. To feed a program, pass `out` between its runs.
 * @param source A canvas, an `OffscreenCanvas`, an image, an `ImageBitmap`, a video, a `VideoFrame` or `ImageData`; or
 *   `{ data, width, height }`. It is taken as it is at the call, so a frame may be closed at once. For a file, use
 *   `await createImageBitmap(file)`.
 * @returns Height × width × 4: red, green, blue and alpha. They run from 0 to 1 in f32, or with an integer `dtype` from
 *   0 to 255.
 * @throws `INVALID_ARGUMENT` for an image that has not loaded, a video without a frame, a closed frame or bitmap, or a
 *   picture from another origin without CORS.
 * @throws `TOO_LARGE` if a side is over the device's `maxTextureDimension2D`, which is 8,192 or more on most.
 *   `ImageData` has only the limits of an array.
 * @python matplotlib.pyplot.imread
 * @job read an image, pixels, webcam, video frame
 * @example
 * const picture = fromImage({ width: 1, height: 1, data: Uint8ClampedArray.of(255, 0, 51, 255) });
 * console.log(await picture.toArray()); // ≈ [[[1, 0, 0.2, 1]]]
 * @type {T.FromImage}
 */
export const fromImage = /* @__PURE__ */ composed("fromImage", 1, ["dtype", "device", "out"], (options, source) => {
  if (!isRehearsing()) refuseIfRecording("fromImage");
  const { out, dtype: Class = out?.dtype ?? Float32Array } = options;
  const bytes = bytesOf(source, deviceOf([out], options.device));
  return exprAs(Class)`${bytes} / ${BRIGHTEST / whiteOf(dtypeOfClass(Class))}`;
});

/** @type {(given: unknown, name: string) => AnyArray} As height × width × channels. */
function pictureOf(given, name) {
  const x = operand(given);
  watcher?.read(name, ownRegion(x));
  if (typeOf(x).Complex) throw invalid("x must be real: use abs() or re() in an expression");
  if (!(x.ndim === 2 || (x.ndim === 3 && [1, 3, CHANNELS].includes(x.shape[2]))) || x.size === 0)
    throw invalid(
      `x must be height × width, or that × 1, 3 or 4 channels, and not empty; received shape ${shown(x.shape)}`,
    );
  return x.ndim === 2 ? x.slice`..., None` : x;
}

/** @type {(x: AnyArray, bytes: AnyArray, isPremultiplied: boolean) => void} */
function toBytes(x, bytes, isPremultiplied) {
  const scale = BRIGHTEST / whiteOf(typeOf(x));
  if (x.shape[2] === 1) expr.into(bytes)`col == 3 ? ${BRIGHTEST} : ${x} * ${scale}`;
  else if (x.shape[2] < CHANNELS) {
    expr.into(bytes)`${BRIGHTEST}`;
    expr.into(bytes.slice`..., :3`)`${x} * ${scale}`;
  } else if (isPremultiplied) {
    expr.into(bytes)`
      const own = round(min(max(${x} * ${scale}, 0), 255));
      const alpha = round(min(max(${x.slice`..., 3:`} * ${scale}, 0), 255));
      col == 3 ? own : own * alpha * ${1 / BRIGHTEST}`;
  } else expr.into(bytes)`${x} * ${scale}`;
}

/** @type {(picture: AnyArray, name: string) => Promise<ImageData>} */
function pixelsOf(picture, name) {
  const [height, width] = picture.shape;
  const bytes = allocate({
    shape: [height, width, CHANNELS],
    dtype: dtypeOfClass(Uint8ClampedArray),
    device: picture.device,
  });
  toBytes(picture, bytes, false);
  return ownRegion(bytes)
    .read(undefined, name)
    .then((data) =>
      globalThis.ImageData ? new ImageData(data, width, height) : /** @type {any} */ ({ data, width, height }),
    );
}

/**
 * Shows an array as a picture, on a canvas.
 *
 * What is beyond the range of colours goes to its nearer end, and NaN to 0. It cannot be recorded.
 * @param {NdArray<RealArray>} x Height × width for grey, or that × 1, 3 or 4 channels. Floats run from 0 to 1, and
 *   integers from 0 to 255. It is taken as it is at the call.
 * @param {T.Canvas} canvas A canvas or an `OffscreenCanvas`, which takes the picture's size. It stays an ordinary 2D
 *   canvas, which you can draw over and save.
 * @returns {Promise<void>} A promise that resolves once it is drawn. If x is spoiled it rejects, and the canvas holds
 *   nonsense.
 * @throws `INVALID_ARGUMENT` if the canvas has another kind of context.
 * @throws `TOO_LARGE` if a side is over the device's `maxTextureDimension2D`.
 * @python matplotlib.pyplot.imshow
 * @job show an image, display, render
 * @example
 * const canvas = new OffscreenCanvas(1, 1);
 * await draw(array([[0, 1]]), canvas);
 * console.log(canvas.getContext("2d").getImageData(0, 0, 2, 1).data); // → [0, 0, 0, 255, 255, 255, 255, 255]
 */
export async function draw(x, canvas) {
  if (!isRehearsing()) refuseIfRecording("draw");
  const drawn = during("draw", () =>
    scope(() => {
      const picture = pictureOf(x, "draw");
      const [height, width] = picture.shape;
      const context = contextFor(canvas);
      checkSides(height, width, picture.device);
      if (isProcessor(picture.device) && !isRehearsing())
        return { done: pixelsOf(picture, "draw").then((pixels) => presentPixels(pixels, context)) };
      const bytes = roomForPixels(height, width, picture.device);
      toBytes(picture, bytes, true);
      if (isRehearsing()) return {};
      present(bytes, context);
      // Reading one pixel tells whether anything on the way has failed.
      return { done: ownRegion(bytes.at(0, 0)).read(undefined, "draw") };
    }),
  );
  await drawn.done;
}

/**
 * Reads an array back as the pixels of a picture.
 * @param {NdArray<RealArray>} x As for `draw`: height × width for grey, or that × 1, 3 or 4 channels. Floats run from 0
 *   to 1, and integers from 0 to 255. It is taken as it is at the call.
 * @returns {Promise<T.Pixels>} A promise of `ImageData`. Where there is no such class, as in Node, it is
 *   `{ data, width, height }`.
 * @throws `INVALID_ARGUMENT` if x is complex or empty, or has another shape.
 * @python none
 * @example
 * const { width, data } = await toImageData(array([[0.2, 1]]));
 * console.log(width, data); // → 2 [51, 51, 51, 255, 255, 255, 255, 255]
 */
export async function toImageData(x) {
  refuseIfRecording("toImageData");
  return during("toImageData", () => scope(() => ({ pixels: pixelsOf(pictureOf(x, "toImageData"), "toImageData") })))
    .pixels;
}
