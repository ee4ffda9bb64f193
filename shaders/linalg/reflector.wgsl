// Householder's reflector H = I − τ·v·vᴴ, for which Hᴴx is β times the first unit vector. As in LAPACK, β is real and
// v starts with 1. The rest of v is the rest of x times `scale`.

struct Reflector { beta: Scalar, tau: Scalar, scale: Scalar }

// `head` is x's first element, and `tail` the sum of the squares of the others. The matrix has been scaled to about 1,
// so a vector whose squares come near to underflow is far below its rounding errors, and counts as zeros.
fn reflector_for(head: Scalar, tail: Real) -> Reflector {
  let total = re(plus_product(from_real(tail), conj(head), head));
  if ((rough_log(total) < (46 - MAX_EXPONENT) * OCTAVE) | (real_is_zero(tail) & real_is_zero(im(head)))) {
    return Reflector(from_real(re(head)), Scalar(), Scalar());
  }
  let norm = with_sign_of(re(head), root_of(total));
  let gap = add(head, from_real(norm));
  if (COMPLEX || !IS_DOUBLE) { return Reflector(from_real(real_neg(norm)), quotient_by_real(gap, norm), div(from_real(REAL_ONE), gap)); }
  var quotients: array<Real, 2>;
  for (var at = 0u; at < rolled(2u); at++) {
    quotients[at] = real_div(select(re(gap), REAL_ONE, at == 1u), select(norm, re(gap), at == 1u));
  }
  return Reflector(from_real(real_neg(norm)), from_real(quotients[0]), from_real(quotients[1]));
}

// Hᴴ takes this multiple of v from a column. `product` is that of the tails of xᴴ and the column.
fn reflected_share(h: Reflector, head: Scalar, product: Scalar) -> Scalar {
  return mul(conj(h.tau), plus_product(head, conj(h.scale), product));
}
