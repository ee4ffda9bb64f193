// The vocabulary that kernels are written in, for a real Scalar.

alias Sum = RealSum;

fn add(a: Scalar, b: Scalar) -> Scalar { return real_add(a, b); }
fn mul(a: Scalar, b: Scalar) -> Scalar { return real_mul(a, b); }
fn is_zero(a: Scalar) -> bool { return real_is_zero(a); }
fn is_one(a: Scalar) -> bool { return real_is_one(a); }

// Sum() is an empty sum.
fn sum_add_product(sum: Sum, a: Scalar, b: Scalar) -> Sum { return real_sum_add_product(sum, a, b); }
fn sum_value(sum: Sum) -> Scalar { return real_sum_value(sum); }
