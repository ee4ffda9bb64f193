// Pictures as bytes, which need no browser. pictures.page.js has canvases, images and frames.

import assert from "node:assert";
import { test } from "node:test";
import { init, record } from "ferroblas";
import { array, draw, expr, fromImage, take, toImageData, zeros } from "ferroblas/math";
import { holds, rejects, SINGLE, same, throws } from "../support/expect.js";

await init();

/** Every byte in every channel, with each alpha. */
const data = Uint8ClampedArray.from({ length: 4 * 3 * 87 }, (_, at) => ((at >> 2) * [1, 3, 5, 7][at % 4]) % 256);
const PICTURE = { data, width: 87, height: 3 };

test("bytes come back exactly, through floats or integers", async () => {
  for (const dtype of [undefined, Float64Array, Uint8Array]) {
    const x = fromImage(PICTURE, { dtype });
    assert.deepStrictEqual([x.shape, x.dtype], [[3, 87, 4], dtype ?? Float32Array]);
    await holds(
      x,
      x.dtype.from(data, (byte) => (dtype === Uint8Array ? byte : byte / 255)),
    );
    const back = await toImageData(x);
    assert.deepStrictEqual([back.width, back.height, back.data.constructor], [87, 3, Uint8ClampedArray]);
    same(back.data, data);
  }
  const out = zeros([3, 87, 4], { dtype: Uint8Array });
  assert.strictEqual(fromImage(PICTURE, { out }), out);
  await holds(out, data);
});

test("grey and RGB are opaque, and what is out of range goes to the nearer end", async () => {
  const grey = array(
    [
      [-1, 0.2],
      [7, Number.NaN],
    ],
    SINGLE,
  );
  same(
    (await toImageData(grey.T)).data,
    [0, 255, 51, 0].flatMap((level) => [level, level, level, 255]),
  );
  same((await toImageData(fromImage(PICTURE).slice`:1, 1:3, :3`)).data, [1, 3, 5, 255, 2, 6, 10, 255]);
});

test("mistakes name their cause, and a spoiled picture is a rejection", async () => {
  const x = zeros([2, 2]);
  throws(() => fromImage("photo.jpg"), "fromImage: source must be a canvas", "INVALID_ARGUMENT");
  throws(() => fromImage(new Blob()), "Use await createImageBitmap");
  throws(() => fromImage({ ...PICTURE, height: 4 }), "data must have 4 bytes for each of 87 × 4 pixels");
  await rejects(toImageData(zeros([3, 8, 8])), "toImageData: x must be height × width, or that × 1, 3 or 4 channels");
  await rejects(toImageData(zeros([0, 2])), "not empty");
  await rejects(toImageData(expr`${x} * I`), "x must be real");
  await rejects(draw(x, {}), "draw: canvas must be a canvas or an OffscreenCanvas");
  await rejects(toImageData(take(x, array([5]), { axis: 0 })), "out of range", "OUT_OF_RANGE");
  await rejects(
    record(x.device, () => void fromImage(PICTURE)),
    "fromImage needs the host",
  );
});
