// What BLAS does to one element, in any precision.

// α·x. As BLAS requires, α = 0 gives 0 even if x is NaN. α = 1 gives x itself, since a complex product
// with 1 + 0i would turn an infinite part into NaN.
fn weigh(alpha: Scalar, x: Scalar) -> Scalar {
  if (is_zero(alpha)) { return Scalar(); }
  if (is_one(alpha)) { return x; }
  return mul(alpha, x);
}

fn weigh_by_real(alpha: Real, x: Scalar) -> Scalar { return select(mul_real(alpha, x), Scalar(), real_is_zero(alpha)); }

fn unless_zero(alpha: Scalar, x: Scalar) -> Scalar { return select(x, Scalar(), is_zero(alpha)); }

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

fn blend_by_conjugate(alpha: Scalar, x: Scalar, beta: Scalar, y: Scalar) -> Scalar { return blend(conj(alpha), x, beta, y); }

fn blend_by_real_beta(alpha: Scalar, x: Scalar, beta: Real, y: Scalar) -> Scalar {
  return add(weigh(alpha, x), weigh_by_real(beta, y));
}

fn blend_by_reals(alpha: Real, x: Scalar, beta: Real, y: Scalar) -> Scalar {
  return add(weigh_by_real(alpha, x), weigh_by_real(beta, y));
}

fn mix_pair(h11: Real, h21: Real, h12: Real, h22: Real, x: Scalar, y: Scalar) -> array<Scalar, 2> {
  return array(combine(h11, x, h12, y), combine(h21, x, h22, y));
}

fn rotate(c: Real, s: Real, x: Scalar, y: Scalar) -> array<Scalar, 2> { return mix_pair(c, real_neg(s), s, c, x, y); }

fn rank_one(alpha: Scalar, x: Scalar, y: Scalar, a: Scalar) -> Scalar {
  if (is_zero(alpha)) { return a; }
  return add(mul(mul(alpha, x), y), a);
}

fn conjugate_rank_one(alpha: Scalar, x: Scalar, y: Scalar, a: Scalar) -> Scalar { return rank_one(alpha, x, conj(y), a); }

fn own_rank_one(alpha: Real, xi: Scalar, xj: Scalar, a: Scalar) -> Scalar {
  if (real_is_zero(alpha)) { return a; }
  return add(mul(mul_real(alpha, xi), conj(xj)), a);
}

fn rank_two(alpha: Scalar, xi: Scalar, yi: Scalar, xj: Scalar, yj: Scalar, a: Scalar) -> Scalar {
  return conjugate_rank_one(conj(alpha), yi, xj, conjugate_rank_one(alpha, xi, yj, a));
}
