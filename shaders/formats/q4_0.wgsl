// GGUF's Q4_0: blocks of 32 digits of 4 bits, each block with an f16 scale. See blocks.wgsl for the layout.

fn q4_0_places(j: u32) -> array<u32, 1> { return array(half_scale_place(j)); }
fn q4_0_scale(words: array<u32, 1>, j: u32) -> f32 { return half_scale(words[0], j); }
fn q4_0_value(word: u32, index: u32, scale: f32) -> f32 { return scaled_digit(word, index, 4u, scale); }
