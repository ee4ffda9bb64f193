// bfloat16: the upper half of an f32. Two share a word, the first in its low bits.

fn bf16_value(word: u32, index: u32) -> f32 { return bitcast<f32>(select(word << 16u, word & 0xffff0000u, index == 1u)); }

// Rounds to the nearest, ties to even. A NaN stays one even if its payload is all cut off.
fn bf16_bits(a: f32) -> u32 {
  let bits = bitcast<u32>(a);
  if ((bits & 0x7fffffffu) > 0x7f800000u) { return (bits >> 16u) | select(0u, 0x40u, (bits & 0xffffu) != 0u); }
  return (bits + 0x7fffu + ((bits >> 16u) & 1u)) >> 16u;
}
