// GGUF's K formats, with blocks of 256 weights. A block has units, and each run of weights in it has small integers
// that multiply those. See blocks.wgsl for the layout.

// Q4_K: a word with the units of the steps and of the lowest values. Then a word for each two runs of 32: the multiples
// of their steps, and then those of their lowest values.
fn q4_k_places(j: u32) -> array<u32, 2> { return array(1u + j / 256u * 5u, 2u + j / 256u + j / 64u); }

// Such a unit has no sign, which leaves a sixth bit for its exponent. So it is never subnormal, and quick to convert.
fn unit_value(bits: u32) -> f32 { return bitcast<f32>((bits << 13u) + (96u << 23u)); }

// A multiple is a byte in which 128 stands for zero. Raising it adds 1024 more.
fn multiple(word: u32, index: u32) -> f32 { return raised_byte(word, index) - 1152.0; }

fn run_scale(units: u32, multiples: u32, j: u32, high: u32) -> Scale {
  let both = multiples >> ((j / 4u) & 8u);
  return Scale(unit_value(units & 0xffffu) * multiple(both, 0u), unit_value(units >> 16u) * multiple(both, 2u), high);
}

fn q4_k_scale(words: array<u32, 2>, j: u32) -> Scale { return run_scale(words[0], words[1], j, 0u); }

// Q5_K: the same five words, and then the fifth bits.
fn q5_k_places(j: u32) -> array<u32, 3> {
  let block = j / 256u;
  return array(1u + 13u * block, 2u + 9u * block + j / 64u, 6u + 5u * block + j / 32u);
}

fn q5_k_scale(words: array<u32, 3>, j: u32) -> Scale {
  return run_scale(words[0], words[1], j, fifth_bits(words[2], j));
}

// Q6_K: the unit of the steps as an f32, a multiple for each run of 16, and then the top two bits of the digits.
// The middle digit stands for zero.
fn q6_k_places(j: u32) -> array<u32, 3> {
  let block = j / 256u;
  return array(1u + 21u * block, 2u + 17u * block + j / 64u, 6u + 5u * block + j / 16u);
}

fn q6_k_scale(words: array<u32, 3>, j: u32) -> Scale {
  let step = bitcast<f32>(words[0]) * multiple(words[1] >> ((j / 2u) & 24u), 0u);
  return Scale(step, step * -32.0, words[2] >> ((j / 4u) & 2u));
}
