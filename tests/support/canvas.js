/** A headless browser on a software adapter cannot show a canvas. So the page draws on a texture, which can be read. */
export function replaceCanvas(side) {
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
