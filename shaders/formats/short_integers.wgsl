// Integers of 8 and 16 bits, which f32 holds exactly. Several share a word, the first in its low bits.

// These two are for a byte that is computed with as a u32.
fn byte_value(word: u32, index: u32) -> u32 { return (word >> ((8u * index) & 31u)) & 0xffu; }
fn byte_bits(a: u32) -> u32 { return a; }

fn u8_value(word: u32, index: u32) -> f32 { return f32(byte_value(word, index)); }
fn i16_value(word: u32, index: u32) -> f32 { return f32(i32(select(word << 16u, word, index == 1u)) >> 16u); }

// Rounds to nearest even. Whatever is out of range gives the nearer end of it, and NaN gives 0.
fn integer_within(a: f32, lowest: f32, highest: f32) -> u32 {
  let bits = bitcast<u32>(a);
  let magnitude = bits & 0x7fffffffu;
  // `clamp` promises nothing of infinity, so that is first made 2^24.
  let finite = bitcast<f32>(min(magnitude, 0x4b800000u) | (bits & 0x80000000u));
  return select(u32(i32(round(clamp(finite, lowest, highest)))), 0u, magnitude > 0x7f800000u);
}

fn u8_bits(a: f32) -> u32 { return integer_within(a, 0.0, 255.0); }
fn i16_bits(a: f32) -> u32 { return integer_within(a, -32768.0, 32767.0) & 0xffffu; }
