// The elementary functions, in either precision. This file gives zeros, infinities and NaN the results
// that JavaScript does, and leaves the other arguments to shaders/elementary, which also has `op_exp`.

fn op_sigmoid(x: Real) -> Real { return select(sigmoid_of(x), x, real_is_nan(x)); }

// For a function that is x itself near zero, to the last bit.
fn is_left_alone(x: Real) -> bool { return real_is_tiny(x) | real_is_nan(x); }

fn op_expm1(x: Real) -> Real { return select(expm1_of(x), x, is_left_alone(x)); }
fn op_tanh(x: Real) -> Real { return select(with_sign(tanh_of(real_abs(x)), is_negative(x)), x, is_left_alone(x)); }
fn op_erf(x: Real) -> Real { return select(with_sign(erf_of(real_abs(x)), is_negative(x)), x, real_is_nan(x)); }
fn op_erfc(x: Real) -> Real { return select(erfc_of(x), x, real_is_nan(x)); }

fn has_finite_log(x: Real) -> bool { return !is_negative(x) & !real_is_zero(x) & is_bounded(x); }
fn special_log(x: Real) -> Real { return select(select(x, invalid(), is_negative(x)), reversed(infinity()), real_is_zero(x)); }

fn op_log(x: Real) -> Real {
  if (has_finite_log(x)) { return log_of(x); }
  return special_log(x);
}

fn op_log2(x: Real) -> Real {
  if (has_finite_log(x)) { return log2_of(x); }
  return special_log(x);
}

fn op_log10(x: Real) -> Real {
  if (has_finite_log(x)) { return log10_of(x); }
  return special_log(x);
}

fn op_cbrt(x: Real) -> Real {
  if (has_finite_log(real_abs(x))) { return op_copysign(cbrt_of(real_abs(x)), x); }
  return x;
}

fn op_log1p(x: Real) -> Real {
  if (is_left_alone(x)) { return x; }
  let sum = op_add(REAL_ONE, x);
  if (has_finite_log(sum)) { return log1p_of(x); }
  return special_log(sum);
}

fn op_pow(x: Real, y: Real) -> Real {
  if (real_is_zero(y)) { return REAL_ONE; }
  if (either_is_nan(x, y)) { return invalid(); }
  let size = real_abs(x);
  let negative = is_negative(x) & !has_fraction(y) & has_fraction(real_half(y));
  if (has_finite_log(size) & is_bounded(y)) {
    if (is_negative(x) & has_fraction(y)) { return invalid(); }
    return with_sign(pow_of(size, y), negative);
  }
  if (real_is_one(size)) { return invalid(); }
  return with_sign(select(Real(), infinity(), real_is_smaller(REAL_ONE, size) != is_negative(y)), negative);
}

fn op_hypot(a: Real, b: Real) -> Real {
  if (is_infinite(a) | is_infinite(b)) { return infinity(); }
  let swap = real_is_smaller(a, b);
  let large = real_abs(select(a, b, swap));
  let small = real_abs(select(b, a, swap));
  if (real_is_nan(large) | real_is_zero(small)) { return large; }
  return hypot_of(small, large);
}

fn with_sign_turned(a: Real, by: Real) -> Real { return with_sign(a, is_negative(a) != is_negative(by)); }

fn op_sin(x: Real) -> Real {
  if (!is_bounded(x)) { return invalid(); }
  return select(with_sign_turned(sin_of(real_abs(x), 0u), x), x, real_is_tiny(x));
}

fn op_cos(x: Real) -> Real {
  if (!is_bounded(x)) { return invalid(); }
  return sin_of(real_abs(x), 1u);
}

fn op_tan(x: Real) -> Real {
  if (!is_bounded(x)) { return invalid(); }
  return select(with_sign_turned(tan_of(real_abs(x)), x), x, real_is_tiny(x));
}

fn op_atan2(y: Real, x: Real) -> Real {
  if (either_is_nan(x, y)) { return invalid(); }
  let steep = real_is_smaller(x, y);
  var large = real_abs(select(x, y, steep));
  var small = real_abs(select(y, x, steep));
  if (!has_finite_log(large)) {
    small = from_truth(is_infinite(small));
    large = REAL_ONE;
  }
  // The angle is measured from the nearest axis, which is this many eighths of a turn round.
  let axis = select(select(0, 4, is_negative(x)), 2, steep);
  return with_sign(angle_from(axis, select(-1, 1, steep == is_negative(x)), small, large), is_negative(y));
}
