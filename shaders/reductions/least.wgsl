// For extreme.wgsl.

fn oriented(a: Real) -> Real { return reversed(a); }
