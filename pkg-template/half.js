// Converts between numbers and the bits of IEEE half precision.

/**
 * The bits of the nearest f16, ties to even.
 * @param {number} value
 */
export function toHalf(value) {
  if (Number.isNaN(value)) return 0x7e00;
  const magnitude = Math.min(Math.abs(value), 2 ** 16);
  const exponent = Math.max(Math.floor(Math.log2(magnitude)), -14);
  const scaled = magnitude * 2 ** (10 - exponent);
  const whole = scaled % 1 === 0.5 ? 2 * Math.round(scaled / 2) : Math.round(scaled);
  return (value < 0 || Object.is(value, -0) ? 0x8000 : 0) | (((exponent + 14) << 10) + whole);
}

/** What the last bit is worth, for each sign and exponent. */
const UNITS = Float64Array.from({ length: 64 }, (_, top) => (top < 32 ? 1 : -1) * 2 ** (Math.max(top & 31, 1) - 25));

/** @param {number} bits */
export function fromHalf(bits) {
  const field = (bits >> 10) & 31;
  if (field === 31) return bits & 1023 ? Number.NaN : UNITS[bits >> 10] * Number.POSITIVE_INFINITY;
  return UNITS[bits >> 10] * ((bits & 1023) + (field > 0 ? 1024 : 0));
}
