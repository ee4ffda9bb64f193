// Attention for a few tokens, whose time is mostly waiting. So the tiles are short, and their loads start early. For each
// tile, a thread first scores one key for one of the four queries. Then teams of threads, one for each pack of the head,
// add up the values.

const TILE = THREADS / 4u;
const TEAMS = min(THREADS / PACKS, TILE);

var<workgroup> weights: array<array<f32, 4>, TILE>;
var<workgroup> totals: array<vec4f, THREADS>;
var<workgroup> parts: array<array<vec4f, THREADS>, 4>;

fn score(query: u32, key: u32, column: u32) -> f32 {
  var sums = vec4f();
  for (var p = 0u; p < PACKS; p++) { // unroll if UNROLLED
    sums = fma(queries[p][query], load_pack_keys(key, column + p * PACK, 1u), sums);
  }
  return dot(sums, vec4f(1.0)) * load_scale(0u, 0u);
}

fn run(group: u32, thread: u32) {
  let task = task_of(group);
  let column = task.head * PACKS * PACK;
  load_queries(task, thread);
  let limit = workgroupUniformLoad(&limits);
  let seen = vec4u(limit[0], limit[1], limit[2], limit[3]);
  let end = max(max(seen.x, seen.y), max(seen.z, seen.w));

  let team = thread / PACKS;
  let query = thread % 4u;
  var peak = vec4f(LOWEST);
  var total = vec4f();
  var sums: array<vec4f, 4>;
  for (var start = task.piece * TILE; start < end; start += params.pieces * TILE) {
    var values: array<vec4f, STEPS>;
    for (var step = 0u; step < STEPS; step++) { // unroll if UNROLLED
      values[step] = load_pack_values(min(start + step * TEAMS + team, end - 1u), column + thread % PACKS * PACK, 1u);
    }
    let key = start + thread / 4u;
    let term = select(no_exponentials(), exponential(score(query, min(key, end - 1u), column)), key < limits[query]);
    atomicMax(&peaks[query], rank_of(term.x));
    workgroupBarrier();
    weights[thread / 4u][query] = term.y * exp_of_difference(term.x, from_rank(atomicLoad(&peaks[query])));
    for (var r = 0u; r < 4u; r++) { // unroll
      let latest = from_rank(atomicLoad(&peaks[r]));
      let kept = exp_of_difference(peak[r], latest);
      peak[r] = latest;
      total[r] *= kept;
      sums[r] *= kept;
    }
    workgroupBarrier();
    for (var step = 0u; step < STEPS; step++) { // unroll if UNROLLED
      let at = step * TEAMS + team;
      let share = weights[min(at, TILE - 1u)];
      for (var r = 0u; r < 4u; r++) { // unroll
        // What lies past a query's position may be anything, even NaN.
        if ((at < TILE) & (start + at < seen[r])) {
          total[r] += share[r];
          sums[r] += share[r] * values[step];
        }
      }
    }
  }

  totals[thread] = total;
  for (var r = 0u; r < 4u; r++) { // unroll
    parts[r][thread] = sums[r];
  }
  workgroupBarrier();
  for (var at = thread; at < 4u * PACKS; at += THREADS) {
    let r = at / PACKS;
    var weight = 0.0;
    var sum = vec4f();
    for (var other = 0u; other < TEAMS; other++) {
      weight += totals[other * PACKS][r];
      sum += parts[r][other * PACKS + at % PACKS];
    }
    emit_totals(task, r, at % PACKS, peak[r], weight, sum);
  }
}
