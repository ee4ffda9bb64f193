// Sums of exponentials that cannot overflow: (the largest x, Σ exp(x - largest)).
// The sum is 0 if every x is -∞, and NaN if one is NaN or +∞.

const MINUS_INFINITY_BITS = 0xff800000u;
const LOWEST = -0x1.fffffep127f;

fn is_finite(a: f32) -> bool { return magnitude_bits(a) < INFINITY_BITS; }

// For x ≤ largest, whose difference may overflow.
fn exp_of_difference(x: f32, largest: f32) -> f32 { return exp(max(x - largest, -200.0)); }

fn no_exponentials() -> vec2f { return vec2f(LOWEST, 0.0); }

fn exponential(x: f32) -> vec2f {
  let special = vec2f(LOWEST, select(not_a_number(), 0.0, bitcast<u32>(x) == MINUS_INFINITY_BITS));
  return select(special, vec2f(x, 1.0), is_finite(x));
}

fn merge_exponentials(a: vec2f, b: vec2f) -> vec2f {
  let larger = select(a, b, b.x > a.x);
  let smaller = select(b, a, b.x > a.x);
  return vec2f(larger.x, larger.y + smaller.y * exp_of_difference(smaller.x, larger.x));
}
