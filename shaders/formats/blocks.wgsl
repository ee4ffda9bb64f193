// What GGUF's quantised formats share. A weight is step · digit + lowest, with a step and a lowest value for each few
// dozen weights. pkg-template/quantised/regroup.js lays each row out like this:
//
//   … extras of the second block | extras of the first | digit 0, digit 1, digit 2 …
//                                                      ^ the row's origin
//
// So the digits are aligned for wide loads, and the extras are found without knowing the row's length. A word holds four
// digits of 8 bits, or else the low 4 bits of eight: the first four in the low halves of its bytes. The extras are the scales,
// and any higher bits of the digits. Each format says how many words before the origin they are: their *places*.

// `high` has the higher bits of four digits in each of its bytes' lowest bits, and above them those of the next four.
struct Scale { step: f32, lowest: f32, high: u32 }

// A finite f16, from the low bits. Converted by hand, since unpack2x16float may flush subnormals, which small weights
// do have as scales.
fn half_scale(half: u32) -> f32 {
  let raised = bitcast<f32>(((half & 0x7fffu) << 13u) + (113u << 23u));
  let magnitude = min(raised * 0.5, raised - 0x1p-14f);
  return bitcast<f32>(bitcast<u32>(magnitude) | ((half & 0x8000u) << 16u));
}

// Converting an integer to a float is slow, so the byte is put into the significand of a power of two, which is then taken
// off. The product is exact in every format, so it does not matter whether the GPU fuses the fma.
fn byte_weight(bytes: u32, index: u32, scale: Scale) -> f32 {
  let shift = index % 2u * 8u;
  let power = (150u - shift) << 23u;
  let raised = ((bytes >> (((index & 2u) * 8u) & 31u)) & (0xffu << (shift & 31u))) | power;
  return fma(bitcast<f32>(raised) - bitcast<f32>(power), scale.step, scale.lowest);
}

// The low bits of digit `index` and of its three neighbours, a byte each.
fn low_bits(word: u32, index: u32) -> u32 { return (word >> (index & 4u)) & 0x0f0f0f0fu; }

fn weight_of_4_bits(word: u32, index: u32, scale: Scale) -> f32 { return byte_weight(low_bits(word, index), index, scale); }

fn weight_of_5_bits(word: u32, index: u32, scale: Scale) -> f32 {
  let high = (scale.high >> ((index / 4u) & 31u)) & 0x01010101u;
  return byte_weight(low_bits(word, index) | (high << 4u), index, scale);
}

fn weight_of_6_bits(word: u32, index: u32, scale: Scale) -> f32 {
  let high = (scale.high >> ((index / 4u * 2u) & 31u)) & 0x03030303u;
  return byte_weight(low_bits(word, index) | (high << 4u), index, scale);
}

// From the word that has the fifth bits of 32 digits, those from the word of digits that column j is in.
fn fifth_bits(word: u32, j: u32) -> u32 { return word >> ((j / 4u) & 6u); }

// The half of a word that belongs to column j, where two runs of 32 columns share it.
fn own_half(word: u32, j: u32) -> u32 { return word >> ((j / 2u) & 16u); }
