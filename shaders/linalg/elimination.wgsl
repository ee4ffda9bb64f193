// Cholesky's method on rows.wgsl's rows, one to a thread. The first SIDE members have the diagonal block.

// Returns LAPACK's `info`: the first column, from 1, whose pivot is not a positive number. From there on, the factor is NaN.
fn eliminate(cols: u32) -> u32 {
  var info = 0u;
  for (var k = 0u; k < SIDE; k++) {
    // Two lines take turns, so that a column needs only one barrier.
    let line = k % 2u * 2u * SIDE;
    let first = own[0][0];
    if (member < SIDE) { pivot_lines[team][line + member] = conj(first); }
    workgroupBarrier();
    let pivot = re(pivot_lines[team][line + k]);
    let is_positive = (sign_bit(pivot) == 0u) & !real_counts_as_zero(pivot) & real_is_finite(pivot);
    if ((info == 0u) & (k < cols) & !is_positive) { info = k + 1u; }
    var factor = Scalar();
    var finished = select(Scalar(), scalar_nan(), (member >= k) & (k < cols));
    if (info == 0u && k < cols && member >= k) {
      let root = real_sqrt(pivot);
      if (member > k) { factor = quotient_by_real(first, pivot); }
      finished = select(quotient_by_real(first, root), from_real(root), member == k);
    }
    take_step(0u, factor, line + k, finished);
  }
  return info;
}
