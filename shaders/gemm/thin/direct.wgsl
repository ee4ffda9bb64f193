// The loop of teams.wgsl for any type and layout. Both operands come straight from memory.

// Rows and columns past the edge are read as the last ones, and their sums are dropped.
fn take_pack(corner: vec2u, k: u32) {
  var a: array<array<Scalar, PACK>, ROWS>;
  for (var r = 0u; r < ROWS; r++) { // unroll
    var pack: Pack_a;
    if (ALONG_K) {
      pack = load_pack_a(min(corner.x + r, params.rows - 1u), k, 1u);
    } else if (WIDE_a) {
      pack = load_pack_a(k + r, corner.x, 1u);
    }
    for (var e = 0u; e < PACK; e++) { // unroll
      if (!ALONG_K && !WIDE_a) { pack[e] = load_a(k + r, min(corner.x + e, params.rows - 1u)); }
      // ROWS equals PACK unless ALONG_K.
      if (ALONG_K) { a[r][e] = pack[e]; } else { a[e % ROWS][r % PACK] = pack[e]; }
    }
  }
  for (var c = 0u; c < COLS; c++) { // unroll if UNROLLED
    let b = load_pack_b(min(corner.y + c, params.cols - 1u), k, 1u);
    for (var e = 0u; e < PACK; e++) { // unroll
      for (var r = 0u; r < ROWS; r++) { // unroll
        sums[c][r] = sum_add_product(sums[c][r], a[r][e], b[e]);
      }
    }
  }
}

fn take_one(corner: vec2u, k: u32) {
  for (var r = 0u; r < ROWS; r++) { // unroll
    let i = min(corner.x + r, params.rows - 1u);
    let a = load_a(select(k, i, ALONG_K), select(i, k, ALONG_K));
    for (var c = 0u; c < COLS; c++) { // unroll if UNROLLED
      sums[c][r] = sum_add_product(sums[c][r], a, load_b(min(corner.y + c, params.cols - 1u), k));
    }
  }
}

fn take_range(corner: vec2u, begin: u32, end: u32, lane: u32, thread: u32) {
  if (corner.x >= params.rows) { return; }
  let step = LANES * PACK;
  let packs_end = end / PACK * PACK;
  for (var k = begin + lane * PACK; k < packs_end; k += step) {
    take_pack(corner, k);
  }
  if (RAGGED) {
    for (var k = packs_end + lane; k < end; k += LANES) { take_one(corner, k); }
  }
}

