// The eigenvalues and eigenvectors of a small Hermitian matrix, by Jacobi's rotations from both sides.

// A coupling is left if it is below the rounding of its diagonal elements, or far below that of the largest, which is
// 1.
fn matters(first: Real, second: Real, square: Real) -> bool {
  let bound = max(rough_log(first) + rough_log(second), -42 * OCTAVE) - 2 * DIGITS * OCTAVE;
  return rough_log(square) > bound;
}

fn play_round(round: u32) -> bool {
  let pair = own_pair(round);
  var diagonal: array<Real, 2>;
  var rotation: Rotation;
  var rotates = false;
  sync();
  if (has_pair()) {
    diagonal = array(re(cell(pair.x, pair.x)), re(cell(pair.y, pair.y)));
    let coupling = cell(pair.x, pair.y);
    let square = squared(coupling);
    rotates = matters(diagonal[0], diagonal[1], square);
    if (rotates) { rotation = rotation_for(diagonal[0], diagonal[1], coupling, square); }
  }
  for (var of_rows = 0u; of_rows < rolled(2u); of_rows++) { // unroll if UNROLLED
    sync();
    if (rotates) { rotate_lines(pair, rotation, of_rows == 1u); }
  }
  // These four are known more exactly than the rotations gave them. Each is set by the thread that wrote it last.
  for (var side = 0u; side < rolled(2u); side++) { // unroll if UNROLLED
    let at = select(pair, pair.yx, side == 1u);
    if (rotates && at.x / SHARE == own_helper()) {
      put(at.x, at.x, from_real(real_add(diagonal[side], select(real_neg(rotation.shift), rotation.shift, side == 1u))));
      put(at.y, at.x, Scalar());
    }
  }
  return rotates;
}

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  let scale = start_jacobi();
  var rotated = false;
  for (var sweep = 0u; sweep < MAX_SWEEPS; sweep++) {
    rotated = false;
    for (var round = 0u; round + 1u < order(); round++) { rotated |= play_round(round); }
    if (!any_thread(thread, rotated)) { break; }
  }
  sync();
  if (member < params.rows) { results[team][member] = re(cell(member, member)); }
  let unfinished = team_rotated(rotated);
  if (present && own_column() < params.rows) { _ = store_results(rank_of_column(), scale, unfinished); }
}
