// The elementary functions that are made from others, in either precision. Each calls a long function only once where it
// can, since a compiler copies it for each call.

fn one_more(a: Real) -> Real { return op_add(a, REAL_ONE); }
fn one_less(a: Real) -> Real { return op_subtract(a, REAL_ONE); }
fn times_half(a: Real) -> Real { return op_multiply(a, power_of_two(-1)); }

// √(1 - x²), with no cancellation near 1.
fn other_side(x: Real) -> Real { return op_sqrt(op_multiply(op_subtract(REAL_ONE, x), one_more(x))); }

fn op_asin(x: Real) -> Real { return op_atan2(x, other_side(x)); }
fn op_acos(x: Real) -> Real { return op_atan2(other_side(x), x); }
fn op_atan(x: Real) -> Real { return op_atan2(x, opaque(REAL_ONE)); }

// From here on e^-x does not count beside e^x, which may overflow where its half does not.
fn is_far_out(x: Real) -> bool { return !real_is_smaller(x, power_of_two(5)); }

// e^|x| - 1. Far out it is that of |x| - 1, from which `half_of_exp` gets e^|x| / 2.
fn growth_of(x: Real) -> Real { return expm1_of(select(real_abs(x), one_less(real_abs(x)), is_far_out(x))); }
fn half_of_exp(growth: Real) -> Real { return op_multiply(one_more(growth), HALF_OF_E); }

fn op_sinh(x: Real) -> Real {
  if (is_left_alone(x)) { return x; }
  let t = growth_of(x);
  return op_copysign(select(times_half(op_add(t, op_divide(t, one_more(t)))), half_of_exp(t), is_far_out(x)), x);
}

fn op_cosh(x: Real) -> Real {
  if (real_is_nan(x)) { return x; }
  let t = growth_of(x);
  return select(one_more(op_multiply(times_half(t), op_divide(t, one_more(t)))), half_of_exp(t), is_far_out(x));
}

// log(1 + u); or for an x so large that 1 does not count beside it, log 2x.
fn log_of_sum(u: Real, x: Real) -> Real {
  let is_large = !real_is_smaller(x, power_of_two(60));
  return op_add(op_log1p(select(u, x, is_large)), select(Real(), REAL_LN2, is_large));
}

fn op_asinh(x: Real) -> Real {
  if (is_left_alone(x)) { return x; }
  let square = op_multiply(x, x);
  let u = op_add(real_abs(x), op_divide(square, one_more(op_sqrt(one_more(square)))));
  return op_copysign(log_of_sum(u, real_abs(x)), x);
}

fn op_acosh(x: Real) -> Real {
  if (is_less(x, REAL_ONE)) { return invalid(); }
  return log_of_sum(op_add(one_less(x), op_sqrt(op_multiply(one_less(x), one_more(x)))), x);
}

fn op_atanh(x: Real) -> Real {
  if (is_left_alone(x)) { return x; }
  let size = real_abs(x);
  if (!real_is_smaller(size, REAL_ONE)) { return select(invalid(), op_copysign(infinity(), x), real_is_one(size)); }
  // 2x / (1 - x), as a part that is exact and a smaller one.
  let twice = op_add(size, size);
  let u = op_add(twice, op_divide(op_multiply(twice, size), op_subtract(REAL_ONE, size)));
  return op_copysign(times_half(op_log1p(u)), x);
}

// The polynomial in z whose coefficients are those of LOG_GAMMA from `first` up to `end`, the constant one first.
fn log_gamma_series(z: Real, first: u32, end: u32) -> Real {
  var sum = Real();
  for (var at = end; at > first; at--) { sum = op_add(op_multiply(sum, z), LOG_GAMMA[at - 1u]); }
  return sum;
}

// Γ(x) = Γ(2 + t) · (1 + excess), for |t| ≤ ½. Or else, below 1½, Γ(2 + t) divided by that, and below ½ by x too.
struct NearTwo { t: Real, excess: Real, is_divided: bool }

fn near_two(x: Real) -> NearTwo {
  let whole = op_round(x);
  let t = op_subtract(x, whole);
  let n = to_integer(whole);
  var product = REAL_ONE;
  for (var k = 3u; k < n; k++) { product = op_multiply(product, op_add(t, from_integer(k))); }
  // The first factor is 2 + t, and near 1 + excess = 1 no digit of t may be lost.
  let excess = select(select(t, Real(), n == 2u), op_add(op_multiply(one_more(t), product), one_less(product)), n > 2u);
  return NearTwo(t, excess, n < 2u);
}

fn positive_log_gamma(x: Real) -> Real {
  let is_large = !real_is_smaller(x, power_of_two(3));
  let near = near_two(select(x, REAL_ONE, is_large));
  let inverse = op_divide(REAL_ONE, x);
  let z = select(near.t, op_multiply(inverse, inverse), is_large);
  let series = log_gamma_series(z, select(0u, STIRLING, is_large), select(STIRLING, END_OF_LOG_GAMMA, is_large));
  let log_x = op_log(x);
  if (is_large) {
    let main_part = op_multiply(op_subtract(x, power_of_two(-1)), one_less(log_x));
    return op_add(main_part, op_add(STIRLING_CONSTANT, op_multiply(series, inverse)));
  }
  let factors = op_log1p(near.excess);
  let sum = op_add(op_multiply(near.t, series), select(factors, op_negate(factors), near.is_divided));
  return select(sum, op_subtract(sum, log_x), real_is_smaller(x, power_of_two(-1)));
}

// log |Γ(x)|
fn op_lgamma(x: Real) -> Real {
  if (real_is_nan(x)) { return x; }
  if (!is_bounded(x) | real_is_zero(x) | (is_negative(x) & !has_fraction(x))) { return infinity(); }
  let size = real_abs(x);
  let own = positive_log_gamma(size);
  if (!is_negative(x) | real_is_tiny(x)) { return own; }
  // Γ(-x) Γ(x) = -π / (x sin πx)
  let sine = sin_of(op_multiply(REAL_PI, real_abs(op_subtract(size, op_round(size)))), 0u);
  return op_subtract(op_log(op_divide(op_divide(REAL_PI, sine), size)), own);
}
