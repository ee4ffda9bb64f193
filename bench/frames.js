// Takes video frames in, blurs them and draws them, in a page.

import { init } from "ferroblas";
import { draw, expr, fromImage, scope, signal, sum } from "ferroblas/math";
import { check } from "./cases/case.js";
import { finish } from "./contenders/ferroblas.js";
import { measureBatches } from "./measure.js";

const [WIDTH, HEIGHT] = [1920, 1080];
const [TAPS, SPREAD] = [9, 2];

/** Its left half is black, and its right half white. A frame from a canvas is on the GPU, as a hardware decoder's is. */
async function frameOf(/** @type {boolean} */ isOnGpu) {
  const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
  const luma = new Uint8Array((WIDTH * HEIGHT * 3) / 2).map((_, at) =>
    at >= WIDTH * HEIGHT ? 128 : at % WIDTH < WIDTH / 2 ? 16 : 235,
  );
  const decoded = new VideoFrame(luma, { format: "I420", codedWidth: WIDTH, codedHeight: HEIGHT, timestamp: 0 });
  if (!isOnGpu) return decoded;
  await draw(fromImage(decoded), canvas);
  decoded.close();
  return new VideoFrame(canvas, { timestamp: 0 });
}

/** The ms that the browser itself needs: plain WebGPU copies the frame to a canvas, with no blur. */
export async function copyFrames() {
  const [device, source] = [await init(), await frameOf(true)];
  const context = /** @type {GPUCanvasContext} */ (new OffscreenCanvas(WIDTH, HEIGHT).getContext("webgpu"));
  context.configure({
    device,
    format: "rgba8unorm",
    usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT,
  });
  function show(/** @type {number} */ count) {
    for (let at = 0; at < count; at++) {
      device.queue.copyExternalImageToTexture({ source }, { texture: context.getCurrentTexture() }, [WIDTH, HEIGHT]);
      /** @type {OffscreenCanvas} */ (context.canvas).transferToImageBitmap().close();
    }
  }
  return (await measureBatches(show, () => finish(device), 2)).map((time) => 1000 * time);
}

/**
 * The ms for a frame, where the next is taken in while one is being drawn.
 * @param {boolean} isOnGpu
 */
export async function blurFrames(isOnGpu) {
  await init();
  const [frame, bell] = [await frameOf(isOnGpu), signal.gaussian(TAPS, SPREAD)];
  const [weights, canvas] = [expr`${bell} / ${sum(bell)}`, new OffscreenCanvas(1, 1)];
  /** @type {(x: any, axes: 0 | 1) => any} */
  const blurred = (x, axes) => signal.convolve(x, weights, { axes, mode: "same" });
  async function show(/** @type {number} */ count) {
    let last;
    for (let at = 0; at < count; at++) {
      const picture = scope(() => blurred(blurred(fromImage(frame), 0), 1));
      const drawn = draw(picture, canvas);
      picture.destroy();
      await last;
      last = drawn;
    }
    await last;
  }
  const seconds = await measureBatches(show, async () => {}, 2);
  const [found, [middle]] = [
    await fromImage(canvas)
      .at(HEIGHT / 2, WIDTH / 2)
      .read(),
    await weights.subarray(TAPS >> 1).read(),
  ];
  check(Math.abs(Number(found[1]) - (1 + middle) / 2) < 0.02, `the edge is ${found[1]}`);
  return seconds.map((time) => 1000 * time);
}
