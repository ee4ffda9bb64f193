// JavaScript's operators, and those of its functions whose results are exact or correctly rounded, in
// either precision. A comparison gives 1 or 0.

fn from_truth(holds: bool) -> Real { return opaque(select(Real(), REAL_ONE, holds)); }
fn is_true(a: Real) -> bool { return !(real_is_zero(a) | real_is_nan(a)); }
fn is_negative(a: Real) -> bool { return sign_bit(a) == 1u; }
fn is_bounded(a: Real) -> bool { return real_is_smaller(a, infinity()); }
fn is_infinite(a: Real) -> bool { return !(is_bounded(a) | real_is_nan(a)); }
fn either_is_nan(a: Real, b: Real) -> bool { return real_is_nan(a) | real_is_nan(b); }
fn is_less(a: Real, b: Real) -> bool { return is_below(order_key(a), order_key(b)) & !real_is_nan(b); }
fn is_equal(a: Real, b: Real) -> bool { return all(order_key(a) == order_key(b)) & !real_is_nan(b); }

fn op_same(a: Real) -> Real { return a; }
fn op_zero(a: Real) -> Real { return opaque(Real()); }
fn op_negate(a: Real) -> Real { return opaque(reversed(a)); }
fn op_subtract(a: Real, b: Real) -> Real { return op_add(a, op_negate(b)); }

fn op_remainder(a: Real, b: Real) -> Real {
  if (!is_bounded(a) | !is_true(b)) { return invalid(); }
  if (real_is_smaller(a, b)) { return a; }
  return with_sign(positive_remainder(a, b), is_negative(a));
}

fn op_less(a: Real, b: Real) -> Real { return from_truth(is_less(a, b)); }
fn op_greater(a: Real, b: Real) -> Real { return from_truth(is_less(b, a)); }
fn op_at_most(a: Real, b: Real) -> Real { return from_truth(is_less(a, b) | is_equal(a, b)); }
fn op_at_least(a: Real, b: Real) -> Real { return op_at_most(b, a); }
fn op_equal(a: Real, b: Real) -> Real { return from_truth(is_equal(a, b)); }
fn op_unequal(a: Real, b: Real) -> Real { return from_truth(!is_equal(a, b)); }

fn op_not(a: Real) -> Real { return from_truth(!is_true(a)); }
fn op_and(a: Real, b: Real) -> Real { return select(a, b, is_true(a)); }
fn op_or(a: Real, b: Real) -> Real { return select(b, a, is_true(a)); }
fn op_choose(test: Real, a: Real, b: Real) -> Real { return select(b, a, is_true(test)); }

fn op_is_nan(a: Real) -> Real { return from_truth(real_is_nan(a)); }
fn op_is_finite(a: Real) -> Real { return from_truth(is_bounded(a)); }
fn op_abs(a: Real) -> Real { return real_abs(a); }
fn op_sign(a: Real) -> Real { return select(a, with_sign(REAL_ONE, is_negative(a)), is_true(a)); }

fn op_copysign(a: Real, b: Real) -> Real { return with_sign(a, is_negative(b)); }

// The neighbour of a that lies towards b.
fn op_nextafter(a: Real, b: Real) -> Real {
  if (either_is_nan(a, b)) { return invalid(); }
  if (is_equal(a, b)) { return b; }
  let start = select(a, op_copysign(a, b), real_is_zero(a));
  return stepped(start, is_less(a, b) != is_negative(start));
}

// a · 2^n, rounded once. n is rounded to an integer.
fn op_ldexp(a: Real, n: Real) -> Real {
  if (real_is_nan(n)) { return n; }
  if (real_is_zero(a) | !is_bounded(a)) { return a; }
  // This takes any number out of the range.
  const FAR = 4096u;
  let size = i32(min(to_integer(real_abs(n)), FAR));
  return with_sign(magnitude_times_power(a, select(size, -size, is_negative(n))), is_negative(a));
}

// Here -0 is less than 0.
fn comes_first(a: Real, b: Real) -> bool { return is_less(a, b) | (is_equal(a, b) & is_negative(a)); }
fn op_min(a: Real, b: Real) -> Real { return select(b, a, comes_first(a, b) | real_is_nan(a)); }
fn op_max(a: Real, b: Real) -> Real { return select(b, a, comes_first(b, a) | real_is_nan(a)); }

fn has_fraction(a: Real) -> bool { return real_is_smaller(whole_part(a), a); }

// The whole part of a, or else the next integer away from zero.
fn rounded(a: Real, away: bool) -> Real {
  return with_sign(real_add(real_abs(whole_part(a)), from_truth(away)), is_negative(a));
}

fn op_trunc(a: Real) -> Real { return with_sign(whole_part(a), is_negative(a)); }
fn op_floor(a: Real) -> Real { return rounded(a, is_negative(a) & has_fraction(a)); }
fn op_ceil(a: Real) -> Real { return rounded(a, !is_negative(a) & has_fraction(a)); }

// Halves go up.
fn op_round(a: Real) -> Real {
  let fraction = op_subtract(a, whole_part(a));
  let half = power_of_two(-1);
  return rounded(a, select(!real_is_smaller(fraction, half), real_is_smaller(half, fraction), is_negative(a)));
}

fn op_sqrt(a: Real) -> Real {
  if (is_less(a, Real())) { return invalid(); }
  if (real_is_zero(a) | !is_bounded(a)) { return a; }
  return positive_sqrt(a);
}
