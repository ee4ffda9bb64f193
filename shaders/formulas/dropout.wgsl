// Dropout. Whether an element is kept depends only on the seed and its place. It needs random.wgsl.

// A rate on the GPU cannot be checked beforehand, so one outside 0 to 1 gives NaN.
fn dropout_factor(row: u32, column: u32, seed: u32, rate: f32) -> f32 {
  let chance = f32(threefry(vec2u(row, column), vec2u(seed, 0u)).x >> 8u) * 0x1p-24f;
  let is_rate = (bitcast<u32>(rate) < bitcast<u32>(1.0f)) | real_is_zero(rate);
  return select(not_a_number(), select(1.0 / (1.0 - rate), 0.0, chance < rate), is_rate);
}

fn dropout(x: f32, row: u32, column: u32, seed: u32, rate: f32) -> f32 { return x * dropout_factor(row, column, seed, rate); }

fn dropout_and_mask(x: f32, row: u32, column: u32, seed: u32, rate: f32) -> array<f32, 2> {
  let factor = dropout_factor(row, column, seed, rate);
  return array(x * factor, factor);
}
