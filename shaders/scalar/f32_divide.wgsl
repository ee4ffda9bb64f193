// WGSL allows division and square root an error of several ULP, so that even 6 / 3 need not be 2.
// Here the estimate is corrected by its remainder, which is small and so exact in 32-bit integers.

fn significand(a: f32) -> u32 { return (bitcast<u32>(a) & 0x7fffffu) | 0x800000u; }

// `whole` / 2^23, for a significand.
fn near_one(whole: u32) -> f32 { return bitcast<f32>(whole | 0x3f800000u); }

// a · 2^power, for a normal, positive a. It is done on the bits, so that a subnormal result is not flushed to zero.
fn times_power_of_two(a: f32, power: i32) -> f32 {
  let field = i32(magnitude_bits(a) >> 23u) + power;
  if (field < 1) { return bitcast<f32>((((significand(a) << 1u) >> min(u32(1 - field), 31u)) + 1u) >> 1u); }
  return bitcast<f32>(select(bitcast<u32>(a) + (u32(power) << 23u), INFINITY_BITS, field > 254));
}

fn is_normal(magnitude: u32) -> bool { return magnitude - 0x800000u < 0x7f000000u; }

// Where an operand or the result is zero, subnormal or not finite. `bits` is the result's with too wide an exponent.
fn unusual_quotient(a: f32, b: f32, bits: u32) -> f32 {
  let overflows = is_normal(magnitude_bits(a)) & is_normal(magnitude_bits(b)) & (bits - INFINITY_BITS < 0x40000000u);
  return select(a / b, bitcast<f32>(((bitcast<u32>(a) ^ bitcast<u32>(b)) & 0x80000000u) | INFINITY_BITS), overflows);
}

fn real_div(a: Real, b: Real) -> Real {
  let p = near_one(significand(a));
  let q = near_one(significand(b));
  // This makes the quotient lie from 1 up to 2.
  let top = select(p, p + p, p < q);
  let inverse = 1.0 / q;
  let estimate = clamp(top * inverse, 1.0, 0x1.fffffep0f);
  // In units of 2^-46. The bits that the shift loses would cancel anyway.
  let shifted = select(bitcast<u32>(a) << 23u, bitcast<u32>(a) << 24u, p < q);
  let remainder = i32(shifted - significand(estimate) * significand(b));
  let quotient = estimate + f32(remainder) * (inverse * 0x1p-46f);
  let bits = bitcast<u32>(quotient) + (magnitude_bits(a) - bitcast<u32>(top)) - (magnitude_bits(b) - bitcast<u32>(q));
  let sign = (bitcast<u32>(a) ^ bitcast<u32>(b)) & 0x80000000u;
  if (is_normal(magnitude_bits(a)) & is_normal(magnitude_bits(b)) & is_normal(bits)) { return bitcast<f32>(sign | bits); }
  return unusual_quotient(a, b, bits);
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
