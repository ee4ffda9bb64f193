// For first.wgsl.

fn is_sought(a: Scalar) -> bool { return counts_as_zero(a); }
