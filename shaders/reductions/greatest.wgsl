// For extreme.wgsl.

fn oriented(a: Real) -> Real { return a; }
