// Means in f64, of the terms that another file sums. A total stays a RealSum, which no sum or square can overflow.

alias Total = RealSum;

fn nothing() -> Total { return Total(); }
fn merge(a: Total, b: Total) -> Total { return real_sum_merge(a, b); }

fn is_plain(a: Real) -> bool { return !real_is_zero(a) & (exponent_field(a) != 0x7ffu); }

// Its unit is 4^half_power_of(total). The quotient is corrected by its remainder, so that the mean of equal numbers is
// exactly that number.
fn modest_mean(total: Total, count: Real) -> Real {
  let modest = RealSum(total.xyz, select(u32(i32(total.w) - 2 * half_power_of(total)), total.w, total.w >= SUM_SPECIAL));
  var mean = Real();
  // This is two steps. A driver that could tell would write them out, and take twice as long to compile them.
  for (var step = 0u; step < 2u + sign_bit(count); step++) {
    let remainder = real_sum_add_product(modest, real_neg(mean), count);
    mean = real_add(mean, real_div(real_sum_value(remainder), count));
    if (!is_plain(mean)) { break; }
  }
  return mean;
}

fn half_power_of(total: Total) -> i32 { return (i32(total.w) - i32(SUM_BIAS)) >> 1u; }

fn times_power(modest: Real, power: i32) -> Real {
  let p = normal_parts(modest);
  return select(modest, round_to_real(modest.y & SIGN, p.exponent + power, shift_left(p.significand, 10u)), is_plain(modest));
}

fn mean_of(total: Total, count: Real) -> Real { return times_power(modest_mean(total, count), 2 * half_power_of(total)); }

// The mean, or if `is_root` its square root.
fn spread_of(total: Total, count: Real, is_root: u32) -> Real {
  var mean = modest_mean(total, count);
  if (is_root == 1u && is_plain(mean)) { mean = real_sqrt(mean); }
  return times_power(mean, i32(2u - is_root) * half_power_of(total));
}

// For squared_distances.wgsl: a number as an integer, in a unit that puts those with the exponent field `top` below 2^FIXED_BITS.
const FIXED_BITS = 58u;

// In two's complement. It is rounded down, so that the errors only move the mean.
fn fixed(x: Real, top: u32) -> vec2u {
  let field = exponent_field(x);
  // −m is the complement of m − 1, which −0 does not have.
  let sign = vec2u(sign_mask(x.y) * u32(!real_is_zero(x)));
  return shift_right(add_wide(widened(x, field), sign), min(top - max(field, 1u) + 62u - FIXED_BITS, 63u)) ^ sign;
}

// Minus the mean as such an integer, and the field of the largest element, which the total's unit tells.
fn centre_of(total: Total, count: Real) -> vec4u {
  let top = min(max(total.w + 1084u, SUM_BIAS + 1u) - SUM_BIAS, 0x7ffu);
  return vec4u(negate_wide(fixed(mean_of(total, count), top)), top, 0u);
}
