// The largest of logit + temperature · Gumbel noise is a draw from softmax(logits / temperature).
// reductions/drawn.wgsl finds it.

// MurmurHash3's finaliser.
fn scrambled(word: u32) -> u32 {
  let a = (word ^ (word >> 16u)) * 0x85ebca6bu;
  let b = (a ^ (a >> 13u)) * 0xc2b2ae35u;
  return b ^ (b >> 16u);
}

fn next_seed(seed: u32) -> u32 { return seed + 0x9e3779b9u; }

// Returns the noise divided by 64, which cannot overflow even for the largest temperature.
fn noise(row: u32, column: u32, seed: u32, temperature: f32) -> f32 {
  let stream = scrambled(scrambled(next_seed(seed)) + row);
  let bits = scrambled(scrambled(stream + column) ^ next_seed(stream));
  let u = (f32(bits) + 0.5) * 0x1p-32f;
  // -log(1 - u). Unlikely entries win when this is small, where WGSL's log is inaccurate.
  let wait = select(-log((f32(~bits) + 0.5) * 0x1p-32f), u * (1.0 + u * (0.5 + u / 3.0)), u < 0.01);
  return temperature * (log(wait) / -64.0);
}
