// What operators.wgsl needs of double precision.

// A compiler cannot change what integers compute, so there is nothing to hide from it.
fn opaque(a: Real) -> Real { return a; }

fn op_divide(a: Real, b: Real) -> Real { return real_div(a, b); }

fn infinity() -> Real { return REAL_INFINITY; }
fn invalid() -> Real { return REAL_NAN; }
fn with_sign(a: Real, negative: bool) -> Real { return Real(a.x, (a.y & ~SIGN) | (u32(negative) << 31u)); }

fn whole_part(a: Real) -> Real {
  let field = exponent_field(a);
  return select(a & shift_left(vec2u(0xffffffffu), 1075u - clamp(field, 1023u, 1075u)), Real(), field < 1023u);
}

// From 0 up to, but not including, 1.
fn fraction_of(bits: vec2u) -> Real {
  return real_combine(from_integer(bits.y), power_of_two(-32), from_integer(bits.x >> 11u), power_of_two(-53));
}

// f32.wgsl describes these two.
fn magnitude_times_power(a: Real, power: i32) -> Real {
  let p = parts(a);
  return round_to_real(0u, p.exponent + power, shift_left(p.significand, 10u));
}

fn stepped(a: Real, is_away: bool) -> Real { return add_wide(a, select(vec2u(0xffffffffu), vec2u(1u, 0u), is_away)); }

fn positive_sqrt(a: Real) -> Real { return real_sqrt(a); }

// |a| modulo |b|, exactly, for finite |a| ≥ |b| > 0.
fn positive_remainder(a: Real, b: Real) -> Real {
  let p = parts(a);
  let q = parts(b);
  let minus_divisor = negate_wide(q.significand);
  var rest = p.significand;
  for (var place = p.exponent; place >= q.exponent; place--) {
    let less = add_wide(rest, minus_divisor);
    rest = shift_left(select(rest, less, less.y < SIGN), 1u);
  }
  if (all(rest == vec2u())) { return Real(); }
  let n = leading_zeros(rest) - 1u;
  return round_to_real(0u, q.exponent + 9 - i32(n), shift_left(rest, n));
}
