// b ← a⁻¹b for a small triangular a. Each lane has a column of b, and each of the threads below it
// has PACK rows. Step by step, one thread solves its rows and the later ones subtract their share.
// blocks.wgsl or f64.wgsl does the arithmetic.

var<workgroup> solved: array<Pack, THREADS>;

// The place that comes `step`th of `count`, in the order of solving.
fn in_order(step: u32, count: u32) -> u32 { return select(step, count - 1u - step, UPPER); }

fn run(group: u32, thread: u32) {
  let lane_bits = params.lane_bits & 31u;
  let lane = thread & ((1u << lane_bits) - 1u);
  let column = (group << lane_bits) + lane;
  let steps = div_ceil(params.rows, PACK);
  let turn = thread >> lane_bits;
  let top = in_order(turn, steps) * PACK;
  let working = turn < steps && column < params.columns;

  var next: Block;
  if (working) {
    next = fetch(top, in_order(0u, steps) * PACK);
    start(top, column);
  }
  for (var step = 0u; step < steps; step++) {
    let block = next;
    let waiting = working && turn > step;
    if (waiting) { next = fetch(top, in_order(step + 1u, steps) * PACK); }
    if (working && turn == step) { solved[thread] = solve_own(top, block); }
    workgroupBarrier();
    if (waiting) { subtract_solved(top, in_order(step, steps) * PACK, block, solved[(step << lane_bits) + lane]); }
  }
  for (var r = 0u; r < PACK; r++) { // unroll
    if (working && top + r < params.rows) { store_b(top + r, column, solved[thread][r]); }
  }
}
