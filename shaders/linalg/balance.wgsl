// How the rows and columns of a matrix are scaled before elimination; see src/math/gpu/linalg/balance.rs.

// A matrix is *tame* if the largest elements of its rows are within 2 to this of each other, and so are those of its
// columns. It is scaled only as a whole.
const TAME_SPREAD = 6;

// In rows 0 and 1 of the result: the powers of the rows and of the columns, for a tame matrix. `rows` is a total of
// powers.wgsl, as are the other vec4u here.
fn tame_power(rows: vec4u, line: u32) -> u32 { return select(0u, u32(roomy_power(-i32(rows.x))), line == 0u); }

fn tameness(rows: vec4u, columns: vec4u) -> u32 { return u32(max(i32(rows.y - rows.x), i32(columns.y - columns.x)) <= TAME_SPREAD); }

// The power of a line moves this many eighths of the way to making its mean level 0. Going past that makes it settle far
// sooner in a sparse matrix.
const EIGHTHS = 13;

// In integers, since GPUs round a float's quotient differently, and would then choose different pivots.
fn centring_power(levels: vec2u, sweep: u32, before: u32) -> u32 {
  let count = i32(max(levels.y, 1u));
  let mean = i32(levels.x) / count;
  let rest = i32(levels.x) - mean * count;
  let share = select(EIGHTHS, 8, sweep == 0u);
  let eighths = share * (mean + i32(before)) + share * rest / count;
  return before - u32((eighths + 4) >> 3u);
}

// Of three candidates, the first with the greatest sum of powers.
fn best_power(first: u32, second: u32, third: u32, of_first: vec4u, of_second: vec4u, of_third: vec4u) -> u32 {
  let sums = vec3i(vec3u(of_first.z, of_second.z, of_third.z));
  return select(select(first, second, sums.y > sums.x), third, sums.z > max(sums.x, sums.y));
}

// Whether a multiplier of L that matters no longer fits the type, once its rows have their true scales again.
fn is_lost(balanced: Scalar, power: i32) -> bool {
  return (level_of(balanced) > -DIGITS) & (abs(level_of(balanced) + power) >= MAX_EXPONENT);
}

// Element (i, j) of the true factors. The powers are those of the rows now at i and at j, and
// of column j.
fn unbalanced(x: Scalar, i: u32, j: u32, own: u32, of_pivot: u32, of_column: u32) -> Scalar {
  return scaled(x, i32(select(0u - of_column, of_pivot, j < i) - own));
}
fn loss_of(x: Scalar, i: u32, j: u32, own: u32, of_pivot: u32) -> u32 {
  return u32((j < i) & is_lost(x, i32(of_pivot - own)));
}
