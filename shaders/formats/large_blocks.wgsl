// GGUF's K formats, with blocks of 256 weights. A block has f16 units, and each run of weights in it has small integers
// that multiply those. See blocks.wgsl for the layout.

// Q4_K: a word with the units of the steps and of the lowest values. Then two bytes for each run of 32.
fn q4_k_places(j: u32) -> array<u32, 2> { return array(1u + j / 256u * 5u, 2u + j / 256u + j / 64u); }

fn run_scale(units: u32, pair: u32, high: u32) -> Scale {
  return Scale(half_scale(units) * f32(pair & 0xffu), -half_scale(units >> 16u) * f32((pair >> 8u) & 0xffu), high);
}

fn q4_k_scale(words: array<u32, 2>, j: u32) -> Scale { return run_scale(words[0], own_half(words[1], j), 0u); }

// Q5_K: the same five words, and then the fifth bits.
fn q5_k_places(j: u32) -> array<u32, 3> {
  let block = j / 256u;
  return array(1u + 13u * block, 2u + 9u * block + j / 64u, 6u + 5u * block + j / 32u);
}

fn q5_k_scale(words: array<u32, 3>, j: u32) -> Scale {
  return run_scale(words[0], own_half(words[1], j), fifth_bits(words[2], j));
}

// Q6_K: the unit of the steps as an f32, a signed byte for each run of 16, and then the top two bits of the digits.
// The middle digit stands for zero.
fn q6_k_places(j: u32) -> array<u32, 3> {
  let block = j / 256u;
  return array(1u + 21u * block, 2u + 17u * block + j / 64u, 6u + 5u * block + j / 16u);
}

fn q6_k_scale(words: array<u32, 3>, j: u32) -> Scale {
  let step = bitcast<f32>(words[0]) * f32(bitcast<i32>(words[1] << ((24u - j / 16u * 8u) & 31u)) >> 24u);
  return Scale(step, step * -32.0, words[2] >> ((j / 2u) & 4u));
}
