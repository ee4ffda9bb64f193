// A tile of a matrix product. The workgroup walks along k, staging a strip of each operand in
// workgroup memory while it multiplies the one before, and each thread keeps PACKS_M × PACKS_N
// blocks of PACK × PACK sums in registers.
//
// Strips are staged as they lie in memory, in blocks of PACK packs: an operand that runs ALONG_K
// has packs along k, and the others have packs across it. Only constant indices differ by that.

const TILE_M = THREADS_M * PACKS_M * PACK;
const TILE_N = THREADS_N * PACKS_N * PACK;
const STRIP = DEPTH * PACK;

// The thread's index comes last, so it is clamped once and the other indices are fixed offsets.
struct SlabA { @size(SLAB_BYTES_A) packs: array<array<array<Pack, THREADS_M>, PACKS_M>, PACK> }
struct SlabB { @size(SLAB_BYTES_B) packs: array<array<array<Pack, THREADS_N>, PACKS_N>, PACK> }
var<workgroup> strip_a: array<array<SlabA, DEPTH>, STAGES>;
var<workgroup> strip_b: array<array<SlabB, DEPTH>, STAGES>;

var<private> next_a: array<Pack, LOADS_A>;
var<private> next_b: array<Pack, LOADS_B>;
var<private> sums: array<array<array<array<Sum, PACK>, PACKS_N>, PACK>, PACKS_M>;

// One pack of a strip: its block along k and across k, and its line within that block.
struct Spot { depth: u32, side: u32, line: u32 }

// Numbers the packs of a strip so that neighbouring threads read neighbouring memory.
fn spot(number: u32, sides: u32, along_k: bool) -> Spot {
  if (along_k) { return Spot(number % DEPTH, number / DEPTH % sides, number / (DEPTH * sides)); }
  return Spot(number / (sides * PACK), number % sides, number / sides % PACK);
}

// Where a pack starts in its operand, and how far the operand goes.
fn position(at: Spot, side: u32, k: u32, sides: u32, along_k: bool) -> vec4u {
  if (along_k) { return vec4u(side + at.side * PACK + at.line, k + at.depth * PACK, sides, params.depth); }
  return vec4u(k + at.depth * PACK + at.line, side + at.side * PACK, params.depth, sides);
}

// Whatever lies outside an operand counts as zero.
fn edge_of_a(at: vec4u) -> Pack {
  var pack = Pack();
  for (var e = 0u; e < PACK; e++) { // unroll
    if (at.x < at.z && at.y + e < at.w) { pack[e] = load_a(at.x, at.y + e); }
  }
  return pack;
}

fn edge_of_b(at: vec4u) -> Pack {
  var pack = Pack();
  for (var e = 0u; e < PACK; e++) { // unroll
    if (at.x < at.z && at.y + e < at.w) { pack[e] = load_b(at.x, at.y + e); }
  }
  return pack;
}

fn fetch(thread: u32, corner: vec2u, k: u32) {
  let whole_strip = k + STRIP <= params.depth;
  if (whole_strip && corner.x + TILE_M <= params.rows) {
    for (var l = 0u; l < LOADS_A; l++) { // unroll
      let at = position(spot(thread + l * THREADS, TILE_M / PACK, A_ALONG_K), corner.x, k, params.rows, A_ALONG_K);
      next_a[l] = load_pack_a(at.x, at.y, 1u);
    }
  } else {
    for (var l = 0u; l < LOADS_A; l++) { // unroll
      next_a[l] = edge_of_a(position(spot(thread + l * THREADS, TILE_M / PACK, A_ALONG_K), corner.x, k, params.rows, A_ALONG_K));
    }
  }
  if (whole_strip && corner.y + TILE_N <= params.cols) {
    for (var l = 0u; l < LOADS_B; l++) { // unroll
      let at = position(spot(thread + l * THREADS, TILE_N / PACK, B_ALONG_K), corner.y, k, params.cols, B_ALONG_K);
      next_b[l] = load_pack_b(at.x, at.y, 1u);
    }
  } else {
    for (var l = 0u; l < LOADS_B; l++) { // unroll
      next_b[l] = edge_of_b(position(spot(thread + l * THREADS, TILE_N / PACK, B_ALONG_K), corner.y, k, params.cols, B_ALONG_K));
    }
  }
}

fn stage_strips(thread: u32, stage: u32) {
  for (var l = 0u; l < LOADS_A; l++) { // unroll
    let at = spot(thread + l * THREADS, TILE_M / PACK, A_ALONG_K);
    strip_a[stage][at.depth].packs[at.line][at.side / THREADS_M][at.side % THREADS_M] = next_a[l];
  }
  for (var l = 0u; l < LOADS_B; l++) { // unroll
    let at = spot(thread + l * THREADS, TILE_N / PACK, B_ALONG_K);
    strip_b[stage][at.depth].packs[at.line][at.side / THREADS_N][at.side % THREADS_N] = next_b[l];
  }
}

// Adds PACK terms to each of the thread's sums.
fn multiply(stage: u32, depth: u32, seat: vec2u) {
  var a: array<array<Pack, PACK>, PACKS_M>;
  var b: array<array<Pack, PACK>, PACKS_N>;
  for (var line = 0u; line < PACK; line++) { // unroll
    for (var m = 0u; m < PACKS_M; m++) { // unroll
      a[m][line] = strip_a[stage][depth].packs[line][m][seat.x];
    }
    for (var n = 0u; n < PACKS_N; n++) { // unroll
      b[n][line] = strip_b[stage][depth].packs[line][n][seat.y];
    }
  }
  for (var d = 0u; d < PACK; d++) { // unroll
    for (var m = 0u; m < PACKS_M; m++) { // unroll
      for (var r = 0u; r < PACK; r++) { // unroll
        let left = a[m][select(d, r, A_ALONG_K)][select(r, d, A_ALONG_K)];
        for (var n = 0u; n < PACKS_N; n++) { // unroll
          for (var c = 0u; c < PACK; c++) { // unroll
            let right = b[n][select(d, c, B_ALONG_K)][select(c, d, B_ALONG_K)];
            sums[m][r][n][c] = sum_add_product(sums[m][r][n][c], left, right);
          }
        }
      }
    }
  }
}

fn emit_sums(i: u32, j: u32, row: array<Sum, PACK>) {
  var values: Pack;
  for (var c = 0u; c < PACK; c++) { // unroll
    values[c] = sum_value(row[c]);
  }
  if (spans_region(i, j, j + PACK - 1u)) {
    emit_pack(i, j, 1u, values);
  } else if (PACK > 1u) {
    for (var c = 0u; c < PACK; c++) { // unroll
      if (in_region(i, j + c)) { emit(i, j + c, values[c]); }
    }
  }
}

// Tiles go down 8 rows at a time, so that those in flight share their operands in the cache.
fn tile_corner(group: u32) -> vec2u {
  let tiles = vec2u(div_ceil(params.rows, TILE_M), div_ceil(params.cols, TILE_N));
  let top = group / (8u * tiles.y) * 8u;
  let height = min(8u, tiles.x - top);
  let within = group - top * tiles.y;
  return vec2u((top + within % height) * TILE_M, within / height * TILE_N);
}

fn run(group: u32, thread: u32) {
  let corner = tile_corner(group);
  let wanted = columns_of(corner.x, corner.x + TILE_M - 1u);
  if (corner.y >= wanted.y || corner.y + TILE_N <= wanted.x) { return; }
  // Each 32 threads sit 4 by 8, which reads the fewest distinct packs.
  const ACROSS = THREADS_N / 8u;
  let seat = vec2u(thread / 32u / ACROSS * 4u + thread / 8u % 4u, thread / 32u % ACROSS * 8u + thread % 8u);

  fetch(thread, corner, 0u);
  let strips = div_ceil(params.depth, STRIP);
  for (var strip = 0u; strip < strips; strip++) {
    let stage = strip % STAGES;
    stage_strips(thread, stage);
    workgroupBarrier();
    fetch(thread, corner, (strip + 1u) * STRIP);
    for (var depth = 0u; depth < DEPTH; depth++) { // unroll if NATIVE
      multiply(stage, depth, seat);
    }
    if (STAGES == 1u) { workgroupBarrier(); }
  }

  for (var m = 0u; m < PACKS_M; m++) { // unroll
    for (var r = 0u; r < PACK; r++) { // unroll
      for (var n = 0u; n < PACKS_N; n++) { // unroll
        emit_sums(corner.x + (m * THREADS_M + seat.x) * PACK + r, corner.y + (n * THREADS_N + seat.y) * PACK, sums[m][r][n]);
      }
    }
  }
}
