// For norm.wgsl. A RealSum has the range for any square.

alias Total = RealSum;

fn merge(a: Total, b: Total) -> Total { return real_sum_merge(a, b); }
fn add_square(total: Total, x: Real) -> Total { return real_sum_add_product(total, x, x); }

fn root(total: Total) -> Real {
  let half = (i32(total.w) - i32(SUM_BIAS)) >> 1u;
  let scaled = sum_scaled_value(total, -2 * half);
  if (real_is_zero(scaled) || total.w >= SUM_SPECIAL) { return scaled; }
  let unscaled = normal_parts(real_sqrt(scaled));
  return round_to_real(0u, unscaled.exponent + half, shift_left(unscaled.significand, 10u));
}
