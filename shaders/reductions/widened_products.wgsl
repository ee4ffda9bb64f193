// Σ a·b of f32 operands, in binary64.

fn from_single(x: f32) -> Real {
  let bits = bitcast<u32>(x);
  let field = (bits >> 23u) & 0xffu;
  let whole = (bits & 0x7fffffu) | (min(field, 1u) << 23u);
  if (field == 0xffu) { return Real(bits << 29u, (bits & SIGN) | REAL_INFINITY.y | ((bits & 0x7fffffu) >> 3u)); }
  if (whole == 0u) { return Real(0u, bits); }
  let n = countLeadingZeros(whole);
  return round_to_real(bits & SIGN, i32(max(field, 1u) + 904u - n), vec2u(0u, whole << ((n - 1u) & 31u)));
}

// Rounds to nearest, ties to even.
fn to_single(x: Real) -> f32 {
  let exponent = i32(exponent_field(x)) - 896;
  // The result's significand, then a bit for rounding and a sticky one.
  let m = shift_right_sticky(normal_parts(x).significand, 27u + u32(max(1 - exponent, 0))).x;
  let bits = min((u32(clamp(exponent, 1, 255) - 1) << 23u) + ((m + 1u + ((m >> 2u) & 1u)) >> 2u), 0x7f800000u);
  return bitcast<f32>((x.y & SIGN) | bits | (u32(real_is_nan(x)) << 22u));
}

fn fold(running: Running, term: Term) -> Running {
  return sum_add_product(running, from_single(term.a), from_single(term.b));
}

fn narrowed_sum(first_term: f32, total: Real) -> f32 { return to_single(add(from_single(first_term), total)); }
