// What src/math/gpu/linalg/trust.rs does for a large matrix, for factors in the registers of rows.wgsl, a row to a thread.

var<workgroup> weakest: array<atomic<u32>, THREADS / TEAM>;
// The elements of x or y as they become known, and the terms of the variance.
var<workgroup> found: array<array<Scalar, SIDE>, THREADS / TEAM>;
var<workgroup> shares: array<array<Real, SIDE>, THREADS / TEAM>;

// `pivot_lines` has room for this many rows of L.
const STAGED_ROWS = 4u;

// A copy of the thread's row, which loops may index freely. Few matrices get this far, so short code matters most.
var<private> factors: array<Scalar, SIDE>;

// For the thread with row i. If `is_upper` it solves Ux = eₖ, and gives Σⱼ |uᵢⱼ xⱼ|². Otherwise it solves Lᵀy = eₖ, and gives
// Σⱼ |yⱼ lⱼᵢ|².
fn squares_of_solve(is_upper: bool, i: u32, k: u32, pivot: Divisor) -> Real {
  var rest = identity(i, k);
  var squares = Real();
  for (var step = 0u; step < params.rows; step++) {
    let j = params.rows - 1u - step;
    if (!is_upper && (step == 0u || j % STAGED_ROWS == STAGED_ROWS - 1u)) {
      workgroupBarrier();
      for (var e = 0u; i / STAGED_ROWS == j / STAGED_ROWS && e < min(i, params.rows); e++) {
        pivot_lines[team][i % STAGED_ROWS * SIDE + e] = factors[e];
      }
    }
    if (i == j) { found[team][j] = multiplier(rest, pivot); }
    workgroupBarrier();
    if ((i <= j) & (j <= k)) {
      let element = select(pivot_lines[team][j % STAGED_ROWS * SIDE + i], factors[j], is_upper);
      let term = select(mul(element, found[team][j]), rest, i == j);
      rest = difference(rest, term);
      squares = real_add(squares, squared(term));
    }
  }
  return squares;
}

// For each row of the factors, as powers of two: its share of the bound in `is_doubtful`, and the length of its part in U.
var<workgroup> row_logs: array<array<vec2f, SIDE>, THREADS / TEAM>;

fn octaves(a: Scalar) -> f32 { return f32(rough_log(size_of(a))) / f32(OCTAVE); }

// The bound is good to this many bits, with its constant factors and the roughness of the logarithms.
const BOUND_SLACK = 6;

// A quick bound that clears most matrices. One whose rows have length 1 has no singular value below its determinant over
// √e, and the determinant of a triangle is the product of its diagonal. Only the first member gets the answer.
fn is_doubtful(i: u32, is_lu: bool, diagonal: Scalar) -> bool {
  let of_pivot = octaves(diagonal);
  // The squared lengths of the row in L and in U, each beside its element on the diagonal.
  var squares = vec2f(1.0);
  for (var j = 0u; j < SIDE; j++) { // unroll if UNROLLED
    let ratio = octaves(own[0][j]) - select(of_pivot, 0.0, is_lu & (j < i));
    let square = exp2(2.0 * min(ratio, f32(DIGITS)) + f32(COMPLEX));
    squares += select(vec2f(), vec2f(square), vec2(j < i, i < j));
  }
  let lengths = 0.5 * log2(squares);
  row_logs[team][i] = select(vec2f(2.0 * lengths.x, 0.0), vec2f(lengths.x + lengths.y, of_pivot + lengths.y), is_lu);
  workgroupBarrier();
  var lost = 0.0;
  var range = row_logs[team][0].yy;
  for (var m = 0u; member == 0u && m < params.rows; m++) {
    let logs = row_logs[team][m];
    lost += logs.x;
    range = vec2f(min(range.x, logs.y), max(range.y, logs.y));
  }
  return lost + range.y - range.x > f32(DIGITS - TRUSTED_BITS - BOUND_SLACK);
}

// Gives the first member `info`, or if that is 0 the column of a pivot that is only noise. The thread has row i of the
// factors of LU, or else of Cholesky's.
fn checked_for_noise(i: u32, is_lu: bool, info: u32) -> u32 {
  var diagonal = Scalar();
  for (var j = 0u; j < SIDE; j++) { // unroll if UNROLLED
    diagonal = select(diagonal, own[0][j], i == j);
  }
  if (!any_team(is_doubtful(i, is_lu, diagonal))) { return info; }
  factors = own[0];
  var size = Real();
  for (var j = 0u; !is_lu && j < params.rows; j++) { size = greater(size, size_of(factors[j])); }
  let row_level = select(level_of(from_real(size)), 0, is_lu);
  if (i < params.rows) { atomicMax(&weakest[team], weakness(diagonal, row_level, i)); }
  workgroupBarrier();
  let key = atomicLoad(&weakest[team]);
  // Down L, and then along U. Cholesky's U is L's adjoint, so it gives the same.
  var squares: array<Real, 2>;
  let last_side = u32(is_lu);
  // A bound that the driver cannot know keeps it from writing the loop out.
  for (var side = 0u; side <= min(last_side, params.rows); side++) {
    let pivot = divisor_of(select(diagonal, from_real(REAL_ONE), is_lu & (side == 0u)));
    squares[side] = squares_of_solve(side == 1u, i, weakest_column(key) - 1u, pivot);
    workgroupBarrier();
  }
  shares[team][i] = real_mul(squares[0], squares[last_side]);
  workgroupBarrier();
  var variance = Real();
  for (var m = 0u; member == 0u && m < params.rows; m++) { variance = real_add(variance, shares[team][m]); }
  return with_doubt(variance, key, u32(!is_lu), info);
}
