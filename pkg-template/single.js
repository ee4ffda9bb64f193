// Reads the bits of IEEE single precision.

const single = new Float32Array(1);
const bits = new Uint32Array(single.buffer);

/**
 * The bits of the nearest f32.
 * @param {number} value
 */
export function toSingleBits(value) {
  single[0] = value;
  return bits[0];
}
