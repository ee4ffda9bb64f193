// Projects one token by up to three matrices of weights, its PARTS, with all that a decoder does before and after.
// A workgroup serves one part. In it a team of LANES threads shares PAIRS pairs of rows: those that rotary
// turns together, or if GATED the same row of the first two parts, or else neighbours.
//
// If NORMED, x is multiplied by the norm's weights as it is loaded. The rest of the norm is one factor for the whole
// token, so it is applied to the sums.

const ROWS = 2u * PAIRS;

// The sums of the rows, and then that of the squares of x.
alias Sums = array<f32, ROWS + 1u>;
var<workgroup> totals: array<Sums, THREADS>;

fn load_weights(part: u32, i: u32, j: u32) -> Pack {
  if (part == 0u) { return load_pack_weights0(i, j, 1u); }
  if (part == 1u) { return load_pack_weights1(i, j, 1u); }
  return load_pack_weights2(i, j, 1u);
}

fn load_bias(part: u32, i: u32) -> f32 {
  if (part == 0u) { return load_bias0(i, 0u); }
  if (part == 1u) { return load_bias1(i, 0u); }
  return load_bias2(i, 0u);
}

fn load_out(part: u32, i: u32, j: u32) -> f32 {
  if (part == 0u) { return load_out0(i, j); }
  if (part == 1u) { return load_out1(i, j); }
  return load_out2(i, j);
}

fn store_out(part: u32, i: u32, j: u32, value: f32) {
  if (part == 0u) { store_out0(i, j, value); } else if (part == 1u) { store_out1(i, j, value); } else { store_out2(i, j, value); }
}

fn height_of(part: u32) -> u32 { return select(select(params.height2, params.height1, part == 1u), params.height0, part == 0u); }
fn is_turned(part: u32) -> bool { return ROTARY & (part < params.turned); }

fn rows_of_pair(part: u32, pair: u32) -> vec2u {
  if (GATED) { return vec2u(pair); }
  let gap = select(1u, params.gap, is_turned(part));
  return 2u * pair - pair % gap + vec2u(0u, gap);
}

// `part` is a constant, so no load waits for a test. Rows past the last are not used.
fn sum_rows(part: u32, first_pair: u32, lane: u32) -> Sums {
  var sums: Sums;
  var rows: array<u32, ROWS>;
  for (var r = 0u; r < ROWS; r++) { // unroll
    rows[r] = min(rows_of_pair(part, first_pair + r / 2u)[r % 2u], height_of(part) - 1u);
  }
  // STEPS packs of each row are under way at once. If that is more than one, a row is a whole number of such turns.
  for (var first = lane * PACK; first < params.depth; first += STEPS * LANES * PACK) {
    for (var step = 0u; step < STEPS; step++) { // unroll
      let j = first + step * LANES * PACK;
      var x = load_pack_x(0u, j, 1u);
      let norm = load_pack_norm(0u, j, 1u);
      for (var e = 0u; e < PACK; e++) { // unroll if UNROLLED
        if (NORMED) {
          sums[ROWS] = fma(x[e], x[e], sums[ROWS]);
          x[e] *= norm[e];
        }
      }
      for (var r = 0u; r < ROWS; r++) { // unroll
        let weights = load_weights(select(part, r % 2u, GATED), rows[r], j);
        for (var e = 0u; e < PACK; e++) { // unroll if UNROLLED
          sums[r] = fma(weights[e], x[e], sums[r]);
        }
      }
    }
  }
  return sums;
}

// Gives lane 0 the sums of its whole team. Eight are added at a time, since waiting at barriers is most of the cost.
fn merge_lanes(own: Sums, thread: u32, lane: u32) -> Sums {
  var sums = own;
  for (var level = 0u; level < LEVELS; level++) { // unroll
    let size = LANES >> ((3u * level) & 31u);
    let kept = max(size / 8u, 1u);
    if (lane < size) { totals[thread] = sums; }
    workgroupBarrier();
    if (lane < kept) {
      for (var other = 1u; other < min(size, 8u); other++) {
        for (var r = 0u; r < SUMS; r++) { // unroll
          sums[r] += totals[thread + other * kept][r];
        }
      }
    }
  }
  return sums;
}

// All that a pair needs besides its sums. It is loaded before those are made, so that the waits overlap.
struct Ending { rows: vec2u, bias: vec2f, before: vec2f, frequency: f32 }

fn load_ending(part: u32, pair: u32) -> Ending {
  let rows = rows_of_pair(part, pair);
  let at = min(rows, vec2u(height_of(part) - 1u));
  var ending = Ending(rows, vec2f(load_bias(part, at.x), load_bias(select(part, 1u, GATED), at.y)), vec2f(), 0.0);
  if (ACCUMULATE) { ending.before = vec2f(load_out(part, 0u, at.x), load_out(part, 0u, at.y)); }
  if (ROTARY) { ending.frequency = load_frequencies(pair % params.half, 0u); }
  return ending;
}

fn store_pair(part: u32, ending: Ending, sums: vec2f, position: u32) {
  var values = sums + ending.bias;
  if (GATED) { values.x = swiglu(values.x, values.y); }
  if (is_turned(part)) { values = turned(values, position, ending.frequency); }
  if (ACCUMULATE) { values += ending.before; }
  let is_cached = part >= params.uncached;
  if (is_cached && checked_unless_none(position, params.capacity) >= params.capacity) { return; }
  for (var k = 0u; k < select(2u, 1u, GATED); k++) {
    if (ending.rows[k] < height_of(part)) { store_out(part, select(0u, position, is_cached), ending.rows[k], values[k]); }
  }
}

fn run(group: u32, thread: u32) {
  let part = select(0u, u32(group >= params.start1) + u32(group >= params.start2), PARTS > 1u);
  let first_group = select(select(params.start2, params.start1, part == 1u), 0u, part == 0u);
  let lane = thread & (LANES - 1u);
  let first_pair = ((group - first_group) * THREADS + thread) / LANES * PAIRS;

  let position = load_positions(0u, 0u);
  var endings: array<Ending, PAIRS>;
  for (var p = 0u; p < PAIRS; p++) { // unroll
    endings[p] = load_ending(part, first_pair + p);
  }
  var sums: Sums;
  for (var known = 0u; known < PARTS; known++) { // unroll
    if (part == known) { sums = sum_rows(known, first_pair, lane); }
  }
  sums = merge_lanes(sums, thread, lane);
  if (lane > 0u) { return; }
  var factor = 1.0;
  if (NORMED) { factor = inverse_spread(sums[ROWS], f32(params.depth), load_epsilon(0u, 0u)); }
  for (var p = 0u; p < PAIRS; p++) { // unroll
    store_pair(part, endings[p], vec2f(sums[2u * p], sums[2u * p + 1u]) * factor, position);
  }
}
