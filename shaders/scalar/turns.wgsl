// Measures angles in turns. Whole turns do not matter, so however large an angle is, a few words
// from the right place in 1 / 2π are enough (Payne and Hanek's reduction).

// The fraction of 2^power / 2π, in units of 2^-96, for a power from -160 to 1087.
fn turns_per_unit(power: i32) -> vec3u {
  let skipped = u32(power + 160);
  let at = skipped / 32u;
  let words = vec4u(TURN_BITS[at + 3u], TURN_BITS[at + 2u], TURN_BITS[at + 1u], TURN_BITS[at]);
  return (words.yzw << vec3u(skipped & 31u)) | ((words.xyz >> vec3u(1u)) >> vec3u(~skipped & 31u));
}

// The fraction of |angle| / 2π, in units of 2^-96.
fn turns_in(angle: f32) -> vec3u {
  return triple_product(significand(angle), turns_per_unit(i32(magnitude_bits(angle) >> 23u) - 150));
}

// The nearest number of quarter turns to a fraction in units of 2^-32.
fn nearest_quarter(turns: u32) -> u32 { return (turns + (1u << 29u)) >> 30u; }
