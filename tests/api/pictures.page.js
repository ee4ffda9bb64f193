// Canvases, images and video frames, in a browser.

import assert from "node:assert";
import { test } from "node:test";
import { init } from "ferroblas";
import { array, draw, expr, fromImage, take, toImageData, zeros } from "ferroblas/math";
import { spy } from "../support/devices.js";
import { ON_PROCESSOR } from "../support/engine.js";
import { rejects, same, throws } from "../support/expect.js";

const device = await init();

const JFIF_END = 20;
const [WIDTH, HEIGHT] = [67, 4];
/** It has every alpha, and colours under those that are 0. */
const TRANSLUCENT = Uint8ClampedArray.from(
  { length: 4 * WIDTH * HEIGHT },
  (_, at) => ((at >> 2) * [37, 3, 5, 1][at % 4] + (at % 4 === 3 ? 0 : 90)) % 256,
);
const OPAQUE = TRANSLUCENT.map((byte, at) => (at % 4 === 3 ? 255 : byte));

const bytesOf = (source) => fromImage(source, { dtype: Uint8Array }).read();
const newCanvases = () => [document.createElement("canvas"), new OffscreenCanvas(1, 1)];

function within(found, expected, slack, label) {
  assert.strictEqual(found.length, expected.length, label);
  const wrong = found.findIndex((byte, at) => !(Math.abs(byte - expected[at]) <= slack));
  assert.ok(wrong < 0, `${label}: byte ${wrong} is ${found[wrong]}, not ${expected[wrong]}`);
}

function painted(canvas, data) {
  Object.assign(canvas, { width: WIDTH, height: HEIGHT });
  canvas.getContext("2d").putImageData(new ImageData(data, WIDTH, HEIGHT), 0, 0);
  return canvas;
}

/** What the browser itself takes a canvas to show. */
function shown(source) {
  const context = new OffscreenCanvas(source.width, source.height).getContext("2d");
  context.drawImage(source, 0, 0);
  return context.getImageData(0, 0, source.width, source.height).data;
}

async function imageOf(blob) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  await image.decode();
  return image;
}

/** A canvas would lose the colours of transparent pixels, so this writes the file itself. */
async function pngOf(data) {
  const word = (number) => [24, 16, 8, 0].map((shift) => (number >>> shift) & 255);
  function chunk(name, bytes) {
    const body = [...new TextEncoder().encode(name), ...bytes];
    let crc = ~0;
    for (let bit = 0; bit < 8 * body.length; bit++)
      crc = (crc >>> 1) ^ ((crc ^ (body[bit >> 3] >> (bit % 8))) & 1 && 0xedb88320);
    return [...word(bytes.length), ...body, ...word(~crc)];
  }
  const rows = Array.from({ length: HEIGHT }, (_, row) =>
    Uint8Array.of(0, ...data.subarray(4 * WIDTH * row, 4 * WIDTH * (row + 1))),
  );
  const packed = await new Response(new Blob(rows).stream().pipeThrough(new CompressionStream("deflate"))).bytes();
  const header = chunk("IHDR", [...word(WIDTH), ...word(HEIGHT), 8, 6, 0, 0, 0]);
  const file = [137, 80, 78, 71, 13, 10, 26, 10, ...header, ...chunk("IDAT", packed), ...chunk("IEND", [])];
  return new Blob([Uint8Array.from(file)], { type: "image/png" });
}

test("images, bitmaps and ImageData give their bytes exactly, transparent pixels included", async () => {
  // Firefox multiplies a bitmap's colours by their alpha as it makes it, whatever it is asked.
  const inBitmap = navigator.userAgent.includes("Firefox") ? OPAQUE : TRANSLUCENT;
  // Without a GPU it has no WebGL either, and then only a canvas can read an image.
  const inImage = ON_PROCESSOR ? inBitmap : TRANSLUCENT;
  for (const [source, data] of [
    [await imageOf(await pngOf(inImage)), inImage],
    [new ImageData(TRANSLUCENT, WIDTH, HEIGHT), TRANSLUCENT],
    [await createImageBitmap(await pngOf(inBitmap), { premultiplyAlpha: "none" }), inBitmap],
  ]) {
    const back = await toImageData(fromImage(source));
    assert.ok(back instanceof ImageData && back.width === WIDTH);
    same(back.data, data, String(source));
  }
});

test("an image for a dense screen is scaled to its size, and not cut", async () => {
  const canvas = new OffscreenCanvas(8, 4);
  Object.assign(canvas.getContext("2d"), { fillStyle: "#fff" }).fillRect(4, 0, 4, 4);
  const image = Object.assign(new Image(), { srcset: `${URL.createObjectURL(await canvas.convertToBlob())} 2x` });
  await image.decode();
  const x = fromImage(image, { dtype: Uint8Array });
  assert.deepStrictEqual(x.shape, [2, 4, 4]);
  within(await x.slice`1, ::3, 3`.read(), [0, 255], 2, "alpha");
});

test("a canvas gives what it shows, as it is at the call", async () => {
  for (const canvas of newCanvases()) {
    const reads = [OPAQUE, TRANSLUCENT].map((data) => bytesOf(painted(canvas, data)));
    const expected = canvas.getContext("2d").getImageData(0, 0, WIDTH, HEIGHT).data;
    canvas.getContext("2d").clearRect(0, 0, WIDTH, HEIGHT);
    same(await reads[0], OPAQUE);
    within(await reads[1], expected, 1, String(canvas));
  }
});

test("video frames and videos give their pixels", async () => {
  const frame = new VideoFrame(OPAQUE, { format: "RGBA", codedWidth: WIDTH, codedHeight: HEIGHT, timestamp: 0 });
  const read = bytesOf(frame);
  frame.close();
  same(await read, OPAQUE);
  throws(() => fromImage(frame), "the frame has been closed", "INVALID_ARGUMENT");

  const [canvas, video] = [
    document.createElement("canvas"),
    Object.assign(document.createElement("video"), { muted: true }),
  ];
  throws(() => fromImage(video), "the video has no frame yet", "INVALID_ARGUMENT");
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#f00" });
  const painting = setInterval(() => context.fillRect(0, 0, 300, 150), 20);
  video.srcObject = canvas.captureStream();
  await video.play();
  await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
  clearInterval(painting);
  const x = fromImage(video, { dtype: Uint8Array });
  assert.deepStrictEqual(x.shape, [150, 300, 4]);
  within(await x.at(75, 150).read(), [255, 0, 0, 255], 3, "the video");
});

test("a photo stands as its EXIF says, and colours are converted to sRGB", async () => {
  const canvas = new OffscreenCanvas(32, 16);
  Object.assign(canvas.getContext("2d"), { fillStyle: "#fff" }).fillRect(0, 0, 16, 16);
  const jpeg = await (await canvas.convertToBlob({ type: "image/jpeg" })).bytes();
  // One entry, which says to turn it a quarter clockwise. Its white left half is then at the top.
  const exif = [
    255, 225, 0, 34, 69, 120, 105, 102, 0, 0, 77, 77, 0, 42, 0, 0, 0, 8, 0, 1, 1, 18, 0, 3, 0, 0, 0, 1, 0, 6, 0, 0, 0,
    0, 0, 0,
  ];
  const file = new Blob([jpeg.subarray(0, JFIF_END), Uint8Array.from(exif), jpeg.subarray(JFIF_END)], {
    type: "image/jpeg",
  });
  for (const source of [await imageOf(file), await createImageBitmap(file)]) {
    const x = fromImage(source, { dtype: Uint8Array });
    assert.deepStrictEqual(x.shape, [32, 16, 4], String(source));
    within(await x.slice`4::20, 2::10, 0`.read(), [255, 255, 0, 0], 3, String(source));
  }

  const wide = new OffscreenCanvas(1, 1).getContext("2d", { colorSpace: "display-p3" });
  Object.assign(wide, { fillStyle: "rgb(200 100 50)" }).fillRect(0, 0, 1, 1);
  for (const source of [wide.canvas, wide.getImageData(0, 0, 1, 1)])
    within(await bytesOf(source), [200, 100, 50, 255], 2, String(source));
});

test("draw shows a picture on a new canvas or on one in use, and compiles nothing in the foreground", async () => {
  const used = Object.assign(new OffscreenCanvas(WIDTH, HEIGHT).getContext("2d"), { globalAlpha: 0.5 });
  used.translate(3, 3);
  const calls = await spy(device, ["createComputePipeline"], async () => {
    for (const canvas of [...newCanvases(), used.canvas]) {
      for (const data of [OPAQUE, TRANSLUCENT]) {
        const x = fromImage(new ImageData(data, WIDTH, HEIGHT));
        const drawn = draw(x, canvas);
        expr.into(x)`0`;
        await drawn;
        // A canvas keeps colours multiplied by their alpha.
        const weighed = (bytes) => bytes.map((byte, at) => (at % 4 === 3 ? byte : (byte * bytes[at | 3]) / 255));
        within(weighed(shown(canvas)), weighed(data), data === OPAQUE ? 0 : 1, String(canvas));
      }
    }
  });
  assert.deepStrictEqual([calls.createComputePipeline, used.globalAlpha, used.getTransform().e], [[], 0.5, 3]);
  const [canvas] = newCanvases();
  await Promise.all([draw(zeros([5, 5, 3]), canvas), draw(array([[0.2, 1]]), canvas)]);
  same(await bytesOf(canvas), [51, 51, 51, 255, 255, 255, 255, 255]);
  await rejects(draw(take(zeros([2, 2]), array([5]), { axis: 0 }), canvas), "out of range", "OUT_OF_RANGE");
});

test("a worker draws on a page's canvas, and reads its own", async () => {
  const worker = new Worker(new URL("pictures.worker.js", import.meta.url), { type: "module" });
  const element = document.createElement("canvas");
  const [canvas, bitmap] = [
    element.transferControlToOffscreen(),
    await createImageBitmap(new ImageData(OPAQUE, WIDTH, HEIGHT)),
  ];
  worker.postMessage({ canvas, bitmap }, [canvas, bitmap]);
  const { data } = await new Promise((resolve, reject) =>
    Object.assign(worker, { onmessage: resolve, onerror: reject }),
  );
  worker.terminate();
  assert.deepStrictEqual(
    data,
    OPAQUE.map((byte, at) => (at % 4 === 3 ? byte : 255 - byte)),
  );
  await rejects(draw(zeros([1, 1]), element), "the canvas has been transferred", "INVALID_ARGUMENT");
  throws(() => fromImage(bitmap), "the bitmap has been closed, or transferred");
});

test("mistakes name their cause", async () => {
  const loading = (host) => Object.assign(new Image(), { src: `http://${host}:${location.port}/green.svg` });
  const [own, foreign] = [location.hostname, "localhost"].map(loading);
  throws(() => fromImage(own), "fromImage: the image has not loaded yet", "INVALID_ARGUMENT");
  await Promise.all([own.decode(), foreign.decode()]);
  same(await bytesOf(own), [0, 255, 0, 255, 0, 255, 0, 255]);
  const tainted = new OffscreenCanvas(2, 1);
  tainted.getContext("2d").drawImage(foreign, 0, 0);
  for (const source of [foreign, tainted]) throws(() => fromImage(source), "from another origin", "INVALID_ARGUMENT");
  throws(() => fromImage(new OffscreenCanvas(0, 5)), "the canvas has no pixels");
  throws(
    () => fromImage(new OffscreenCanvas(device.limits.maxTextureDimension2D + 1, 1)),
    "a side has at most",
    "TOO_LARGE",
  );
  const other = document.createElement("canvas");
  other.getContext("bitmaprenderer");
  await rejects(draw(zeros([1, 1]), other), 'a context that is not "2d"');
});
