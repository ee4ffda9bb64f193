// The vocabulary that kernels are written in, for a real Scalar.

const COMPLEX = false;

alias Sum = RealSum;

fn re(a: Scalar) -> Real { return a; }
fn im(a: Scalar) -> Real { return Real(); }
fn from_real(a: Real) -> Scalar { return a; }
fn from_parts(a: Real, ignored: Real) -> Scalar { return a; }
fn conj(a: Scalar) -> Scalar { return a; }

fn neg(a: Scalar) -> Scalar { return real_neg(a); }
fn add(a: Scalar, b: Scalar) -> Scalar { return real_add(a, b); }
fn mul(a: Scalar, b: Scalar) -> Scalar { return real_mul(a, b); }
fn mul_real(a: Real, b: Scalar) -> Scalar { return real_mul(a, b); }
fn div(a: Scalar, b: Scalar) -> Scalar { return real_div(a, b); }
fn quick_div(a: Scalar, b: Scalar) -> Scalar { return real_quick_div(a, b); }
fn is_zero(a: Scalar) -> bool { return real_is_zero(a); }
fn is_identical(a: Scalar, b: Scalar) -> bool { return real_is_identical(a, b); }
fn is_one(a: Scalar) -> bool { return real_is_one(a); }

// a·x + b·y
fn combine(a: Real, x: Scalar, b: Real, y: Scalar) -> Scalar { return real_combine(a, x, b, y); }

// Sum() is an empty sum.
fn sum_add(sum: Sum, a: Scalar) -> Sum { return real_sum_add(sum, a); }
fn sum_add_product(sum: Sum, a: Scalar, b: Scalar) -> Sum { return real_sum_add_product(sum, a, b); }
fn sum_value(sum: Sum) -> Scalar { return real_sum_value(sum); }
fn sum_parts(sum: Sum) -> array<RealSum, 2> { return array(sum, RealSum()); }
fn sum_of_parts(parts: array<RealSum, 2>) -> Sum { return parts[0]; }
