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

// Decoding takes longer than loading, so each instruction counts, and converting an integer to a float is a slow one.
// Instead a digit is put into the significand of a power of two, which is then taken off. These are the bits of such a power.
// The factor is always 1. It keeps them in a register, where one instruction can both mask a digit and put it in.
fn in_register(bits: u32) -> u32 { return bits * min(params.end_group, 1u); }

// `mask` picks the digit from byte `index` of the four, moved up by `lift` bits. The product is exact in every format, so it
// does not matter whether the GPU fuses the fma.
fn weight_in_bytes(bytes: u32, index: u32, mask: u32, lift: u32, scale: Scale) -> f32 {
  let shift = index % 2u * 8u + lift;
  let power = (150u - shift) << 23u;
  let raised = ((bytes >> (((index & 2u) * 8u) & 31u)) & (mask << (shift & 31u))) | in_register(power);
  return fma(bitcast<f32>(raised) - bitcast<f32>(power), scale.step, scale.lowest);
}

// The same by way of f16, for a step of 11 bits and a lowest value that is a small multiple of it. Then taking the power off
// can join the fma and still be exact, and one mask serves two digits.
fn centred_weight_in_bytes(bytes: u32, index: u32, mask: u32, lift: u32, scale: Scale) -> f32 {
  let digits = (bytes >> ((index % 2u * 8u) & 31u)) & ((mask * 0x10001u) << (lift & 31u));
  let raised = unpack2x16float(digits | in_register((25u - lift) * 0x4000400u))[index / 2u % 2u];
  return fma(raised, scale.step, fma(scale.step, -f32(1024u >> (lift & 31u)), scale.lowest));
}

fn centred_weight_of_8_bits(word: u32, index: u32, scale: Scale) -> f32 { return centred_weight_in_bytes(word, index, 0xffu, 0u, scale); }

fn centred_weight_of_4_bits(word: u32, index: u32, scale: Scale) -> f32 {
  return centred_weight_in_bytes(word, index, 0xfu, index & 4u, scale);
}

fn weight_of_4_bits(word: u32, index: u32, scale: Scale) -> f32 { return weight_in_bytes(word, index, 0xfu, index & 4u, scale); }

// The low bits of digit `index` and of its three neighbours, a byte each.
fn low_bits(word: u32, index: u32) -> u32 { return (word >> (index & 4u)) & 0x0f0f0f0fu; }

fn weight_of_5_bits(word: u32, index: u32, scale: Scale) -> f32 {
  let high = (scale.high >> ((index / 4u) & 31u)) & 0x01010101u;
  return weight_in_bytes(low_bits(word, index) | (high << 4u), index, 0xffu, 0u, scale);
}

fn weight_of_6_bits(word: u32, index: u32, scale: Scale) -> f32 {
  let high = (scale.high >> ((index / 4u * 2u) & 31u)) & 0x03030303u;
  return weight_in_bytes(low_bits(word, index) | (high << 4u), index, 0xffu, 0u, scale);
}

// From the word that has the fifth bits of 32 digits, those from the word of digits that column j is in.
fn fifth_bits(word: u32, j: u32) -> u32 { return word >> ((j / 4u) & 6u); }

// The half of a word that belongs to column j, where two runs of 32 columns share it.
fn own_half(word: u32, j: u32) -> u32 { return word >> ((j / 2u) & 16u); }
