// Copies the square or oblong matrix `a` into the team's tile, scaled by a power of two.

var<workgroup> largest: array<atomic<u32>, THREADS / TEAM>;

// In `largest`, an exponent is stored above EXPONENT_BASE, and a column that is not finite below NOT_FINITE_BASE.
const EXPONENT_BASE = 2000;
const NOT_FINITE_BASE = 5000u;

// The power that it was scaled by, and the first column that is not finite, from 1.
struct Staged { power: i32, not_finite: u32 }

// If `triangular`, only the lower triangle is read, and the power is even. See `power_for` for `highest`.
fn stage(highest: i32, triangular: bool) -> Staged {
  let j = own_column();
  let rows = select(0u, params.rows, j < params.cols);
  var size = Real();
  for (var i = own_lane(); i < rows; i += LANES) {
    var value = Scalar();
    if (i >= j || !triangular) { value = load_a(i, j); }
    size = greater(size, size_of(value));
    put(i, j, value);
  }
  let word = select(NOT_FINITE_BASE - j, u32(exponent_of(size) + EXPONENT_BASE), real_is_finite(size));
  if (!real_is_zero(size)) { atomicMax(&largest[team], word); }
  workgroupBarrier();
  let found = atomicLoad(&largest[team]);
  if (found > NOT_FINITE_BASE - SIDE) { return Staged(0, NOT_FINITE_BASE - found + 1u); }
  let power = power_for(real_scaled(REAL_ONE, i32(found) - EXPONENT_BASE), highest) & select(~0, ~1, triangular);
  for (var i = own_lane(); i < rows && power != 0; i += LANES) { put(i, j, scaled(cell(i, j), power)); }
  return Staged(power, 0u);
}
