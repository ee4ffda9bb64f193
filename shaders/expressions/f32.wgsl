// What operators.wgsl needs of single precision.

// The same number, but the compiler cannot tell. That stops it from regrouping a sum, fusing a product
// or taking x - x for 0, so each operation rounds as it was written.
fn opaque(a: f32) -> f32 { return constant(bitcast<u32>(a)); }
fn constant(bits: u32) -> f32 { return bitcast<f32>(bits | params.zero); }

fn op_add(a: Real, b: Real) -> Real { return opaque(real_add(a, b)); }
fn op_multiply(a: Real, b: Real) -> Real { return opaque(real_mul(a, b)); }

// The first 12 bits. Products of two such numbers are exact.
fn top_bits(a: f32) -> f32 { return bitcast<f32>(bitcast<u32>(a) & 0xfffff000u); }

// The same as real_div, and quicker for numbers from 2^-63 to 2^65. The remainder is made of exact
// products, since WGSL's fma may round twice.
fn op_divide(a: Real, b: Real) -> Real {
  let inverse = 1.0 / b;
  let estimate = opaque(a * inverse);
  let moved = bitcast<vec3u>(vec3f(a, b, estimate)) + 0x20000000u;
  if ((moved.x & moved.y & moved.z & 0x40000000u) == 0u) { return real_div(a, opaque(b)); }
  let high = vec2f(top_bits(estimate), top_bits(b));
  let low = vec2f(estimate - high.x, b - high.y);
  let remainder = fma(-low.x, low.y, fma(-low.x, high.y, fma(-high.x, low.y, fma(-high.x, high.y, a))));
  return opaque(fma(remainder, inverse, estimate));
}

fn infinity() -> Real { return constant(INFINITY_BITS); }
fn invalid() -> Real { return constant(0x7fc00000u); }
fn with_sign(a: Real, negative: bool) -> Real { return bitcast<f32>(magnitude_bits(a) | (u32(negative) << 31u)); }
fn whole_part(a: Real) -> Real { return trunc(a); }
fn from_integer(whole: u32) -> Real { return opaque(f32(whole)); }

// Rounds to nearest even. Whatever is out of range gives the nearer end of it, and NaN gives 0.
fn to_integer(a: Real) -> u32 {
  let bits = bitcast<u32>(a);
  return select(select(u32(round(a)), 0xffffffffu, bits >= 0x4f800000u), 0u, bits > INFINITY_BITS);
}

// From 0 up to, but not including, 1.
fn fraction_of(bits: vec2u) -> Real { return f32(bits.y >> 8u) * 0x1p-24f; }

// A finite, non-zero magnitude as significand · 2^power, where the significand is from 1 up to 2. It is
// taken apart by its bits, since a GPU's arithmetic may treat a subnormal as zero.
struct Scaled { significand: f32, power: i32 }

fn scaled(a: f32) -> Scaled {
  let is_subnormal = magnitude_bits(a) < 0x800000u;
  let normal = select(a, f32(magnitude_bits(a)), is_subnormal);
  return Scaled(near_one(significand(normal)), i32(magnitude_bits(normal) >> 23u) - select(127, 276, is_subnormal));
}

// |a| · 2^power, for a finite a that is not zero.
fn magnitude_times_power(a: Real, power: i32) -> Real { return times_power_of_two(scaled(a).significand, scaled(a).power + power); }

// The next number away from zero, or towards it.
fn stepped(a: Real, is_away: bool) -> Real { return bitcast<f32>(bitcast<u32>(a) + select(0xffffffffu, 1u, is_away)); }

fn positive_sqrt(a: Real) -> Real {
  let p = scaled(a);
  return times_power_of_two(real_sqrt(p.significand * f32(1 + (p.power & 1))), p.power >> 1u);
}

// |a| modulo |b|, exactly, for finite |a| ≥ |b| > 0.
fn positive_remainder(a: Real, b: Real) -> Real {
  let p = scaled(a);
  let q = scaled(b);
  var rest = significand(p.significand) % significand(q.significand);
  for (var left = p.power - q.power; left > 0; left -= 8) {
    rest = (rest << min(u32(left), 8u)) % significand(q.significand);
  }
  return select(times_power_of_two(f32(rest), q.power - 23), 0.0, rest == 0u);
}
