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
    // The second is the bits of a quarter of full brightness.
    const [Channels, dim] = texture.format === "rgba16float" ? [Uint16Array, 0x3400] : [Uint8Array, 0x40];
    const bytesPerRow = 4 * side * Channels.BYTES_PER_ELEMENT;
    const buffer = device.createBuffer({
      size: side * bytesPerRow,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    const encoder = device.createCommandEncoder();
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [side, side]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const greens = new Channels(buffer.getMappedRange()).filter((_, at) => at % 4 === 1);
    return [...greens.keys()].filter((at) => greens[at] > dim);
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
