// GGUF's formats with blocks of 32 weights. See blocks.wgsl for the layout.

// Q8_0 and Q4_0: two blocks share a word for their f16 steps. The middle digit stands for zero.
fn step_places(j: u32) -> array<u32, 1> { return array(1u + j / 64u); }

fn centred(steps: u32, j: u32, middle: f32, high: u32) -> Scale {
  let step = half_scale(own_half(steps, j));
  return Scale(step, step * -middle, high);
}

fn q8_0_scale(words: array<u32, 1>, j: u32) -> Scale { return centred(words[0], j, 128.0, 0u); }
fn q4_0_scale(words: array<u32, 1>, j: u32) -> Scale { return centred(words[0], j, 8.0, 0u); }

// Q5_0: the same word, and then the fifth bits of each of the two blocks.
fn q5_0_places(j: u32) -> array<u32, 2> { return array(1u + j / 64u * 3u, 2u + j / 64u + j / 32u); }
fn q5_0_scale(words: array<u32, 2>, j: u32) -> Scale { return centred(words[0], j, 16.0, fifth_bits(words[1], j)); }

// Q4_1: a word with the step and the lowest value, both f16.
fn q4_1_places(j: u32) -> array<u32, 1> { return array(1u + j / 32u); }
fn q4_1_scale(words: array<u32, 1>, j: u32) -> Scale { return Scale(half_scale(words[0]), half_scale(words[0] >> 16u), 0u); }

// Q5_1: the same word, and then the fifth bits.
fn q5_1_places(j: u32) -> array<u32, 2> { return array(1u + j / 32u * 2u, 2u + j / 32u * 2u); }
fn q5_1_scale(words: array<u32, 2>, j: u32) -> Scale {
  return Scale(half_scale(words[0]), half_scale(words[0] >> 16u), fifth_bits(words[1], j));
}
