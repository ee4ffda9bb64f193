// What GGUF's quantised formats share. A weight is step · digit + lowest, with a step and a lowest value for each few
// dozen weights. pkg-template/quantised/regroup.js lays each row out like this:
//
//   … extras of the second block | extras of the first | digit 0, digit 1, digit 2 …
//                                                      ^ the row's origin
//
// So the digits are aligned for wide loads, and the extras are found without knowing the row's length. A word holds four
// digits of 8 bits, or else the low 4 bits of eight: the first four in the low halves of its bytes. The extras are the scales,
// and any higher bits of the digits. Each format says how many words before the origin they are: their *places*.

// `high` has the higher bits of a word's eight digits, each at the bottom of the half byte in which that word has the digit.
// Just above them are those of the next word.
struct Scale { step: f32, lowest: f32, high: u32 }

// A finite f16, from the low bits. Converted by hand, since unpack2x16float may flush subnormals, which small weights
// do have as scales.
fn half_scale(half: u32) -> f32 {
  let widened = bitcast<f32>(((half & 0x7fffu) << 13u) + (113u << 23u));
  let magnitude = min(widened * 0.5, widened - 0x1p-14f);
  return bitcast<f32>(bitcast<u32>(magnitude) | ((half & 0x8000u) << 16u));
}

// Decoding takes longer than loading, so each instruction counts, and converting an integer to a float is a slow one.
// Instead bits are put into the significand of an f16 power of two, which gives their value plus that power.
// `bits` has two such values, from a word's bytes 0 and 2 or else 1 and 3, each moved up by `lift` places.
fn raised(bits: u32, index: u32, lift: u32) -> f32 {
  // The last factor is always 1. It keeps the powers in a register, where one instruction can both mask and add them.
  return unpack2x16float(bits | ((25u - lift) * 0x4000400u * min(params.end_group, 1u)))[index / 2u % 2u];
}

fn raising_power(lift: u32) -> f32 { return f32(1024u >> (lift & 31u)); }

fn two_bytes(word: u32, index: u32, mask: u32) -> u32 { return (word >> ((index % 2u * 8u) & 31u)) & (mask * 0x10001u); }

fn raised_byte(word: u32, index: u32) -> f32 { return raised(two_bytes(word, index, 0xffu), index, 0u); }

// A digit of 4 bits and `extra` higher ones.
fn raised_digit(word: u32, index: u32, extra: u32, high: u32) -> f32 {
  let lift = index & 4u;
  let highs = select(high << 4u, high >> 4u, index % 2u == 1u) >> ((index / 8u * extra) & 31u);
  let mask = (((1u << (extra & 31u)) - 1u) * 0x100010u) << lift;
  return raised(two_bytes(word, index, 0xfu << lift) | (highs & mask), index, lift);
}

// The product is exact in every format, so it does not matter whether the GPU fuses the fma.
fn any_weight(word: u32, index: u32, extra: u32, scale: Scale) -> f32 {
  return fma(raised_digit(word, index, extra, scale.high) - raising_power(index & 4u), scale.step, scale.lowest);
}

fn weight_of_4_bits(word: u32, index: u32, scale: Scale) -> f32 { return any_weight(word, index, 0u, scale); }
fn weight_of_5_bits(word: u32, index: u32, scale: Scale) -> f32 { return any_weight(word, index, 1u, scale); }
fn weight_of_6_bits(word: u32, index: u32, scale: Scale) -> f32 { return any_weight(word, index, 2u, scale); }

// For a step of 11 bits and a lowest value that is a small multiple of it. Then taking the power off can join the fma
// and still be exact.
fn centred_weight(digit: f32, lift: u32, scale: Scale) -> f32 {
  return fma(digit, scale.step, fma(scale.step, -raising_power(lift), scale.lowest));
}

fn centred_weight_of_4_bits(word: u32, index: u32, scale: Scale) -> f32 {
  return centred_weight(raised_digit(word, index, 0u, 0u), index & 4u, scale);
}

fn centred_weight_of_8_bits(word: u32, index: u32, scale: Scale) -> f32 { return centred_weight(raised_byte(word, index), 0u, scale); }

// From the word that has the fifth bits of 32 digits, those from the word of digits that column j is in.
fn fifth_bits(word: u32, j: u32) -> u32 { return word >> ((j / 8u) & 3u); }

// The half of a word that belongs to column j, where two runs of 32 columns share it.
fn own_half(word: u32, j: u32) -> u32 { return word >> ((j / 2u) & 16u); }
