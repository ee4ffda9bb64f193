// Running sums along rows. A team of threads, its *lanes*, takes one piece of a row, in rounds of RUN
// elements for each lane. It starts from the sum of the pieces before, which an earlier launch with
// TOTALS_ONLY has helped to find. If it MULTIPLIES, "sum" stands for a product throughout.

fn joined(a: Scalar, b: Scalar) -> Scalar {
  if (MULTIPLIES) { return mul(a, b); }
  return add(a, b);
}

// The sum of no terms.
fn neutral() -> Scalar { return select(Scalar(), from_real(REAL_ONE), MULTIPLIES); }

var<private> own: array<Scalar, RUN>;
var<private> terms: array<Scalar, RUN>;
var<workgroup> team_turns: array<array<atomic<u32>, 4>, select(1u, THREADS, TOTALS_ONLY)>;
var<workgroup> team_sums: array<Scalar, THREADS>;

// Fills `terms` with the elements from column j, taking those past the end as neutral, and `own` with their running sums.
fn sum_run(i: u32, j: u32) {
  if (j + RUN <= params.cols) {
    for (var p = 0u; p < PACKS; p++) { // unroll
      let values = load_pack_x(i, j + p * PACK, 1u);
      for (var k = 0u; k < PACK; k++) { // unroll
        terms[p * PACK + k] = values[k];
      }
    }
  } else {
    for (var k = 0u; k < RUN; k++) { // unroll
      terms[k] = neutral();
      if (j + k < params.cols) { terms[k] = load_x(i, j + k); }
    }
  }
  var sum = neutral();
  for (var k = 0u; k < RUN; k++) { // unroll
    sum = joined(sum, terms[k]);
    own[k] = sum;
  }
}

fn with_run(before: Turns, j: u32) -> Turns {
  var turns = before;
  for (var k = 0u; k < RUN; k++) { // unroll
    turns = with_term(turns, terms[k], j + k);
  }
  return turns;
}

fn store_run(i: u32, j: u32, start: Scalar, end: Scalar) {
  for (var k = 0u; k < RUN; k++) { // unroll
    own[k] = joined(start, own[k]);
  }
  if (!is_identical(own[RUN - 1u], end)) {
    let turns = with_run(Turns(), j);
    for (var k = 0u; k < RUN; k++) { // unroll
      if (k + 1u < RUN) { own[k] = kept_within(own[k], end, j + k + 1u, turns); }
    }
    own[RUN - 1u] = end;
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

// Leaves in each lane's place of `team_sums` the sum of the values up to its own. A half of the lanes always adds
// the very sum that the half before ends with, so these are true to the signs of the values.
fn sum_lanes(thread: u32, lane: u32, lanes: u32, value: Scalar) {
  var sum = value;
  for (var gap = 1u; gap < 2u * lanes; gap *= 2u) {
    workgroupBarrier();
    team_sums[thread] = sum;
    workgroupBarrier();
    if ((lane & gap) != 0u) { sum = joined(team_sums[(thread & ~(gap - 1u)) - 1u], sum); }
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

  var sum = neutral();
  if (!TOTALS_ONLY && piece > 0u && piece < params.pieces) { sum = load_before(i, piece - 1u); }
  // Nothing follows the last piece, so it may end anywhere.
  var end = Scalar();
  var turns = Turns(select(0xffffffffu, 0u, TOTALS_ONLY));
  if (!TOTALS_ONLY && piece + 1u < params.pieces) {
    end = load_before(i, piece);
    turns = load_turns(i, piece);
  }
  for (var step = 0u; step < params.piece; step += lanes * RUN) {
    sum_run(i, first + step);
    if (TOTALS_ONLY) {
      sum = joined(sum, own[RUN - 1u]);
      turns = with_run(turns, first + step);
    } else {
      sum_lanes(thread, lane, lanes, own[RUN - 1u]);
      let j = first + step;
      let start = joined(sum, select(team_sums[max(thread, 1u) - 1u], neutral(), lane == 0u));
      store_run(i, j, kept_within(start, end, j, turns), kept_within(joined(sum, team_sums[thread]), end, j + RUN, turns));
      sum = joined(sum, team_sums[last]);
    }
  }
  if (TOTALS_ONLY) {
    let seat = select(0u, last, TOTALS_ONLY);
    for (var k = 0u; k < select(2u, 4u, COMPLEX); k++) { atomicMax(&team_turns[seat][k], turns[k]); }
    sum_lanes(thread, lane, lanes, sum);
    if (thread == last && piece < params.pieces) {
      for (var k = 0u; k < 4u; k++) { turns[k] = atomicLoad(&team_turns[seat][k]); }
      store_out(i, piece, team_sums[last]);
      store_turns(i, piece, turns);
    }
  }
}
