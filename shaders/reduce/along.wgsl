// Reduces rows that run along memory. A team of threads, its *lanes*, shares one piece of TOTALS rows.
// TOTALS is more than 1 only if b is the same in every row, so that those rows can share its loads.

var<private> states: array<State, TOTALS>;

fn take_pack(i: u32, j: u32) {
  let b = load_pack_b(i, j, 1u);
  for (var r = 0u; r < TOTALS; r++) { // unroll
    let a = load_pack_a(min(i + r, params.rows - 1u), j, 1u);
    for (var k = 0u; k < PACK; k++) { // unroll
      states[r] = take(states[r], a[k], b[k], j + k);
    }
  }
}

fn take_range(i: u32, begin: u32, end: u32, lane: u32, lanes: u32) {
  let packs_begin = min(div_ceil(begin, PACK) * PACK, end);
  let packs_end = max(end / PACK * PACK, packs_begin);
  let step = lanes * PACK;
  var j = packs_begin + lane * PACK;
  if (UNROLL > 1u) {
    for (; j + (UNROLL - 1u) * step < packs_end; j += UNROLL * step) {
      for (var u = 0u; u < UNROLL; u++) { // unroll
        take_pack(i, j + u * step);
      }
    }
  }
  for (; j < packs_end; j += step) {
    take_pack(i, j);
  }
  if (PACK > 1u) {
    // The elements before the first whole pack, and after the last.
    let head = packs_begin - begin;
    for (var edge = lane; edge < head + end - packs_end; edge += lanes) {
      let at = select(packs_end + edge - head, begin + edge, edge < head);
      for (var r = 0u; r < TOTALS; r++) { // unroll
        states[r] = take_at(states[r], min(i + r, params.rows - 1u), at, at);
      }
    }
  }
}

// Applies the formula along the row with its total, while the row is still in the cache.
fn spread(i: u32, total: Total, lane: u32, lanes: u32) {
  var values: Values;
  for (var k = 0u; k < PACK; k++) { // unroll
    values[k] = total;
  }
  let packs_end = params.cols / PACK * PACK;
  for (var j = lane * PACK; j < packs_end; j += lanes * PACK) {
    emit_pack(i, j, 1u, values);
  }
  // One lane writes all of the last, partial pack, since a store to part of a pack may rewrite the rest.
  if (PACK > 1u && lane == 0u) {
    for (var j = packs_end; j < params.cols; j++) { emit(i, j, total); }
  }
}

fn run(group: u32, thread: u32) {
  let lane_bits = params.lane_bits & 31u;
  let lanes = 1u << lane_bits;
  let lane = thread & (lanes - 1u);
  let i = (group % params.blocks * (THREADS >> lane_bits) + (thread >> lane_bits)) * TOTALS;
  let piece = group / params.blocks;
  let columns = columns_of(i, i);
  let begin = columns.x + piece * params.piece;
  let end = min(columns.y, begin + params.piece);

  for (var r = 0u; r < TOTALS; r++) { // unroll
    states[r] = start();
  }
  if (i < params.rows && begin < end) { take_range(i, begin, end, lane, lanes); }
  for (var r = 0u; r < TOTALS; r++) { // unroll
    totals[r][thread] = finish(states[r]);
  }
  merge_teams(thread, lane, lanes, 1u);
  if (SPREAD) {
    workgroupBarrier();
    if (i < params.rows) { spread(i, totals[0][thread - lane], lane, lanes); }
  } else if (lane == 0u) {
    for (var r = 0u; r < TOTALS; r++) { // unroll
      if (i + r < params.rows) { emit(i + r, piece, totals[r][thread]); }
    }
  }
}
