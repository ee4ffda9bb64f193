// For extreme.wgsl.

fn oriented(a: Scalar) -> Scalar { return a; }
