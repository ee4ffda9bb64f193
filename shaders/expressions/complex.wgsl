// The operations of an expression on complex numbers, where scalar/complex.wgsl does not have them as they are.

fn complex_same(z: Scalar) -> Scalar { return z; }
fn complex_subtract(a: Scalar, b: Scalar) -> Scalar { return add(a, neg(b)); }
fn complex_abs(z: Scalar) -> Real { return op_hypot(re(z), im(z)); }
fn complex_choose(test: Real, a: Scalar, b: Scalar) -> Scalar { return select(b, a, is_true(test)); }
fn complex_is_nan(z: Scalar) -> Real { return from_truth(either_is_nan(re(z), im(z))); }
fn complex_is_finite(z: Scalar) -> Real { return from_truth(is_bounded(re(z)) & is_bounded(im(z))); }
fn complex_equal(a: Scalar, b: Scalar) -> Real { return from_truth(is_equal(re(a), re(b)) & is_equal(im(a), im(b))); }
fn complex_unequal(a: Scalar, b: Scalar) -> Real { return op_not(complex_equal(a, b)); }

// Each product is rounded by itself, so that z times its conjugate has no imaginary part.
fn complex_multiply(a: Scalar, b: Scalar) -> Scalar {
  return pair(
    op_subtract(op_multiply(re(a), re(b)), op_multiply(im(a), im(b))),
    op_add(op_multiply(re(a), im(b)), op_multiply(im(a), re(b))),
  );
}

// As in C, a complex number is infinite if either part is, even if the other is NaN.
fn complex_is_infinite(z: Scalar) -> bool { return is_infinite(re(z)) | is_infinite(im(z)); }

// Where an infinite number lies, as a finite one.
fn direction_of(z: Scalar) -> Scalar {
  let x = with_sign(from_truth(is_infinite(re(z))), is_negative(re(z)));
  return pair(x, with_sign(from_truth(is_infinite(im(z))), is_negative(im(z))));
}

// With a zero or an infinity, `div` would give NaN. So it divides their directions, and the size is put in afterwards.
fn complex_divide(a: Scalar, b: Scalar) -> Scalar {
  let is_huge = vec2(complex_is_infinite(a), complex_is_infinite(b));
  let divisor = select(select(b, direction_of(b), is_huge.y), from_real(with_sign(REAL_ONE, is_negative(re(b)))), is_zero(b));
  let quotient = div(select(a, direction_of(a), is_huge.x), divisor);
  if (all(is_huge)) { return pair(invalid(), invalid()); }
  if (is_huge.x | is_zero(b)) { return pair(made_infinite(re(quotient)), made_infinite(im(quotient))); }
  if (is_huge.y) { return pair(made_zero(re(quotient)), made_zero(im(quotient))); }
  return quotient;
}

// a times infinity, and a divided by it, with no arithmetic that a compiler could simplify.
fn made_infinite(a: Real) -> Real { return select(invalid(), with_sign(infinity(), is_negative(a)), is_true(a)); }
fn made_zero(a: Real) -> Real { return select(with_sign(Real(), is_negative(a)), a, real_is_nan(a)); }
