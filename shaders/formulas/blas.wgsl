// What BLAS does to one element, in any precision.

// α·x, where a zero α hides whatever x holds and a unit α passes it on untouched.
fn weigh(alpha: Scalar, x: Scalar) -> Scalar {
  if (is_zero(alpha)) { return Scalar(); }
  if (is_one(alpha)) { return x; }
  return mul(alpha, x);
}

fn axpy(alpha: Scalar, x: Scalar, y: Scalar) -> Scalar {
  if (is_zero(alpha)) { return y; }
  return add(mul(alpha, x), y);
}

// α·x + β·y
fn blend(alpha: Scalar, x: Scalar, beta: Scalar, y: Scalar) -> Scalar {
  let kept = weigh(beta, y);
  if (is_zero(alpha)) { return kept; }
  return add(weigh(alpha, x), kept);
}

fn rank_one(alpha: Scalar, x: Scalar, y: Scalar, a: Scalar) -> Scalar {
  if (is_zero(alpha)) { return a; }
  return add(mul(mul(alpha, x), y), a);
}
