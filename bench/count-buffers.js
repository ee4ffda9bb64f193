/**
 * Counts the bytes of the buffers that a device makes from now on, until each is destroyed.
 * @param {GPUDevice} device
 */
export function countBuffers(device) {
  const [bytes, createBuffer] = [{ live: 0, most: 0, ever: 0 }, device.createBuffer.bind(device)];
  /** @param {GPUBufferDescriptor} descriptor */
  const counted = (descriptor) => {
    const buffer = createBuffer(descriptor);
    const destroy = buffer.destroy.bind(buffer);
    bytes.live += descriptor.size;
    bytes.ever += descriptor.size;
    bytes.most = Math.max(bytes.most, bytes.live);
    const release = () => {
      bytes.live -= descriptor.size;
      destroy();
    };
    return Object.defineProperty(buffer, "destroy", { value: release });
  };
  Object.defineProperty(device, "createBuffer", { value: counted });
  return bytes;
}
