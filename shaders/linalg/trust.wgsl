// Whether a pivot is only rounding error; see src/math/gpu/linalg/trust.rs.

// A key that is greatest for the pivot that is smallest beside its row of L. The elements grow by about √k in the course
// of elimination, so later pivots count as smaller by that. Its low half is k + 1, as in LAPACK's `info`.
fn weakness(pivot: Scalar, row_level: i32, k: u32) -> u32 {
  let shortfall = row_level + i32(firstLeadingBit(k + 1u)) / 2 - level_of(pivot);
  return (u32(clamp(shortfall - NO_LEVEL, 0, 0xffff)) << 16u) | (k + 1u);
}

fn weakest_column(key: u32) -> u32 { return key & 0xffffu; }

// A pivot counts as noise if rounding is expected to have changed it by 2 to the minus this of itself: an eighth.
const TRUSTED_BITS = 3;

// `variance` is that of the pivot's relative error, in units of the square of one rounding. It counts the rounding of
// products. Those in a pivot of Cholesky's have one sign, so their running sum is far larger, and so is its rounding: in
// column k that makes the variance about k/4 times as great.
fn with_doubt(variance: Real, key: u32, is_cholesky: u32, info: u32) -> u32 {
  let growth = i32(is_cholesky * firstLeadingBit(max(weakest_column(key) / 4u, 1u)));
  let is_noise = !real_is_nan(variance) & !real_is_zero(variance) & (exponent_of(variance) + growth >= 2 * (DIGITS - TRUSTED_BITS));
  return with_failure(u32(is_noise), weakest_column(key), info);
}

fn unit_at_weakest(key: u32, i: u32) -> Scalar { return identity(weakest_column(key), i + 1u); }
