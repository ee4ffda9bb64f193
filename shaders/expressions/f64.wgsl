// What operators.wgsl needs of double precision.

// A compiler cannot change what integers compute, so there is nothing to hide from it.
fn opaque(a: Real) -> Real { return a; }

// The same as real_add, in half the time if the exponents are close and ordinary, and the high words do not cancel.
fn op_add(p: Real, q: Real) -> Real {
  let swap = (p.y << 1u) < (q.y << 1u);
  let larger = select(p, q, swap);
  let smaller = select(q, p, swap);
  // The exponent fields stay in their place.
  let field = larger.y & REAL_INFINITY.y;
  let gap = (field - (smaller.y & REAL_INFINITY.y)) >> 20u;
  if ((gap < 32u) & ((field - (32u << 20u)) < ((0x7feu - 32u) << 20u))) {
    // In two's complement, with one more word below the point. Multiplying negates and shifts on a less busy part of the GPU.
    let minus = sign_mask(p.y ^ q.y);
    let sign = 2u * minus + 1u;
    let low = smaller.x * sign;
    let high = normal_parts(smaller).significand.y * sign + minus * min(low, 1u);
    let up = 2u << (~gap & 31u);
    let aligned = vec2u((low >> (gap & 31u)) + high * up, u32(i32(high) >> (gap & 31u)));
    let sum = vec3u(low * up, add_wide(normal_parts(larger).significand, aligned));
    if (i32(sum.z) > 0) {
      // The leading one is at bit `place` − 128 of the high word. It goes to bit 22, which leaves two bits to round by.
      let place = bitcast<u32>(2.0 * f32(i32(sum.z))) >> 23u;
      let moved = sum * (0x400000u >> (place & 31u)) + vec3u(0u, sum.xy >> vec2u((place + 10u) & 31u));
      // Adding one carries if both are set. An odd significand sets the lower, as the lost bits do, so ties go to even.
      let m = add_wide(vec2u(moved.y | min(moved.x | (moved.y & 4u), 1u), moved.z), vec2u(1u, 0u));
      return Real((m.x >> 2u) + (m.y << 30u), (m.y >> 2u) + (larger.y & 0xfff00000u) + ((place - 128u - 21u) << 20u));
    }
  }
  return real_add(p, q);
}

fn has_no_fraction(a: Real) -> bool { return (a.x | (a.y & 0xfffffu)) == 0u; }

// Whether both numbers are normal, and so is their result, which has this exponent field.
fn all_normal(a: Real, b: Real, field: u32) -> bool { return both_normal(exponent_field(a), exponent_field(b)) & both_normal(field, 1u); }

// A power of two only changes the sign and the exponent.
fn op_multiply(a: Real, b: Real) -> Real {
  if ((has_no_fraction(a) | has_no_fraction(b)) && all_normal(a, b, exponent_field(a) + exponent_field(b) - 1023u)) {
    return a + b - REAL_ONE;
  }
  return real_mul(a, b);
}

fn op_divide(a: Real, b: Real) -> Real {
  if (has_no_fraction(b) && all_normal(a, b, exponent_field(a) - exponent_field(b) + 1023u)) { return a - b + REAL_ONE; }
  return real_div(a, b);
}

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
