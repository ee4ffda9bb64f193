// Formulas that only move data.

fn same(x: Scalar) -> Scalar { return x; }

fn swapped(x: Scalar, y: Scalar) -> array<Scalar, 2> { return array(y, x); }
