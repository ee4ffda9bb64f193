// What the kernels of attention share. A workgroup has QUERIES queries that use the same head of the cache, and takes
// every params.pieces-th tile of its keys. The softmax is kept up to date as the largest score grows.

var<workgroup> queries: array<array<vec4f, QUERIES>, PACKS>;
// How many keys each query sees.
var<workgroup> limits: array<u32, QUERIES>;
// The rank of each query's largest score so far. An atomic maximum is the same in any order.
var<workgroup> peaks: array<atomic<u32>, QUERIES>;

// A workgroup's first query, its head of the cache, and its piece of the keys.
struct Task { first: u32, head: u32, piece: u32 }

fn task_of(group: u32) -> Task {
  let blocks = div_ceil(params.rows * params.sharing, QUERIES);
  // Later rows see more keys and take longer, so they start first. Then no long one is left for the end.
  let first = (blocks - 1u - group / params.heads % blocks) * QUERIES;
  return Task(first, group % params.heads, group / params.heads / blocks);
}

// The row of one of the workgroup's queries, and the column where its head starts.
fn place(task: Task, query: u32) -> vec2u {
  let number = task.first + query;
  return vec2u(number / params.sharing, (task.head * params.sharing + number % params.sharing) * PACKS * PACK);
}

fn load_queries(task: Task, thread: u32) {
  let row = place(task, thread).x;
  // The last key that the row sees. Unless it is causal, it is given how many.
  let given = load_positions(min(row, params.rows - 1u), 0u);
  let position = given + params.causal - 1u;
  for (var at = thread; at < QUERIES * PACKS; at += THREADS) {
    let spot = place(task, at / PACKS);
    if (spot.x < params.rows) { queries[at % PACKS][at / PACKS] = load_pack_q(spot.x, spot.y + at % PACKS * PACK, 1u); }
  }
  if (thread < QUERIES && row < params.rows) {
    checked_unless_none(given, params.capacity + 1u - params.causal);
    limits[thread] = select(0u, position + 1u, position < params.capacity);
  }
}

// Each piece puts its totals below those of the piece before.
fn emit_totals(task: Task, query: u32, pack: u32, peak: f32, weight: f32, sum: vec4f) {
  let spot = place(task, query);
  if (spot.x >= params.rows) { return; }
  for (var e = 0u; e < PACK; e++) { // unroll
    emit(task.piece * params.rows + spot.x, spot.y + pack * PACK + e, bitcast<vec4u>(vec4f(peak, weight, sum[e], 0.0)));
  }
}
