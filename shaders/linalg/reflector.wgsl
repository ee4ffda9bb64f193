// Householder's reflector H = I − τ·v·vᴴ, for which Hᴴx is β times the first unit vector. As in LAPACK, β is real and
// v starts with 1. The rest of v is the rest of x times `scale`.

struct Reflector { beta: Scalar, tau: Scalar, scale: Scalar }

// `head` is x's first element, and `tail` the sum of the squares of the others. The matrix has been scaled to about 1,
// so a vector whose squares come near to underflow is far below its rounding errors, and counts as zeros.
fn reflector_for(head: Scalar, tail: Real) -> Reflector {
  let total = real_add(squared(head), tail);
  if ((rough_log(total) < (46 - MAX_EXPONENT) * OCTAVE) | (real_is_zero(tail) & real_is_zero(im(head)))) {
    return Reflector(from_real(re(head)), Scalar(), Scalar());
  }
  let norm = with_sign_of(re(head), root_of(total));
  let gap = add(head, from_real(norm));
  return Reflector(from_real(real_neg(norm)), quotient_by_real(gap, norm), div(from_real(REAL_ONE), gap));
}

// Hᴴ takes this multiple of v from a column. `product` is that of the tails of xᴴ and the column.
fn reflected_share(h: Reflector, head: Scalar, product: Scalar) -> Scalar {
  return mul(conj(h.tau), add(head, mul(conj(h.scale), product)));
}
