// Attention for a few tokens, four queries to a workgroup. For each tile, a thread first scores one key. Then teams of
// threads, one for each pack of the head, add up the values.

const TEAMS = THREADS / PACKS;

var<workgroup> weights: array<vec4f, THREADS>;
var<workgroup> parts: array<array<vec4f, THREADS>, 4>;

fn scores(key: u32, column: u32) -> vec4f {
  var sums = vec4f();
  for (var p = 0u; p < PACKS; p++) { // unroll if UNROLLED
    let k = load_pack_keys(key, column + p * PACK, 1u);
    sums += vec4f(dot(queries[p][0], k), dot(queries[p][1], k), dot(queries[p][2], k), dot(queries[p][3], k));
  }
  return sums * load_scale(0u, 0u);
}

fn run(group: u32, thread: u32) {
  let task = task_of(group);
  let column = task.head * PACKS * PACK;
  load_queries(task, thread);
  let seen = workgroupUniformLoad(&limits);
  let end = max(max(seen[0], seen[1]), max(seen[2], seen[3]));

  let team = thread / PACKS;
  var peak = vec4f(LOWEST);
  var total = vec4f();
  var sums: array<vec4f, 4>;
  for (var start = task.piece * THREADS; start < end; start += params.pieces * THREADS) {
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
  for (var at = thread; at < 4u * PACKS; at += THREADS) {
    let r = at / PACKS;
    var weight = 0.0;
    var sum = vec4f();
    for (var other = 0u; other < TEAMS; other++) {
      weight += weights[other * PACKS][r];
      sum += parts[r][other * PACKS + at % PACKS];
    }
    emit_totals(task, r, at % PACKS, peak[r], weight, sum);
  }
}
