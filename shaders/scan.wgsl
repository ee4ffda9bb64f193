// Running sums along rows. A team of threads, its *lanes*, takes one piece of a row, in rounds of RUN
// elements for each lane. It starts from the sum of the pieces before, which an earlier launch with
// TOTALS_ONLY has helped to find.

var<private> own: array<Scalar, RUN>;
var<workgroup> team_sums: array<Scalar, THREADS>;

// Fills `own` with the running sums of the elements from column j, taking those past the end as zeros.
fn sum_run(i: u32, j: u32) {
  if (j + RUN <= params.cols) {
    for (var p = 0u; p < PACKS; p++) { // unroll
      let values = load_pack_x(i, j + p * PACK, 1u);
      for (var k = 0u; k < PACK; k++) { // unroll
        own[p * PACK + k] = values[k];
      }
    }
  } else {
    for (var k = 0u; k < RUN; k++) { // unroll
      own[k] = Scalar();
      if (j + k < params.cols) { own[k] = load_x(i, j + k); }
    }
  }
  var sum = Scalar();
  for (var k = 0u; k < RUN; k++) { // unroll
    sum = add(sum, own[k]);
    own[k] = sum;
  }
}

fn store_run(i: u32, j: u32, start: Scalar) {
  for (var k = 0u; k < RUN; k++) { // unroll
    own[k] = add(start, own[k]);
  }
  if (j + RUN <= params.cols) {
    for (var p = 0u; p < PACKS; p++) { // unroll
      var values: Pack;
      for (var k = 0u; k < PACK; k++) { // unroll
        values[k] = own[p * PACK + k];
      }
      store_pack_out(i, j + p * PACK, 1u, values);
    }
  } else {
    for (var k = 0u; k < RUN; k++) { // unroll
      if (j + k < params.cols) { store_out(i, j + k, own[k]); }
    }
  }
}

// Leaves in each lane's place of `team_sums` the sum of the values up to its own.
fn sum_lanes(thread: u32, lane: u32, lanes: u32, value: Scalar) {
  var sum = value;
  for (var gap = 1u; gap < 2u * lanes; gap *= 2u) {
    workgroupBarrier();
    team_sums[thread] = sum;
    workgroupBarrier();
    if (lane >= gap) { sum = add(team_sums[thread - gap], sum); }
  }
}

fn run(group: u32, thread: u32) {
  let lane_bits = params.lane_bits & 31u;
  let lanes = 1u << lane_bits;
  let lane = thread & (lanes - 1u);
  let last = thread - lane + lanes - 1u;
  let team = group * (THREADS >> lane_bits) + (thread >> lane_bits);
  let i = team % params.rows;
  let piece = min(team / params.rows, params.pieces);
  let first = piece * params.piece + lane * RUN;

  var sum = Scalar();
  if (!TOTALS_ONLY && piece > 0u && piece < params.pieces) { sum = load_before(i, piece - 1u); }
  for (var step = 0u; step < params.piece; step += lanes * RUN) {
    sum_run(i, first + step);
    if (TOTALS_ONLY) {
      sum = add(sum, own[RUN - 1u]);
    } else {
      sum_lanes(thread, lane, lanes, own[RUN - 1u]);
      store_run(i, first + step, add(sum, select(team_sums[max(thread, 1u) - 1u], Scalar(), lane == 0u)));
      sum = add(sum, team_sums[last]);
    }
  }
  if (TOTALS_ONLY) {
    sum_lanes(thread, lane, lanes, sum);
    if (thread == last && piece < params.pieces) { store_out(i, piece, team_sums[last]); }
  }
}
