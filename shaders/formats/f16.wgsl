// IEEE half precision, without the extension `shader-f16`. Two share a word, the first in its low bits.

// unpack2x16float may flush subnormals. So each is first given the smallest normal exponent, which adds 2^-14 to it,
// and that is taken off again afterwards. The masks serve both halves of the word at once.
fn f16_value(word: u32, index: u32) -> f32 {
  let lift = (~((word & 0x7c007c00u) + 0x7c007c00u) & 0x80008000u) >> 5u;
  let magnitude = (unpack2x16float((word & 0x7fff7fffu) | lift) - unpack2x16float(lift))[index];
  return bitcast<f32>(bitcast<u32>(magnitude) | (select(word << 16u, word, index == 1u) & 0x80000000u));
}

// Rounds to the nearest, ties to even, which pack2x16float does not promise. From 65,520 up it gives infinity.
fn f16_bits(a: f32) -> u32 {
  let magnitude = bitcast<u32>(a) & 0x7fffffffu;
  let field = magnitude >> 23u;
  // A subnormal result keeps fewer bits of the significand.
  let dropped = 126u - clamp(field, 101u, 113u);
  let whole = select(magnitude - (112u << 23u), (magnitude & 0x7fffffu) | 0x800000u, field < 113u);
  let rounded = (whole + (1u << (dropped & 31u)) / 2u - 1u + ((whole >> (dropped & 31u)) & 1u)) >> (dropped & 31u);
  return select(min(rounded, 0x7c00u), 0x7e00u, magnitude > 0x7f800000u) | ((bitcast<u32>(a) >> 16u) & 0x8000u);
}
