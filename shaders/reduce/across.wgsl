// Reduces the columns of a matrix whose rows run along memory. Each lane has a pack of columns,
// and the threads below it share one piece of those columns.

var<private> states: array<State, PACK>;

// The loads all come first, since a driver does not move one ahead of a branch in `take`.
fn take_packs(i: u32, j: u32, step: u32) {
  var a: array<Pack_a, UNROLL>;
  var b: array<Pack_b, UNROLL>;
  for (var u = 0u; u < UNROLL; u++) { // unroll
    a[u] = load_pack_a(i + u * step, j, 1u);
    b[u] = load_pack_b(i + u * step, j, 1u);
  }
  for (var u = 0u; u < UNROLL; u++) { // unroll
    for (var k = 0u; k < PACK; k++) { // unroll
      states[k] = take(states[k], a[u][k], b[u][k], i + u * step);
    }
  }
}

fn take_rows(j: u32, begin: u32, end: u32, step: u32) {
  let last = j + PACK - 1u;
  var i = begin;
  while (i < end) {
    let far = i + (UNROLL - 1u) * step;
    if (far < end && spans_region(i, j, last) && spans_region(far, j, last)) {
      take_packs(i, j, step);
      i = far + step;
    } else {
      for (var k = 0u; k < PACK; k++) { // unroll
        if (in_region(i, j + k)) { states[k] = take_at(states[k], i, j + k, i); }
      }
      i += step;
    }
  }
}

fn run(group: u32, thread: u32) {
  let lane_bits = params.lane_bits & 31u;
  let lanes = 1u << lane_bits;
  let team = THREADS >> lane_bits;
  let rank = thread >> lane_bits;
  let first_column = group % params.blocks * lanes * PACK;
  let j = first_column + (thread & (lanes - 1u)) * PACK;
  let piece = group / params.blocks;
  let rows = rows_of(first_column, first_column + lanes * PACK - 1u);

  for (var k = 0u; k < PACK; k++) { // unroll
    states[k] = start();
  }
  let begin = rows.x + piece * params.piece;
  if (j < params.cols) { take_rows(j, begin + rank, min(rows.y, begin + params.piece), team); }
  for (var k = 0u; k < PACK; k++) { // unroll
    totals[k][thread] = finish(states[k]);
  }
  merge_teams(thread, rank, team, lanes);
  for (var k = 0u; k < PACK; k++) { // unroll
    if (rank == 0u && j + k < params.cols) { emit(j + k, piece, totals[k][thread]); }
  }
}
