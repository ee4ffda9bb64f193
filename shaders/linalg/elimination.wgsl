// Cholesky's method on the lower triangle of a tile. Square roots are left to `factor_element`, so that a column
// takes only one barrier.

// Returns LAPACK's `info`: the first column, from 1, whose pivot is not a positive number.
fn eliminate(rows: u32, cols: u32) -> u32 {
  let j = own_column();
  var info = 0u;
  for (var k = 0u; k < cols; k++) {
    sync();
    let pivot = re(cell(k, k));
    if ((info == 0u) & ((sign_bit(pivot) == 1u) | real_counts_as_zero(pivot) | !real_is_finite(pivot))) { info = k + 1u; }
    if (j > k && j < cols) {
      let factor = quotient_by_real(conj(cell(j, k)), pivot);
      for (var i = k + 1u + own_lane(); i < rows; i += LANES) {
        if (i >= j) { put(i, j, minus_product(cell(i, j), cell(i, k), factor)); }
      }
    }
  }
  return info;
}

// `root` is that of the column's pivot.
fn factor_element(i: u32, j: u32, root: Real) -> Scalar {
  return select(quotient_by_real(cell(i, j), root), from_real(root), i == j);
}
