// Quantised weights, as pkg-template/classes/QuantizedMatrix.js lays them out. A row's digits, of
// 8 or 4 bits, run on from its origin in order; each stands for itself less half its range. The
// f16 scale of each block of 32 runs backwards from there, two to a word.

// unpack2x16float may flush subnormals, which small weights do have as scales.
fn block_scale(word: u32, j: u32) -> f32 {
  let half = word >> ((j / 2u) & 16u);
  let raised = bitcast<f32>(((half & 0x7fffu) << 13u) + (113u << 23u));
  let magnitude = min(raised * 0.5, raised - 0x1p-14f);
  return bitcast<f32>(bitcast<u32>(magnitude) | ((half & 0x8000u) << 16u));
}

// In the significand of the f16 1024, a digit needs no conversion, and one mask serves both halves
// of the word. The result is exact, fused or not.
fn dequantised(word: u32, index: u32, bits: u32, scale: f32) -> f32 {
  let per_half = 16u / bits;
  let range = 1u << (bits & 31u);
  let digits = (word >> ((index % per_half * bits) & 31u)) & ((range - 1u) * 0x10001u);
  let raised = unpack2x16float(digits | 0x64006400u)[index / per_half];
  return fma(raised, scale, scale * -f32(1024u + range / 2u));
}
