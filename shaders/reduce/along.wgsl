// Reduces rows that run along memory. A team of lanes shares one piece of one row.

fn take_pack(before: State, i: u32, j: u32) -> State {
  let a = load_pack_a(i, j, 1u);
  let b = load_pack_b(i, j, 1u);
  let c = load_pack_c(i, j, 1u);
  var state = before;
  for (var k = 0u; k < PACK; k++) { // unroll
    state = take(state, Term(a[k], b[k], c[k], j + k));
  }
  return state;
}

fn reduce_range(i: u32, begin: u32, end: u32, lane: u32, lanes: u32) -> Total {
  var state = start();
  let packs_begin = min(div_ceil(begin, PACK) * PACK, end);
  let packs_end = max(end / PACK * PACK, packs_begin);
  let step = lanes * PACK;
  var j = packs_begin + lane * PACK;
  if (UNROLL > 1u) {
    for (; j + (UNROLL - 1u) * step < packs_end; j += UNROLL * step) {
      for (var u = 0u; u < UNROLL; u++) { // unroll
        state = take_pack(state, i, j + u * step);
      }
    }
  }
  for (; j < packs_end; j += step) {
    state = take_pack(state, i, j);
  }
  if (PACK > 1u) {
    // The elements before the first whole pack, and after the last.
    let head = packs_begin - begin;
    for (var edge = lane; edge < head + end - packs_end; edge += lanes) {
      let at = select(packs_end + edge - head, begin + edge, edge < head);
      state = take(state, term_at(i, at, at));
    }
  }
  return finish(state);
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
  // A pack, even a ragged one, has a single writer.
  if (PACK > 1u && lane == 0u) {
    for (var j = packs_end; j < params.cols; j++) { emit(i, j, total); }
  }
}

fn run(group: u32, thread: u32) {
  let lanes = 1u << params.lane_bits;
  let lane = thread & (lanes - 1u);
  let i = group % params.blocks * (THREADS >> params.lane_bits) + (thread >> params.lane_bits);
  let piece = group / params.blocks;
  let columns = columns_of(i, i);
  let begin = max(columns.x, piece * params.piece);
  let end = min(columns.y, (piece + 1u) * params.piece);

  var total = nothing();
  if (i < params.rows && begin < end) { total = reduce_range(i, begin, end, lane, lanes); }
  totals[0][thread] = total;
  merge_teams(thread, lane, lanes, 1u);
  if (SPREAD) {
    workgroupBarrier();
    if (i < params.rows) { spread(i, totals[0][thread - lane], lane, lanes); }
  } else if (i < params.rows && lane == 0u) {
    emit(i, piece, totals[0][thread]);
  }
}
