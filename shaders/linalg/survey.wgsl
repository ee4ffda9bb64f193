// Finds out which triangles of a matrix hold its numbers; see src/math/gpu/linalg/survey.rs. A *survey* is a word of these bits.

const HAS_BELOW = 1u;
const HAS_ABOVE = 2u;
const IS_ASYMMETRIC = 4u;
const HAS_COMPLEX_DIAGONAL = 8u;

// Two of the values of `Expected` there.
const EXPECTS_SYMMETRIC = 0u;
const EXPECTS_TRIANGULAR = 2u;

// An element and its mirror image may differ by 2 to the minus this, beside the matrix's scale: 5e-4 in f32 and 5e-7 in
// f64. That allows for the rounding of an inverse, and in f64 for numbers that were once in f32.
const SYMMETRIC_BITS = select(11, 21, IS_DOUBLE);

// `below` is an element up to the diagonal, and `above` the conjugate of its mirror image. `scale` is a level.
fn survey_of(below: Scalar, above: Scalar, is_diagonal: bool, scale: i32) -> u32 {
  var differs = false;
  // A number that is not finite fails later, with a message of its own.
  if (!is_identical(below, above)) {
    let gap = difference(below, above);
    let is_wide = !real_is_finite(size_of(gap)) | (level_of(gap) > max(scale, level_of(below)) - SYMMETRIC_BITS);
    differs = is_wide & !is_zero(gap) & real_is_finite(size_of(below));
  }
  if (is_diagonal) { return select(0u, HAS_COMPLEX_DIAGONAL, differs); }
  return select(HAS_BELOW, 0u, is_zero(below)) | select(HAS_ABOVE, 0u, is_zero(above)) | select(0u, IS_ASYMMETRIC, differs);
}

// The scale is the geometric mean of two, each given by the power that would even it.
fn surveyed(a: Scalar, mirrored: Scalar, i: u32, j: u32, of_row: u32, of_column: u32) -> u32 {
  return select(survey_of(a, mirrored, i == j, -i32(of_row + of_column) / 2), 0u, j > i);
}

// Whether only that triangle has numbers which the function does not read: the upper one, or for a triangular solve the lower.
fn is_turned(survey: u32, expected: u32) -> bool {
  return (survey & (HAS_BELOW | HAS_ABOVE)) == select(HAS_ABOVE, HAS_BELOW, expected == EXPECTS_TRIANGULAR);
}

fn turned_if_needed(a: Scalar, turned: Scalar, survey: u32, expected: u32) -> Scalar {
  return select(a, turned, is_turned(survey, expected));
}

// What `info` has beyond the order of the matrix; see `Failure` in src/numpy/linalg.
const MISSHAPEN = 2u;

fn with_survey(survey: u32, expected: u32, order: u32, info: u32) -> u32 {
  let has_both = (survey & (HAS_BELOW | HAS_ABOVE)) == (HAS_BELOW | HAS_ABOVE);
  let is_asymmetric = (has_both & ((survey & IS_ASYMMETRIC) != 0u)) | ((survey & HAS_COMPLEX_DIAGONAL) != 0u);
  if (select(has_both, is_asymmetric, expected == EXPECTS_SYMMETRIC)) { return order + MISSHAPEN; }
  let counts_backwards = (expected == EXPECTS_TRIANGULAR) & is_turned(survey, expected) & (info != 0u);
  return select(info, order + 1u - info, counts_backwards);
}
