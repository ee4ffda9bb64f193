// Substitution in any precision; see turns.wgsl.

alias Block = array<Pack, PACK>;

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

// If WHOLE, a is a full triangle of whole blocks.
fn less_product(x: Scalar, i: u32, j: u32, a: Scalar, known: Scalar) -> Scalar {
  return select(x, add(x, neg(mul(a, known))), WHOLE | in_region(i, j));
}

fn solve_own(top: u32, block: Block) -> Pack {
  for (var step = 0u; step < PACK; step++) { // unroll
    let c = in_order(step, PACK);
    if (params.unit == 0u) { own[c] = quick_div(own[c], block[c][c]); }
    for (var later = 0u; later < PACK; later++) { // unroll
      let r = in_order(later, PACK);
      if (later > step) { own[r] = less_product(own[r], top + r, top + c, select(block[r][c], block[c][r], TURNED), own[c]); }
    }
  }
  return own;
}

fn subtract_solved(top: u32, left: u32, block: Block, known: Pack) {
  for (var c = 0u; c < PACK; c++) { // unroll
    for (var r = 0u; r < PACK; r++) { // unroll
      own[r] = less_product(own[r], top + r, left + c, select(block[r][c], block[c][r], TURNED), known[c]);
    }
  }
}

fn start(top: u32, column: u32) {
  for (var r = 0u; r < PACK; r++) { // unroll
    own[r] = load_b(min(top + r, params.rows - 1u), column);
  }
}
