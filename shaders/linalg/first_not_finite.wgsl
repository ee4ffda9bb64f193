// For first.wgsl.

fn is_sought(a: Scalar) -> bool { return !real_is_finite(size_of(a)); }
