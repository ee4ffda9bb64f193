// The operations of an expression on complex numbers, where scalar/complex.wgsl does not have them as they are.

fn complex_same(z: Scalar) -> Scalar { return z; }
fn complex_subtract(a: Scalar, b: Scalar) -> Scalar { return add(a, neg(b)); }
fn complex_abs(z: Scalar) -> Real { return op_hypot(re(z), im(z)); }
fn complex_choose(test: Real, a: Scalar, b: Scalar) -> Scalar { return select(b, a, is_true(test)); }
fn complex_is_nan(z: Scalar) -> Real { return from_truth(either_is_nan(re(z), im(z))); }

// Each product is rounded by itself, so that z times its conjugate has no imaginary part.
fn complex_multiply(a: Scalar, b: Scalar) -> Scalar {
  return pair(
    op_subtract(op_multiply(re(a), re(b)), op_multiply(im(a), im(b))),
    op_add(op_multiply(re(a), im(b)), op_multiply(im(a), re(b))),
  );
}
