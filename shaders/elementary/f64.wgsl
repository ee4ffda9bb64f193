// The elementary functions in binary64, for expressions/functions.wgsl. Each reduces its argument and
// sums a series, in the floats of long.wgsl.

// 2^power · (1 + excess)
struct Exponential { power: i32, excess: Long }

// Of 2^t.
fn exponential_parts(t: Long) -> Exponential {
  // Past 4096 it is far out of the range either way.
  let near = Long(t.digits, min(t.exponent, 13), t.sign);
  let size = i32((fraction_from_long(near, 31).z + 1u) >> 1u);
  let power = select(size, -size, t.sign == SIGN);
  var rest = near;
  if (power != 0) { rest = long_add(near, long_from_integer(-power)); }
  let r = long_mul(rest, LN2);
  return Exponential(power, long_series(r, r, FACTORIALS, 1u, 13u));
}

fn exponential_value(e: Exponential) -> Long { return long_scaled(long_add(LONG_ONE, e.excess), e.power); }

fn long_exp(x: Long) -> Long { return exponential_value(exponential_parts(long_mul(x, LOG2_E))); }

fn long_expm1(x: Long) -> Long {
  let e = exponential_parts(long_mul(x, LOG2_E));
  if (e.power == 0) { return e.excess; }
  return long_add(exponential_value(e), long_neg(LONG_ONE));
}

fn op_exp(x: Real) -> Real { return select(real_from_long(long_exp(long_from_real(x))), x, real_is_nan(x)); }
fn expm1_of(x: Real) -> Real { return real_from_long(long_expm1(long_from_real(x))); }

fn tanh_of(x: Real) -> Real {
  let excess = long_expm1(long_scaled(long_from_real(x), 1));
  return real_from_long(long_div(excess, long_add(excess, LONG_TWO)));
}

fn sigmoid_of(x: Real) -> Real {
  return real_from_long(long_div(LONG_ONE, long_add(LONG_ONE, long_exp(long_from_real(real_neg(x))))));
}

// erf(x) for 0 ≤ x < 1, and from there on erfc(x), which needs more terms if it is wanted by itself.
fn error_part(x: Real, first: u32, terms: u32) -> Long {
  let a = long_from_real(x);
  let minus_square = long_mul(a, long_neg(a));
  if (a.exponent <= 0) { return long_series(long_mul(a, NEAR_ERF_LEAD), minus_square, NEAR_ERF, 1u, 12u); }
  let z = long_div(long_add(LONG_TWO, long_neg(a)), long_add(LONG_TWO, a));
  let lead = long_mul(long_mul(long_exp(minus_square), FAR_ERF_LEAD), long_add(LONG_ONE, z));
  return long_series(lead, z, first, 1u, terms);
}

fn erf_of(x: Real) -> Real {
  // From 6 on, the result rounds to 1.
  if (x.y >= 0x40180000u) { return REAL_ONE; }
  let part = error_part(x, FAR_ERF, 19u);
  if (real_is_smaller(x, REAL_ONE)) { return real_from_long(part); }
  return real_from_long(long_add(LONG_ONE, long_neg(part)));
}

fn erfc_of(x: Real) -> Real {
  // From 28 on, it is below the smallest number.
  if (real_abs(x).y >= 0x403c0000u) { return select(Real(), power_of_two(1), is_negative(x)); }
  var part = error_part(real_abs(x), FAR_ERFC, 30u);
  if (real_is_smaller(x, REAL_ONE)) { part = long_add(LONG_ONE, long_neg(part)); }
  if (is_negative(x)) { part = long_add(LONG_TWO, long_neg(part)); }
  return real_from_long(part);
}

// Splits x as 2^power · (1 + excess), with 1 + excess between √½ and √2.
fn split_near_one(x: Long) -> Exponential {
  let is_low = x.digits.z < 0xb504f334u;
  // Doubling a low fraction drops its leading one, which takes 1 away.
  let size = select(fraction_sum(vec3u(), x.digits, SIGN), fraction_left(x.digits, 1u), is_low);
  return Exponential(x.exponent - i32(is_low), long_from_fraction(size, 0, select(SIGN, 0u, is_low)));
}

// log(1 + u) = 2 atanh(s), where s = u / (2 + u).
fn log_near_one(u: Long, terms: u32) -> Long {
  let s = long_div(u, long_add(LONG_TWO, u));
  return long_series(long_scaled(s, 1), long_mul(s, s), ODD_INVERSES, 1u, terms);
}

fn natural_log(x: Exponential) -> Real {
  return real_from_long(long_add(log_near_one(x.excess, 10u), long_mul(long_from_integer(x.power), LN2)));
}

// It has more terms, since `pow` multiplies its error by up to 1,000.
fn binary_log(x: Real) -> Long {
  let split = split_near_one(long_from_real(x));
  return long_add(long_mul(log_near_one(split.excess, 12u), LOG2_E), long_from_integer(split.power));
}

fn log_of(x: Real) -> Real { return natural_log(split_near_one(long_from_real(x))); }
fn log2_of(x: Real) -> Real { return real_from_long(binary_log(x)); }
fn log10_of(x: Real) -> Real { return real_from_long(long_mul(binary_log(x), LOG10_2)); }
fn cbrt_of(x: Real) -> Real { return real_from_long(exponential_value(exponential_parts(long_mul(binary_log(x), THIRD)))); }

fn log1p_of(x: Real) -> Real {
  var split = Exponential(0, long_from_real(x));
  if (split.excess.exponent > -2) { split = split_near_one(long_add(LONG_ONE, split.excess)); }
  return natural_log(split);
}

fn pow_of(x: Real, y: Real) -> Real {
  return real_from_long(exponential_value(exponential_parts(long_mul(long_from_real(y), binary_log(x)))));
}

fn hypot_of(small: Real, large: Real) -> Real {
  let a = long_from_real(large);
  let b = long_from_real(small);
  let sum = long_scaled(long_add(long_mul(a, a), long_mul(b, b)), -2 * a.exponent);
  return real_from_long(long_scaled(long_from_real(real_sqrt(real_from_long(sum))), a.exponent));
}

// quarters · π/2 + rest
struct Angle { quarters: u32, rest: Long }

// A double can come within 2^-61 of a multiple of π/2, so this takes 192 bits of 1 / 2π.
fn reduced(x: Real) -> Angle {
  if (x.y < 0x3fe90000u) { return Angle(0u, long_from_real(x)); }
  let p = normal_parts(x);
  let high = turns_per_unit(p.exponent - 1075);
  let low = turns_per_unit(p.exponent - 1075 + 96);
  let rate = array(low.x, low.y, low.z, high.x, high.y, high.z);
  var turns: array<u32, 7>;
  for (var i = 0u; i < 2u; i++) { // unroll
    var sum = vec2u();
    for (var j = 0u; j < 6u; j++) { // unroll
      sum = add_wide(add_wide(wide_product(p.significand[i], rate[j]), vec2u(sum.y, 0u)), vec2u(turns[i + j], 0u));
      turns[i + j] = sum.x;
    }
  }
  let quarters = nearest_quarter(turns[5]);
  let top = turns[5] - (quarters << 30u);
  let size = vec4u(turns[2], turns[3], turns[4], top) ^ vec4u(sign_mask(top));
  let rest = long_from_fraction(select(size.yzw, size.xyz, size.w == 0u), select(0, -32, size.w == 0u), top & SIGN);
  return Angle(quarters, long_mul(rest, TURN));
}

// Of the angle, with `extra` quarter turns more.
fn sine(angle: Angle, extra: u32) -> Long {
  let quarters = angle.quarters + extra;
  var lead = angle.rest;
  if ((quarters & 1u) == 1u) { lead = LONG_ONE; }
  lead.sign ^= (quarters >> 1u) << 31u;
  return long_series(lead, long_mul(angle.rest, long_neg(angle.rest)), FACTORIALS + (~quarters & 1u), 2u, 8u);
}

fn sin_of(x: Real, extra_quarters: u32) -> Real { return real_from_long(sine(reduced(x), extra_quarters)); }

fn tan_of(x: Real) -> Real {
  let angle = reduced(x);
  return real_from_long(long_div(sine(angle, 0u), sine(angle, 1u)));
}

// eighths · π/4 + direction · atan(small / large)
fn angle_from(eighths: i32, direction: i32, small: Real, large: Real) -> Real {
  var t = long_div(long_from_real(small), long_from_real(large));
  var n = eighths;
  // Past π/8 the series is slow, so the angle is measured from π/4. This fraction is half of tan(π/8).
  if (fraction_from_long(t, 1).z > 0x3504f333u) {
    let b = long_from_real(large);
    t = long_div(long_add(long_from_real(small), long_neg(b)), long_add(long_from_real(small), b));
    n += direction;
  }
  t.sign ^= u32(direction) & SIGN;
  let rest = long_series(t, long_mul(t, long_neg(t)), ODD_INVERSES, 1u, 20u);
  return real_from_long(long_add(long_mul(long_from_integer(n), long_scaled(TURN, -3)), rest));
}
