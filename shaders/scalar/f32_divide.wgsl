// WGSL allows division and square root an error of several ULP, so that even 6 / 3 need not be 2.
// Here the estimate is corrected by its remainder, which is small and so exact in 32-bit integers.

fn significand(a: f32) -> u32 { return (bitcast<u32>(a) & 0x7fffffu) | 0x800000u; }

// `whole` / 2^23, for a significand.
fn near_one(whole: u32) -> f32 { return bitcast<f32>(whole + 0x3f000000u); }

// a · 2^power, for a normal, positive a. It is done on the bits, so that a subnormal result is not flushed to zero.
fn times_power_of_two(a: f32, power: i32) -> f32 {
  let field = i32(magnitude_bits(a) >> 23u) + power;
  if (field < 1) { return bitcast<f32>((((significand(a) << 1u) >> min(u32(1 - field), 31u)) + 1u) >> 1u); }
  return bitcast<f32>(select(bitcast<u32>(a) + (u32(power) << 23u), INFINITY_BITS, field > 254));
}

fn real_div(a: Real, b: Real) -> Real {
  let p = significand(a);
  let q = significand(b);
  let fields = vec2u(magnitude_bits(a), magnitude_bits(b)) >> vec2u(23u);
  let short = u32(p < q);
  let exponent = i32(fields.x - fields.y + 127u - short);
  if ((max(fields.x - 1u, fields.y - 1u) >= 254u) | (exponent < 1)) { return a / b; }
  let inverse = 1.0 / near_one(q);
  let estimate = u32(near_one(p) * inverse * select(0x1p23f, 0x1p24f, p < q));
  let remainder = i32((p << ((23u + short) & 31u)) - estimate * q);
  let whole = estimate + u32(i32(round(f32(remainder) * inverse * 0x1p-23f)));
  let sign = (bitcast<u32>(a) ^ bitcast<u32>(b)) & 0x80000000u;
  return bitcast<f32>(sign | min((u32(min(exponent, 255) - 1) << 23u) + whole, INFINITY_BITS));
}

// Several times shorter than real_div. It has WGSL's accuracy, but is exact if the quotient fits in 20 bits.
fn real_quick_div(a: Real, b: Real) -> Real {
  // A GPU multiplies by 1 / b, which for a huge b is flushed to zero.
  let scale = select(1.0, 0.25, real_is_huge(b));
  let estimate = (a * scale) / (b * scale);
  let short = bitcast<f32>((bitcast<u32>(estimate) + 8u) & ~15u);
  return select(estimate, short, (magnitude_bits(estimate) < INFINITY_BITS) & (short * b == a));
}

// `a` must be normal and positive.
fn real_sqrt(a: Real) -> Real {
  let field = magnitude_bits(a) >> 23u;
  let even = 1u - field % 2u;
  let root = sqrt(near_one(significand(a)) * f32(1u + even));
  let estimate = u32(root * 0x1p23f);
  let remainder = i32((significand(a) << ((23u + even) & 31u)) - estimate * estimate);
  let whole = estimate + u32(i32(round(f32(remainder) / root * 0x1p-24f)));
  return bitcast<f32>((((field + 125u) / 2u) << 23u) + whole);
}
