// Finds the power of two to scale a team's matrix by.

var<workgroup> largest: array<atomic<u32>, THREADS / TEAM>;

// In `largest`, an exponent is stored above EXPONENT_BASE, and a line that is not finite below NOT_FINITE_BASE.
const EXPONENT_BASE = 2000;
const NOT_FINITE_BASE = 5000u;

// The power, and the first line that is not finite, from 1.
struct Scale { power: i32, not_finite: u32 }

// `size` is the greatest among this thread's elements, which are all in one line. See `power_for` for `highest`.
fn team_scale(size: Real, line: u32, highest: i32) -> Scale {
  let word = select(NOT_FINITE_BASE - line, u32(exponent_of(size) + EXPONENT_BASE), real_is_finite(size));
  atomicMax(&largest[team], select(word, 0u, real_is_zero(size)));
  workgroupBarrier();
  let found = atomicLoad(&largest[team]);
  if (found > NOT_FINITE_BASE - SIDE) { return Scale(0, NOT_FINITE_BASE - found + 1u); }
  return Scale(power_for(real_scaled(REAL_ONE, i32(found) - EXPONENT_BASE), highest), 0u);
}
