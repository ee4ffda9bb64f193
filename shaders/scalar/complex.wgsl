// The vocabulary of real.wgsl, for a complex Scalar.

const COMPLEX = true;

struct Sum { re: RealSum, im: RealSum }

fn re(a: Scalar) -> Real { return first(a); }
fn im(a: Scalar) -> Real { return second(a); }
fn from_real(a: Real) -> Scalar { return pair(a, Real()); }
fn from_parts(a: Real, b: Real) -> Scalar { return pair(a, b); }
fn conj(a: Scalar) -> Scalar { return pair(re(a), real_neg(im(a))); }

fn neg(a: Scalar) -> Scalar { return pair(real_neg(re(a)), real_neg(im(a))); }
fn add(a: Scalar, b: Scalar) -> Scalar { return pair(real_add(re(a), re(b)), real_add(im(a), im(b))); }
fn mul(a: Scalar, b: Scalar) -> Scalar {
  return pair(real_combine(re(a), re(b), real_neg(im(a)), im(b)), real_combine(re(a), im(b), im(a), re(b)));
}
fn mul_real(a: Real, b: Scalar) -> Scalar { return pair(real_mul(a, re(b)), real_mul(a, im(b))); }

// The power of two that takes a number safely away from the ends of the range.
fn safe_power(a: Scalar) -> i32 {
  return select(select(0, 60, real_is_tiny(re(a)) & real_is_tiny(im(a))), -2, real_is_huge(re(a)) | real_is_huge(im(a)));
}

// Smith's method, which squares nothing. Its sums could still overflow, hence the scaling.
fn div(dividend: Scalar, divisor: Scalar) -> Scalar {
  let powers = vec2i(safe_power(dividend), safe_power(divisor));
  let a = mul_real(power_of_two(powers.x), dividend);
  let b = mul_real(power_of_two(powers.y), divisor);
  // Turning both by -i makes the real part of the divisor its larger one.
  let turned = real_is_smaller(re(b), im(b));
  let p = select(a, pair(im(a), real_neg(re(a))), turned);
  let q = select(b, pair(im(b), real_neg(re(b))), turned);
  let ratio = real_div(im(q), re(q));
  let size = real_add(re(q), real_mul(im(q), ratio));
  let scaled = add(p, mul_real(ratio, pair(im(p), real_neg(re(p)))));
  return mul_real(power_of_two(powers.y - powers.x), pair(real_div(re(scaled), size), real_div(im(scaled), size)));
}

fn quick_div(a: Scalar, b: Scalar) -> Scalar { return div(a, b); }

fn is_zero(a: Scalar) -> bool { return real_is_zero(re(a)) & real_is_zero(im(a)); }
fn is_identical(a: Scalar, b: Scalar) -> bool { return real_is_identical(re(a), re(b)) & real_is_identical(im(a), im(b)); }
fn is_one(a: Scalar) -> bool { return real_is_one(re(a)) & real_is_zero(im(a)); }

fn combine(a: Real, x: Scalar, b: Real, y: Scalar) -> Scalar {
  return pair(real_combine(a, re(x), b, re(y)), real_combine(a, im(x), b, im(y)));
}

fn sum_add(sum: Sum, a: Scalar) -> Sum { return Sum(real_sum_add(sum.re, re(a)), real_sum_add(sum.im, im(a))); }
fn sum_add_product(sum: Sum, a: Scalar, b: Scalar) -> Sum {
  return Sum(
    real_sum_add_product(real_sum_add_product(sum.re, re(a), re(b)), real_neg(im(a)), im(b)),
    real_sum_add_product(real_sum_add_product(sum.im, re(a), im(b)), im(a), re(b)),
  );
}
fn sum_value(sum: Sum) -> Scalar { return pair(real_sum_value(sum.re), real_sum_value(sum.im)); }
fn sum_parts(sum: Sum) -> array<RealSum, 2> { return array(sum.re, sum.im); }
fn sum_of_parts(parts: array<RealSum, 2>) -> Sum { return Sum(parts[0], parts[1]); }
