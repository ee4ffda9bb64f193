// The vocabulary of real.wgsl, for a complex Scalar.

struct Sum { re: RealSum, im: RealSum }

fn re(a: Scalar) -> Real { return first(a); }
fn im(a: Scalar) -> Real { return second(a); }

fn add(a: Scalar, b: Scalar) -> Scalar { return pair(real_add(re(a), re(b)), real_add(im(a), im(b))); }
fn mul(a: Scalar, b: Scalar) -> Scalar {
  return pair(
    real_add(real_mul(re(a), re(b)), real_neg(real_mul(im(a), im(b)))),
    real_add(real_mul(re(a), im(b)), real_mul(im(a), re(b))),
  );
}
fn is_zero(a: Scalar) -> bool { return real_is_zero(re(a)) && real_is_zero(im(a)); }
fn is_one(a: Scalar) -> bool { return real_is_one(re(a)) && real_is_zero(im(a)); }

fn sum_add_product(sum: Sum, a: Scalar, b: Scalar) -> Sum {
  return Sum(
    real_sum_add_product(real_sum_add_product(sum.re, re(a), re(b)), real_neg(im(a)), im(b)),
    real_sum_add_product(real_sum_add_product(sum.im, re(a), im(b)), im(a), re(b)),
  );
}
fn sum_value(sum: Sum) -> Scalar { return pair(real_sum_value(sum.re), real_sum_value(sum.im)); }
