// What the quantised formats share. pkg-template/classes/QuantizedMatrix.js lays each row out like this:
//
//   … scales of blocks 2 and 3 | scales of blocks 0 and 1 | digit 0, digit 1, digit 2 …
//                                                         ^ the row's origin
//
// So the digits are aligned for wide loads, and a scale is found without knowing the row's length.

// How many words before the origin the f16 scale of column j is.
fn half_scale_place(j: u32) -> u32 { return 1u + j / 64u; }

// Converted by hand, since unpack2x16float may flush subnormals, which small weights do have as scales.
fn half_scale(word: u32, j: u32) -> f32 {
  let half = word >> ((j / 2u) & 16u);
  let raised = bitcast<f32>(((half & 0x7fffu) << 13u) + (113u << 23u));
  let magnitude = min(raised * 0.5, raised - 0x1p-14f);
  return bitcast<f32>(bitcast<u32>(magnitude) | ((half & 0x8000u) << 16u));
}

// scale · (digit − half its range). Converting an integer to a float is slow, so the digit is put into the
// low bits of the f16 1024, which makes that 1024 + digit. One mask does so for both halves of the word.
// Every step is exact, so it does not matter whether the GPU fuses the fma.
fn scaled_digit(word: u32, index: u32, bits: u32, scale: f32) -> f32 {
  let per_half = 16u / bits;
  let range = 1u << (bits & 31u);
  let digits = (word >> ((index % per_half * bits) & 31u)) & ((range - 1u) * 0x10001u);
  let raised = unpack2x16float(digits | 0x64006400u)[index / per_half];
  return fma(raised, scale, scale * -f32(1024u + range / 2u));
}
