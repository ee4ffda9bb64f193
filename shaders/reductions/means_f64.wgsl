// Means in f64, of the terms that `fold` in another file makes. A total stays a RealSum, which no sum or square can overflow.

alias Total = RealSum;
alias Running = RealSum;

fn nothing() -> Total { return Total(); }
fn merge(a: Total, b: Total) -> Total { return real_sum_merge(a, b); }
fn no_terms() -> Running { return Running(); }
fn settle(running: Running) -> Total { return running; }

fn is_plain(a: Real) -> bool { return !real_is_zero(a) & (exponent_field(a) != 0x7ffu); }

// The mean, or if `is_root` its square root. The quotient is corrected by its remainder, so that the mean of equal
// numbers is exactly that number.
fn mean_of(total: Total, count: Real, is_root: u32) -> Real {
  // The total is 4^half times a number of modest size.
  let half = (i32(total.w) - i32(SUM_BIAS)) >> 1u;
  let modest = RealSum(total.xyz, select(u32(i32(total.w) - 2 * half), total.w, total.w >= SUM_SPECIAL));
  var mean = Real();
  for (var step = 0u; step < 2u; step++) {
    let remainder = real_sum_add_product(modest, real_neg(mean), count);
    mean = real_add(mean, real_div(real_sum_value(remainder), count));
    if (!is_plain(mean)) { return mean; }
  }
  if (is_root == 1u) { mean = real_sqrt(mean); }
  return sum_scaled_value(real_sum_add(RealSum(), mean), select(2 * half, half, is_root == 1u));
}
