import assert from "node:assert";
import { test } from "node:test";
import { createServer } from "vite";
import { launch, visit } from "../support/browser.js";

const SIDE = 256;

/** A headless browser on a software adapter cannot show a canvas. So the page draws on a texture, which can be read. */
function replaceCanvas(side) {
  let device;
  let texture;
  GPUCanvasContext.prototype.configure = ({ format, ...options }) => {
    device = options.device;
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    texture = device.createTexture({ size: [side, side], format, usage });
  };
  GPUCanvasContext.prototype.getCurrentTexture = () => texture;
  // Showing a frame is what would keep the page from running ahead of the GPU.
  const request = requestAnimationFrame;
  globalThis.requestAnimationFrame = (draw) =>
    Promise.resolve(device?.queue.onSubmittedWorkDone()).then(() => request(draw));
  globalThis.brightPixels = async () => {
    if (!texture) return [];
    const buffer = device.createBuffer({
      size: 4 * side * side,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * side }, [side, side]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const pixels = new Uint32Array(buffer.getMappedRange());
    return [...pixels.keys()].filter((at) => (pixels[at] & 0xff00) > 0x4000);
  };
}

test("three.js draws the points, and they move", { timeout: 300_000 }, async (t) => {
  const server = await createServer({
    root: "examples/points",
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  const browser = await launch();
  t.after(() => Promise.all([browser.close(), server.close()]));
  await server.listen();
  const { page, errors } = await visit(browser, server.resolvedUrls.local[0], async (page) => {
    await page.setViewport({ width: SIDE, height: SIDE });
    await page.evaluateOnNewDocument(replaceCanvas, SIDE);
  });
  await page.waitForFunction("brightPixels().then((bright) => (globalThis.first = new Set(bright)).size > 5000)");
  await page.waitForFunction("brightPixels().then((bright) => bright.filter((at) => !first.has(at)).length > 1000)");
  assert.ok((await page.evaluate("first.size")) < SIDE ** 2 / 2);
  assert.deepStrictEqual(errors, []);
});
