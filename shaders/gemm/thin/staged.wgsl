// The loop of teams.wgsl for f32 along k, in whole *chunks* of a pack for each lane. The workgroup stages a chunk of b
// in workgroup memory, since a thread would otherwise wait for every column in turn, and loads the next meanwhile.

// The lane is the last index, so that neighbouring lanes read different banks.
var<workgroup> chunk: array<array<array<vec4f, LANES>, QUADS>, COLS>;

var<private> next_a: array<Pack_a, ROWS>;
var<private> next_b: array<Pack_b, LOADS>;

// Rows and columns past the edge are read as the last ones, and their sums are dropped.
fn fetch(corner: vec2u, start: u32, lane: u32, thread: u32) {
  for (var r = 0u; r < ROWS; r++) { // unroll
    next_a[r] = load_pack_a(min(corner.x + r, params.rows - 1u), start + lane * PACK, 1u);
  }
  for (var l = 0u; l < LOADS; l++) { // unroll
    let at = thread + l * THREADS;
    next_b[l] = load_pack_b(min(corner.y + at / LANES, params.cols - 1u), start + at % LANES * PACK, 1u);
  }
}

fn stage(thread: u32) {
  for (var l = 0u; l < LOADS; l++) { // unroll
    let at = thread + l * THREADS;
    for (var q = 0u; q < QUADS; q++) { // unroll
      let quad = vec4f(next_b[l][4u * q], next_b[l][4u * q + 1u], next_b[l][4u * q + 2u], next_b[l][4u * q + 3u]);
      if (at < COLS * LANES) { chunk[at / LANES][q][at % LANES] = quad; }
    }
  }
}

fn multiply(a: array<Pack_a, ROWS>, lane: u32) {
  for (var q = 0u; q < QUADS; q++) { // unroll
    for (var c = 0u; c < COLS; c++) { // unroll if UNROLLED
      let b = chunk[c][q][lane];
      for (var e = 0u; e < 4u; e++) { // unroll
        for (var r = 0u; r < ROWS; r++) { // unroll
          sums[c][r] = fma(a[r][4u * q + e], b[e], sums[c][r]);
        }
      }
    }
  }
}

fn take_range(corner: vec2u, begin: u32, end: u32, lane: u32, thread: u32) {
  fetch(corner, begin, lane, thread);
  for (var start = begin; start < end; start += LANES * PACK) {
    let a = next_a;
    stage(thread);
    workgroupBarrier();
    fetch(corner, min(start + LANES * PACK, end - LANES * PACK), lane, thread);
    multiply(a, lane);
    workgroupBarrier();
  }
}
