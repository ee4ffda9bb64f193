// Binary64 division and square root, correctly rounded: one exact bit at a time, as on paper.

fn with_next_bit(v: vec2u, bit: bool) -> vec2u { return vec2u((v.x << 1u) | u32(bit), (v.y << 1u) | (v.x >> 31u)); }

// `digits` are the first 54 bits of a result, and `rest` is what they leave over.
fn round_digits(sign: u32, exponent: i32, digits: vec2u, rest: vec2u) -> Real {
  return round_to_real(sign, exponent, shift_left(digits, 9u) | vec2u(min(rest.x | rest.y, 1u), 0u));
}

fn real_div(a: Real, b: Real) -> Real {
  let sign = (a.y ^ b.y) & SIGN;
  let huge = vec2(exponent_field(a) == 0x7ffu, real_is_zero(b));
  let tiny = vec2(exponent_field(b) == 0x7ffu, real_is_zero(a));
  if (real_is_nan(a) | real_is_nan(b) | any(huge & tiny)) { return REAL_NAN; }
  if (any(huge | tiny)) { return Real(0u, sign | select(0u, REAL_INFINITY.y, any(huge))); }
  let p = parts(a);
  let q = parts(b);
  let short = is_below(p.significand, q.significand);
  let minus_divisor = negate_wide(q.significand);
  var rest = shift_left(p.significand, u32(short));
  var digits = vec2u();
  for (var step = 0u; step < 54u; step++) {
    let less = add_wide(rest, minus_divisor);
    digits = with_next_bit(digits, less.y < SIGN);
    rest = with_next_bit(select(rest, less, less.y < SIGN), false);
  }
  return round_digits(sign, p.exponent - q.exponent + 1023 - i32(short), digits, rest);
}

fn real_quick_div(a: Real, b: Real) -> Real { return real_div(a, b); }

// `a` must be finite and positive.
fn real_sqrt(a: Real) -> Real {
  let p = parts(a);
  // The bits of a number in [1, 4) are brought down in pairs, from the top of `pending`.
  var pending = shift_left(p.significand, 11u - u32(p.exponent & 1));
  var rest = vec2u();
  var digits = vec2u();
  for (var step = 0u; step < 54u; step++) {
    rest = shift_left(rest, 2u) | vec2u(pending.y >> 30u, 0u);
    pending = shift_left(pending, 2u);
    let less = add_wide(rest, negate_wide(shift_left(digits, 2u) | vec2u(1u, 0u)));
    digits = with_next_bit(digits, less.y < SIGN);
    rest = select(rest, less, less.y < SIGN);
  }
  return round_digits(0u, (p.exponent + 1023) >> 1u, digits, rest);
}
