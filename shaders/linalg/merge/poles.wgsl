// Joining two halves of a tridiagonal matrix means finding the eigenvalues of D + u·uᵀ, where D holds those of the
// halves, in order: the *poles*. There is one root between each pole and the next, and one after the last.
//
// LAPACK first sets aside the poles that coincide or have no weight u², which makes its shapes depend on the data. Here
// the problem is changed instead, by less than its rounding errors, so that there are none: pole i counts as i/2^NUDGE
// larger, and no |u| is below 2^FAINTEST (see sort.wgsl). The matrix has been scaled to about 1.
//
// A root is kept as its offset from the nearer pole, so that its distance to every pole is known to full precision.

const NUDGE = u32(DIGITS + 17);

// Pole i less pole k. The nudges have the sign of the difference, so nothing cancels.
fn gap(i: u32, k: u32) -> Real {
  let nudges = real_shrunk(real_of(max(i, k) - min(i, k)), NUDGE);
  let plain = settled(real_sub(load_poles(0u, i), load_poles(0u, k)), params.zero);
  // Seldom are poles so close that the nudges survive the rounding.
  if (IS_DOUBLE && rough_log(plain) > rough_log(nudges) + (DIGITS + 3) * OCTAVE) { return plain; }
  return settled(real_add(plain, select(nudges, real_neg(nudges), i < k)), params.zero);
}

// The pole that root j is measured from.
fn anchor_of(j: u32, offset: Real) -> u32 { return j + sign_bit(offset); }

// Pole i less root j.
fn distance_to(i: u32, j: u32, offset: Real) -> Real {
  return settled(real_sub(gap(i, anchor_of(j, offset)), offset), params.zero);
}

// params.lanes threads share each item. Teams past the end repeat the last one, since they must reach the barriers.
struct Item { index: u32, lane: u32, is_wanted: bool }

fn item_of(group: u32, thread: u32) -> Item {
  let index = params.first + (group * THREADS + thread) / params.lanes;
  return Item(min(index, params.end - 1u), thread % params.lanes, index < params.end);
}
