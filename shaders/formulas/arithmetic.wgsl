// The other operations on elements, in any precision.

fn difference(a: Scalar, b: Scalar) -> Scalar { return add(a, neg(b)); }
fn taken_from(a: Scalar, b: Scalar) -> Scalar { return difference(b, a); }
fn product(a: Scalar, b: Scalar) -> Scalar { return mul(a, b); }
fn product_with_real(a: Real, b: Scalar) -> Scalar { return mul_real(a, b); }
fn quotient(a: Scalar, b: Scalar) -> Scalar { return div(a, b); }
fn quotient_by_real(a: Scalar, b: Real) -> Scalar {
  if (COMPLEX) { return from_parts(real_div(re(a), b), real_div(im(a), b)); }
  return from_real(real_div(re(a), b));
}
