// Reduces short rows, and gives each element to the formula with the total of its row. A team of threads, its *lanes*,
// holds the whole row in registers meanwhile, EACH packs to a thread, so that memory is read only once.

// The pack that the formula is given.
var<private> held: Pack_a;

fn run(group: u32, thread: u32) {
  let lane_bits = params.lane_bits & 31u;
  let lanes = 1u << lane_bits;
  let lane = thread & (lanes - 1u);
  let i = group * (THREADS >> lane_bits) + (thread >> lane_bits);

  // No load waits for a test, so all are under way together. Those past the edge are not used.
  var a: array<Pack_a, EACH>;
  var b: array<Pack_b, EACH>;
  for (var e = 0u; e < EACH; e++) { // unroll if UNROLLED
    let at = min(vec2u(i, (lane + e * lanes) * PACK), vec2u(params.rows - 1u, params.cols - PACK));
    a[e] = load_pack_a(at.x, at.y, 1u);
    b[e] = load_pack_b(at.x, at.y, 1u);
  }
  var state = start();
  for (var e = 0u; e < EACH; e++) { // unroll if UNROLLED
    let j = (lane + e * lanes) * PACK;
    if (j < params.cols) {
      for (var k = 0u; k < PACK; k++) { // unroll
        state = take(state, a[e][k], b[e][k], j + k);
      }
    }
  }
  totals[0][thread] = finish(state);
  merge_teams(thread, lane, lanes, 1u);
  workgroupBarrier();

  var values: Values;
  for (var k = 0u; k < PACK; k++) { // unroll
    values[k] = totals[0][thread - lane];
  }
  for (var e = 0u; e < EACH; e++) { // unroll if UNROLLED
    let j = (lane + e * lanes) * PACK;
    held = a[e];
    if (in_region(i, j)) { emit_pack(i, j, 1u, values); }
  }
}
