// Addition has a file to itself because it also serves integers, which have none of the other arithmetic.

fn sum_of(a: Scalar, b: Scalar) -> Scalar { return add(a, b); }
