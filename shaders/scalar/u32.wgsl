// Unsigned integers, which wrap.

fn add(a: Scalar, b: Scalar) -> Scalar { return a + b; }
