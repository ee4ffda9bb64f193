// Formulas that only move data.

fn same(x: Scalar) -> Scalar { return x; }
