// b ← a⁻¹b for a small triangular a. Each lane has a column of b, and each of the threads below it
// has PACK rows. Step by step, one thread solves its rows and the later ones subtract their share.

alias Block = array<Pack, PACK>;

var<workgroup> solved: array<Pack, THREADS>;
var<private> own: Pack;

// The block of a at (i, j), as it lies in memory: its packs are rows, or columns if a is TURNED.
// Elements outside the band are loaded too, which is harmless: WebGPU keeps loads within the buffer,
// and less_product ignores them.
fn fetch(i: u32, j: u32) -> Block {
  let at = select(vec2u(i, j), vec2u(j, i), TURNED);
  let last = params.rows - 1u;
  var block: Block;
  for (var line = 0u; line < PACK; line++) { // unroll
    if (WIDE_a) {
      block[line] = load_pack_a(min(at.x + line, last), at.y, 1u);
    } else {
      for (var e = 0u; e < PACK; e++) { // unroll
        block[line][e] = load_a(min(at.x + line, last), min(at.y + e, last));
      }
    }
  }
  return block;
}

// The place that comes `step`th of `count`, in the order of solving.
fn in_order(step: u32, count: u32) -> u32 { return select(step, count - 1u - step, UPPER); }

// If WHOLE, a is a full triangle of whole blocks.
fn less_product(x: Scalar, i: u32, j: u32, a: Scalar, known: Scalar) -> Scalar {
  return select(x, add(x, neg(mul(a, known))), WHOLE | in_region(i, j));
}

fn solve_own(top: u32, block: Block) {
  for (var step = 0u; step < PACK; step++) { // unroll
    let c = in_order(step, PACK);
    if (params.unit == 0u) { own[c] = quick_div(own[c], block[c][c]); }
    for (var later = 0u; later < PACK; later++) { // unroll
      let r = in_order(later, PACK);
      if (later > step) { own[r] = less_product(own[r], top + r, top + c, select(block[r][c], block[c][r], TURNED), own[c]); }
    }
  }
}

fn subtract_solved(top: u32, left: u32, block: Block, known: Pack) {
  for (var c = 0u; c < PACK; c++) { // unroll
    for (var r = 0u; r < PACK; r++) { // unroll
      own[r] = less_product(own[r], top + r, left + c, select(block[r][c], block[c][r], TURNED), known[c]);
    }
  }
}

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
    for (var r = 0u; r < PACK; r++) { // unroll
      own[r] = load_b(min(top + r, params.rows - 1u), column);
    }
  }
  for (var step = 0u; step < steps; step++) {
    let block = next;
    let waiting = working && turn > step;
    if (waiting) { next = fetch(top, in_order(step + 1u, steps) * PACK); }
    if (working && turn == step) {
      solve_own(top, block);
      solved[thread] = own;
    }
    workgroupBarrier();
    if (waiting) { subtract_solved(top, in_order(step, steps) * PACK, block, solved[(step << lane_bits) + lane]); }
  }
  for (var r = 0u; r < PACK; r++) { // unroll
    if (working && top + r < params.rows) { store_b(top + r, column, own[r]); }
  }
}
