// Cholesky's method on rows.wgsl's rows, one to a thread. The first SIDE members have the diagonal block.

var<workgroup> roots: array<array<Divisor, SIDE>, THREADS / TEAM>;

// Pivots and their roots are real, and in f64 a complex division would be several times the code.
fn over_real(a: Scalar, pivot: Divisor) -> Scalar {
  if (IS_DOUBLE) { return quotient_by_real(a, re(pivot.value)); }
  return multiplier(a, pivot);
}

// Returns LAPACK's `info`: the first column, from 1, whose pivot is not a positive number. From there on, the factor is
// NaN.
// Each step waits for the last, so the square roots are left until the end, when they can be taken side by side.
fn eliminate(cols: u32) -> u32 {
  var info = 0u;
  var own_pivot = REAL_ONE;
  for (var k = 0u; k < SIDE; k++) {
    // Two lines take turns, so that a column needs only one barrier.
    let line = k % 2u * 2u * SIDE;
    let first = own[0][0];
    if (member < SIDE) { pivot_lines[team][line + member] = conj(first); }
    workgroupBarrier();
    let pivot = select(REAL_ONE, re(pivot_lines[team][line + k]), k < cols);
    let is_positive = (sign_bit(pivot) == 0u) & !real_counts_as_zero(pivot) & real_is_finite(pivot);
    info = select(info, k + 1u, (info == 0u) & !is_positive);
    own_pivot = select(own_pivot, select(real_nan(), pivot, info == 0u), member == k);
    let factor = select(Scalar(), over_real(first, divisor_of(from_real(pivot))), (member > k) & (info == 0u));
    take_step(0u, k, factor, line + k, first);
  }
  let root = from_real(root_of(own_pivot));
  if (member < SIDE) { roots[team][member] = divisor_of(root); }
  workgroupBarrier();
  for (var j = 0u; j < SIDE; j++) { // unroll if UNROLLED
    own[0][j] = select(select(Scalar(), over_real(own[0][j], roots[team][j]), member > j), root, member == j);
  }
  return info;
}
