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
 * The red, green, blue and alpha of a canvas, an image, a bitmap, a video, a video frame or `ImageData`, as height × width × 4.
 * They run from 0 to 1 in f32, or with an integer `dtype` from 0 to 255.
 * @function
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
 * Shows grey, RGB or RGBA on a canvas, which takes the picture's size. Floats run from 0 to 1, and integers from 0 to 255. It
 * takes x as it is at the call, and resolves once that is drawn.
 * @param {NdArray<RealArray>} x
 * @param {T.Canvas} canvas
 * @returns {Promise<void>}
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
 * The same picture as `ImageData`. Where there is no such class, as in Node, it is an object with the same members.
 * @param {NdArray<RealArray>} x
 * @returns {Promise<T.Pixels>}
 */
export async function toImageData(x) {
  refuseIfRecording("toImageData");
  return during("toImageData", () => scope(() => ({ pixels: pixelsOf(pictureOf(x, "toImageData"), "toImageData") })))
    .pixels;
}
