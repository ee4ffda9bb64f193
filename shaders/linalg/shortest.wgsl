// The steps towards the shortest of many solutions that work on single elements; see src/math/gpu/linalg/shortest.rs.

// A column of zeros has no scale of its own. It gets the least power, so that noise in its unknown stays small.
fn power_unless_zeros(all: vec4u, power: u32) -> u32 {
  return select(power, select(all.x, 0u, i32(all.x) == POWER_OF_ZEROS), i32(power) == POWER_OF_ZEROS);
}

// An element of a singular vector that counts, or else 0.
fn in_row_space(v: Scalar, value: Real) -> Scalar { return select(v, Scalar(), real_is_zero(value)); }

// An element of one that does not count, or else 0. So is an element that is within the error of those vectors, which
// is a few roundings times the `condition` number of what counts: its column's scale could make much of it.
fn in_null_space(v: Scalar, value: Real, condition: Real) -> Scalar {
  let noise = min(exponent_of(greater(condition, REAL_ONE)) + 5 - DIGITS, -8);
  return select(Scalar(), v, real_is_zero(value) & (level_of(v) >= noise));
}

// An element of the diagonal of a Gram matrix, raised so that the matrix is positive definite whatever its rank.
fn raised(factor: Real, x: Scalar) -> Scalar {
  return from_real(select(real_mul(factor, re(x)), REAL_ONE, is_zero(x)));
}

fn inverse_power(power: u32) -> u32 { return 0u - power; }
