// Four queries that share a head of the cache, against every params.pieces-th tile of its keys.
// For each tile, a thread first scores one key; then teams of threads, one for each pack of the
// head, add up the values. The softmax is kept up to date as the largest score grows.

const TEAMS = THREADS / PACKS;

var<workgroup> queries: array<array<vec4f, 4>, PACKS>;
// How many keys each query sees.
var<workgroup> limits: array<u32, 4>;
// The rank of each query's largest score so far. An atomic maximum is the same in any order.
var<workgroup> peaks: array<atomic<u32>, 4>;
var<workgroup> weights: array<vec4f, THREADS>;
var<workgroup> parts: array<array<vec4f, THREADS>, 4>;

// The row of a query, and the column where its head starts.
fn place(query: u32, head: u32) -> vec2u {
  return vec2u(query / params.sharing, (head * params.sharing + query % params.sharing) * PACKS * PACK);
}

fn load_queries(first: u32, head: u32, thread: u32) {
  for (var at = thread; at < 4u * PACKS; at += THREADS) {
    let spot = place(first + at / PACKS, head);
    if (spot.x < params.rows) { queries[at % PACKS][at / PACKS] = load_pack_q(spot.x, spot.y + at % PACKS * PACK, 1u); }
  }
  let row = place(first + thread, head).x;
  if (thread < 4u && row < params.rows) {
    let position = load_positions(row, 0u);
    limits[thread] = select(0u, position + 1u, position < params.capacity);
  }
}

fn scores(key: u32, column: u32) -> vec4f {
  var sums = vec4f();
  for (var p = 0u; p < PACKS; p++) { // unroll if UNROLLED
    let k = load_pack_keys(key, column + p * PACK, 1u);
    sums += vec4f(dot(queries[p][0], k), dot(queries[p][1], k), dot(queries[p][2], k), dot(queries[p][3], k));
  }
  return sums * load_scale(0u, 0u);
}

fn run(group: u32, thread: u32) {
  let blocks = div_ceil(params.rows * params.sharing, 4u);
  // Later rows see more keys and take longer, so they start first. Then no long one is left for the end.
  let first = (blocks - 1u - group / params.heads % blocks) * 4u;
  let head = group % params.heads;
  let column = head * PACKS * PACK;
  let piece = group / params.heads / blocks;
  load_queries(first, head, thread);
  let seen = workgroupUniformLoad(&limits);
  let end = max(max(seen[0], seen[1]), max(seen[2], seen[3]));

  let team = thread / PACKS;
  var peak = vec4f(LOWEST);
  var total = vec4f();
  var sums: array<vec4f, 4>;
  for (var start = piece * THREADS; start < end; start += params.pieces * THREADS) {
    let own = scores(min(start + thread, end - 1u), column);
    var terms: array<vec2f, 4>;
    for (var r = 0u; r < 4u; r++) { // unroll
      terms[r] = select(no_exponentials(), exponential(own[r]), start + thread < seen[r]);
      atomicMax(&peaks[r], rank_of(terms[r].x));
    }
    workgroupBarrier();
    var weight: vec4f;
    for (var r = 0u; r < 4u; r++) { // unroll
      let latest = from_rank(atomicLoad(&peaks[r]));
      let kept = exp_of_difference(peak[r], latest);
      weight[r] = terms[r].y * exp_of_difference(terms[r].x, latest);
      peak[r] = latest;
      total[r] *= kept;
      sums[r] *= kept;
    }
    weights[thread] = weight;
    workgroupBarrier();
    for (var step = 0u; step < STEPS; step++) { // unroll if UNROLLED
      let at = step * TEAMS + team;
      let value = load_pack_values(min(start + at, end - 1u), column + thread % PACKS * PACK, 1u);
      let share = weights[min(at, THREADS - 1u)];
      for (var r = 0u; r < 4u; r++) { // unroll
        // What lies past a query's position may be anything, even NaN.
        if ((at < THREADS) & (start + at < seen[r])) {
          total[r] += share[r];
          sums[r] += share[r] * value;
        }
      }
    }
  }

  workgroupBarrier();
  weights[thread] = total;
  for (var r = 0u; r < 4u; r++) { // unroll
    parts[r][thread] = sums[r];
  }
  workgroupBarrier();
  // Each piece puts its totals below those of the piece before.
  let top = piece * params.rows;
  for (var at = thread; at < 4u * PACKS; at += THREADS) {
    let r = at / PACKS;
    var weight = 0.0;
    var sum = vec4f();
    for (var other = 0u; other < TEAMS; other++) {
      weight += weights[other * PACKS][r];
      sum += parts[r][other * PACKS + at % PACKS];
    }
    let spot = place(first + r, head);
    for (var e = 0u; e < PACK; e++) { // unroll
      if (spot.x < params.rows) { emit(top + spot.x, spot.y + at % PACKS * PACK + e, bitcast<vec4u>(vec4f(peak[r], weight, sum[e], 0.0))); }
    }
  }
}
