// Binary64 division and square root, correctly rounded. They work as on paper, with digits of many bits: f32 guesses
// each digit, and integers give the exact remainder. That is small, so only its lowest 64 bits are computed.

// Of a signed 64-bit integer.
fn estimate_of(v: vec2u) -> f32 { return f32(i32(v.y)) * 0x1p32f + f32(v.x); }

// `digits` are the first 54 bits of a result, and `rest` is what they leave over.
fn before_rounding(digits: vec2u, rest: vec2u) -> vec2u { return shift_left(digits, 9u) | vec2u(min(rest.x | rest.y, 1u), 0u); }

// The digits may be one unit short, so `rest` is below twice the divisor.
struct Division { digits: vec2u, rest: vec2u }

// A digit has 18 bits at most.
fn with_next_digit(so_far: Division, divisor: vec2u, bits: u32) -> Division {
  // The guess is made a little too small, by more than WGSL lets f32 err, so that it is never too large.
  let digit = u32(estimate_of(so_far.rest) * (0x1.ffffep-1f / estimate_of(divisor) * f32(1u << (bits & 31u))));
  let minus = negate_wide(divisor);
  let rest = add_wide(shift_left(so_far.rest, bits), wide_product(digit, minus.x) + vec2u(0u, digit * minus.y));
  return Division(add_wide(shift_left(so_far.digits, bits), vec2u(digit, 0u)), rest);
}

fn real_div(a: Real, b: Real) -> Real {
  let sign = (a.y ^ b.y) & SIGN;
  var p = factor_parts(a);
  var q = normal_parts(b);
  if (!WHOLE_RANGE) { q.exponent = select(-EXPONENT_OF_NAN, q.exponent, both_normal(exponent_field(b), 1u)); }
  if (WHOLE_RANGE && !both_normal(exponent_field(a), exponent_field(b))) {
    let huge = vec2(exponent_field(a) == 0x7ffu, real_is_zero(b));
    let tiny = vec2(exponent_field(b) == 0x7ffu, real_is_zero(a));
    if (real_is_nan(a) | real_is_nan(b) | any(huge & tiny)) { return REAL_NAN; }
    if (any(huge | tiny)) { return Real(0u, sign | select(0u, REAL_INFINITY.y, any(huge))); }
    p = parts(a);
    q = parts(b);
  }
  let short = is_below(p.significand, q.significand);
  var so_far = Division(vec2u(), shift_left(p.significand, u32(short)));
  for (var step = 0u; step < 3u; step++) { // unroll
    so_far = with_next_digit(so_far, q.significand, select(18u, 17u, step == 0u));
  }
  let less = add_wide(so_far.rest, negate_wide(q.significand));
  let fits = less.y < SIGN;
  let exponent = p.exponent - q.exponent + 1023 - i32(short);
  return round_result(sign, exponent, before_rounding(add_wide(so_far.digits, vec2u(u32(fits), 0u)), select(so_far.rest, less, fits)));
}

fn real_quick_div(a: Real, b: Real) -> Real { return real_div(a, b); }

fn less_square(whole: vec2u, root: vec2u) -> vec2u {
  return add_wide(whole, negate_wide(wide_product(root.x, root.x) + vec2u(0u, 2u * root.x * root.y)));
}

// Appends the digit that is nearest to `guess`, which may be negative.
fn with_digit(digits: vec2u, bits: u32, guess: f32) -> vec2u {
  let digit = u32(i32(round(guess)));
  return add_wide(shift_left(digits, bits), vec2u(digit, sign_mask(digit)));
}

// `a` must be finite and positive.
fn real_sqrt(a: Real) -> Real {
  var p = normal_parts(a);
  if (WHOLE_RANGE) { p = parts(a); }
  // A number in [1, 4), in units of 2^-52. Its root is found to 26, then 40, then 53 places.
  let whole = shift_left(p.significand, 1u - u32(p.exponent & 1));
  let root = sqrt(estimate_of(whole));
  let half_inverse = 0.5 / root;
  var digits = vec2u(u32(root), 0u);
  digits = with_digit(digits, 14u, estimate_of(less_square(whole, digits)) * half_inverse * 0x1p14f);
  digits = with_digit(digits, 13u, estimate_of(less_square(shift_left(whole, 28u), digits)) * half_inverse * 0.5);
  let rest = less_square(shift_left(whole, 54u), digits);
  return round_to_normal(0u, (p.exponent + 1023) >> 1u, before_rounding(add_wide(digits, vec2u(sign_mask(rest.y))), rest));
}
