// What factorisations do to single elements. Powers of two are signed, though they are stored as u32.

// Two of the values of `Range` in src/math/gpu/linalg/scaling.rs.
const RANGE_UNIT = 0u;
const RANGE_ROOMY_EVEN = 2u;

// The power of two that brings a matrix's largest element into the range.
fn scaling_power(largest: Real, range: u32) -> u32 {
  let power = u32(power_for(largest, select(ROOMY, 0, range == RANGE_UNIT)));
  return select(power, power & ~1u, range == RANGE_ROOMY_EVEN);
}

// Applies two scales at once, so that x cannot overflow between them. Each comes with a `Rescale` of src/kernels/gpu/linalg.
fn rescaled(x: Scalar, power: u32, rescale: u32, other_power: u32, other_rescale: u32) -> Scalar {
  return scaled(x, i32(power * rescale + other_power * other_rescale) / 2);
}

fn unless_failed(x: Scalar, info: u32, replacement: Scalar) -> Scalar { return select(x, replacement, info != 0u); }

// `info` keeps an earlier failure, or else becomes `code` if `failed` is not zero.
fn with_failure(failed: u32, code: u32, info: u32) -> u32 { return select(info, code, (info == 0u) & (failed != 0u)); }

// How many come before the first that is flagged, given its number from 1, or 0 if none is.
fn count_before(first: u32, all: u32) -> u32 { return select(first - 1u, all, first == 0u); }

fn identity(i: u32, j: u32) -> Scalar { return select(Scalar(), from_real(REAL_ONE), i == j); }

// An element of the reflectors' vectors v, whose ones and zeros are not stored, and the same of conj(v) · τ.
fn reflector_element(stored: Scalar, tau: Scalar, i: u32, j: u32) -> array<Scalar, 2> {
  let v = select(identity(i, j), stored, i > j);
  return array(v, mul(conj(v), tau));
}

fn turned_like(diagonal: Scalar, x: Scalar) -> Scalar { return select(x, neg(x), sign_bit(re(diagonal)) == 1u); }

// An element of one leaf of a tridiagonal matrix. `before` and `after` couple its row to the neighbours. Where a
// neighbour is in another leaf, the coupling is taken off the diagonal, and a merge puts it back.
fn leaf_element(diagonal: Real, before: Real, after: Real, last: u32, i: u32, j: u32) -> Real {
  let cut = select(select(Real(), after, i == last), before, i == 0u);
  return select(select(Real(), before, i == j + 1u), real_sub(diagonal, real_abs(cut)), i == j);
}

fn not_negative(x: Real) -> Real { return select(x, Real(), sign_bit(x) == 1u); }

// A singular value, or 0 if it is too small beside the largest to count.
fn significant(value: Real, largest: Real, rcond: Real) -> Real {
  return select(Real(), value, real_is_smaller(real_mul(largest, rcond), value) | real_is_nan(value));
}

// 0 if the norms of a matrix and of its inverse show that its rank is full, else 1.
fn doubt_of_rank(norm: Real, of_inverse: Real, limit: Real) -> u32 { return u32(!real_is_smaller(real_mul(norm, of_inverse), limit)); }

fn over_unless_zero(x: Scalar, value: Real) -> Scalar {
  if (real_counts_as_zero(value)) { return Scalar(); }
  return quotient_by_real(x, value);
}

// 0 if a residual is as small as rounding alone would leave it, else 1.
fn shortfall(residual: Real, solution: Real, norm: Real, tolerance: Real) -> Real {
  let bound = real_mul(real_mul(norm, tolerance), solution);
  return select(Real(), REAL_ONE, real_is_smaller(bound, residual) | !real_is_finite(bound));
}

// LAPACK's reasons for giving up on refinement, which `iter` has with a minus sign.
const SINGLE_FACTORS_FAILED = 3u;
const TOO_MANY_STEPS = 31u;

// LAPACK's `iter`, from the number of solves that were needed, or 0 if they did not suffice.
fn iterations(solves: u32, single_info: u32) -> Real {
  if (solves > 0u) { return real_of(solves - 1u); }
  return real_neg(real_of(select(TOO_MANY_STEPS, SINGLE_FACTORS_FAILED, single_info != 0u)));
}

fn with_success(short: Real, solves: u32, before: u32) -> u32 { return with_failure(u32(real_is_zero(short)), solves, before); }
