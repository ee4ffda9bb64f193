// Attention for a prompt, as two small matrix products for each tile of keys. The threads sit in 8 rows of 16 seats. Each
// scores 4 keys for EACH queries, and then adds up SHARE packs of the values for the same queries.

const SEATS = 16u;
const TILE = 4u * SEATS;

// First a STRIP of packs of each key. Later the weights of each seat's four keys for each query, followed by some of the
// values. The padding spreads neighbouring threads' stores over the banks of workgroup memory.
const KEY_LINE = TILE + 1u;
const WEIGHT_LINE = QUERIES + 1u;
const VALUES_START = SEATS * WEIGHT_LINE;
const VALUES = 4u * SCORERS * PACKS;
var<workgroup> staged: array<vec4f, max(STRIP * KEY_LINE, VALUES_START + VALUES)>;
// The most keys that a query sees, and the complement of the fewest.
var<workgroup> extremes: array<atomic<u32>, 2>;
var<workgroup> reach: vec2u;

var<private> seat: vec2u;
// What will be staged next is loaded while the last is used.
var<private> next_keys: array<vec4f, KEY_LOADS>;
var<private> next_values: array<vec4f, VALUE_LOADS>;
var<private> scores: array<vec4f, EACH>;
var<private> peak: array<f32, EACH>;
var<private> total: array<f32, EACH>;
var<private> sums: array<array<vec4f, SHARE>, EACH>;

fn own_query(r: u32) -> u32 { return seat.x + r * 8u; }

fn fetch_keys(thread: u32, start: u32, column: u32, end: u32) {
  for (var l = 0u; l < KEY_LOADS; l++) { // unroll
    let at = thread + l * THREADS;
    next_keys[l] = load_pack_keys(min(start + at / STRIP, end - 1u), column + at % STRIP * PACK, 1u);
  }
}

fn score_tile(thread: u32, start: u32, column: u32, end: u32) {
  scores = array<vec4f, EACH>();
  for (var strip = 0u; strip < PACKS; strip += STRIP) {
    if (strip > 0u) { workgroupBarrier(); }
    for (var l = 0u; l < KEY_LOADS; l++) { // unroll
      let at = thread + l * THREADS;
      if (at < STRIP * TILE) { staged[at % STRIP * KEY_LINE + at / STRIP] = next_keys[l]; }
    }
    workgroupBarrier();
    // After the last strip comes the first of the next tile.
    let is_last = strip + STRIP == PACKS;
    fetch_keys(thread, start + select(0u, params.pieces * TILE, is_last), column + select(strip + STRIP, 0u, is_last) * PACK, end);
    for (var p = 0u; p < STRIP; p++) { // unroll if UNROLLED
      var keys: array<vec4f, 4>;
      for (var c = 0u; c < 4u; c++) { // unroll
        keys[c] = staged[p * KEY_LINE + c * SEATS + seat.y];
      }
      for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
        let query = queries[strip + p][own_query(r)];
        for (var e = 0u; e < PACK; e++) { // unroll
          scores[r] = fma(vec4f(query[e]), vec4f(keys[0][e], keys[1][e], keys[2][e], keys[3][e]), scores[r]);
        }
      }
    }
  }
}

// What `exponential` makes of a score, or nothing if the query does not see that key.
fn term(r: u32, c: u32, start: u32) -> vec2f {
  return select(no_exponentials(), exponential(scores[r][c] * load_scale(0u, 0u)), start + c * SEATS + seat.y < limits[own_query(r)]);
}

fn weigh_tile(start: u32) {
  for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
    let largest = max(max(term(r, 0u, start).x, term(r, 1u, start).x), max(term(r, 2u, start).x, term(r, 3u, start).x));
    // After the first tiles a new peak is rare.
    if (largest > peak[r]) { atomicMax(&peaks[own_query(r)], rank_of(largest)); }
  }
  workgroupBarrier();
  for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
    let latest = from_rank(max(atomicLoad(&peaks[own_query(r)]), rank_of(LOWEST)));
    let kept = exp_of_difference(peak[r], latest);
    var weight: vec4f;
    for (var c = 0u; c < 4u; c++) { // unroll
      let own = term(r, c, start);
      weight[c] = own.y * exp_of_difference(own.x, latest);
    }
    staged[seat.y * WEIGHT_LINE + own_query(r)] = weight;
    peak[r] = latest;
    total[r] = total[r] * kept + dot(weight, vec4f(1.0));
    for (var s = 0u; s < SHARE; s++) { // unroll
      sums[r][s] *= kept;
    }
  }
}

// The values of the keys that SCORERS seats have scored, from the `first` of those.
fn fetch_values(thread: u32, start: u32, first: u32, column: u32, end: u32) {
  for (var l = 0u; l < VALUE_LOADS; l++) { // unroll
    let at = thread + l * THREADS;
    let key = start + at / PACKS % 4u * SEATS + first + at / PACKS / 4u;
    next_values[l] = load_pack_values(min(key, end - 1u), column + at % PACKS * PACK, 1u);
  }
}

// Adds the values of the four keys that one seat scored. What lies past a query's position may be anything, even NaN,
// so unless all queries see the whole tile, those are `masked`.
fn add_values(start: u32, first: u32, offset: u32, masked: bool) {
  var values: array<array<vec4f, SHARE>, 4>;
  for (var c = 0u; c < 4u; c++) { // unroll
    for (var s = 0u; s < SHARE; s++) { // unroll
      values[c][s] = staged[VALUES_START + (4u * offset + c) * PACKS + min(s * SEATS + seat.y, PACKS - 1u)];
    }
  }
  for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
    let weight = staged[(first + offset) * WEIGHT_LINE + own_query(r)];
    for (var c = 0u; c < 4u; c++) { // unroll
      let is_seen = !masked | (start + c * SEATS + first + offset < limits[own_query(r)]);
      for (var s = 0u; s < SHARE; s++) { // unroll
        sums[r][s] = select(sums[r][s], fma(vec4f(weight[c]), values[c][s], sums[r][s]), is_seen);
      }
    }
  }
}

fn add_tile(thread: u32, start: u32, column: u32, seen: vec2u) {
  for (var first = 0u; first < SEATS; first += SCORERS) {
    for (var l = 0u; l < VALUE_LOADS; l++) { // unroll
      let at = thread + l * THREADS;
      if (at < VALUES) { staged[VALUES_START + at] = next_values[l]; }
    }
    workgroupBarrier();
    if (first + SCORERS < SEATS) { fetch_values(thread, start, first + SCORERS, column, seen.y); }
    if (start + TILE <= seen.x) {
      for (var offset = 0u; offset < SCORERS; offset++) { // unroll if UNROLLED
        add_values(start, first, offset, false);
      }
    } else {
      for (var offset = 0u; offset < SCORERS; offset++) { add_values(start, first, offset, true); }
    }
    workgroupBarrier();
  }
}

// The fewest keys that one of the workgroup's queries sees, and the most.
fn find_reach(task: Task, thread: u32) -> vec2u {
  if (thread < QUERIES && place(task, thread).x < params.rows) {
    atomicMax(&extremes[0], limits[thread]);
    atomicMax(&extremes[1], ~limits[thread]);
  }
  workgroupBarrier();
  if (thread == 0u) { reach = vec2u(~atomicLoad(&extremes[1]), atomicLoad(&extremes[0])); }
  return workgroupUniformLoad(&reach);
}

fn run(group: u32, thread: u32) {
  let task = task_of(group);
  let column = task.head * PACKS * PACK;
  // GPUs run 32 threads in step. Seated 4 by 8, they need the fewest distinct queries and keys between them.
  seat = vec2u(thread / 64u * 4u + thread / 8u % 4u, thread / 32u % 2u * 8u + thread % 8u);
  load_queries(task, thread);
  let seen = find_reach(task, thread);
  for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
    peak[r] = LOWEST;
  }

  fetch_keys(thread, task.piece * TILE, column, max(seen.y, 1u));
  for (var start = task.piece * TILE; start < seen.y; start += params.pieces * TILE) {
    score_tile(thread, start, column, seen.y);
    fetch_values(thread, start, 0u, column, seen.y);
    weigh_tile(start);
    add_tile(thread, start, column, seen);
  }

  for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
    staged[seat.y * WEIGHT_LINE + own_query(r)].x = total[r];
  }
  workgroupBarrier();
  for (var r = 0u; r < EACH; r++) { // unroll if UNROLLED
    var weight = 0.0;
    for (var other = 0u; other < SEATS; other++) { weight += staged[other * WEIGHT_LINE + own_query(r)].x; }
    for (var s = 0u; s < SHARE; s++) { // unroll
      if (s * SEATS + seat.y < PACKS) { emit_totals(task, own_query(r), s * SEATS + seat.y, peak[r], weight, sums[r][s]); }
    }
  }
}
