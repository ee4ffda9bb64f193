// A square tile of a matrix product. The workgroup walks along k, staging a strip of each operand
// in workgroup memory while it multiplies the one before, and each thread keeps ROW_PACKS × PACKS
// blocks of PACK × PACK sums in registers. The threads sit in ROW_SEATS rows of SEATS, and a
// thread's `seat` is its row and column there.
//
// If it CARRIES, earlier dispatches have summed the terms before params.first_k into `carried`.
//
// Half the threads fetch from a and half from b, in blocks of PACK × PACK. A block of an operand
// that runs ALONG_K is transposed in registers, so every transposition has the same inner loop.

const TILE = SEATS * PACKS * PACK;
const STRIP = DEPTH * PACK;
const HALF = THREADS / 2u;

alias Block = array<Pack, PACK>;

// A `Slab` holds PACK lines of a strip. The seat is the last index, and the only one that is not a constant
// once the loops are written out. So the browser's bounds check is made once, not for every load.
alias Lines = array<array<array<Pack, SEATS>, PACKS>, PACK>;
var<workgroup> strips: array<array<Slab, DEPTH>, 2>;

var<private> next: array<Block, LOADS>;
var<private> sums: array<array<array<array<Sum, PACK>, PACKS>, PACK>, ROW_PACKS>;

// Numbers the blocks of a strip so that neighbouring threads read neighbouring memory.
// Returns the block's place along k, and across it.
fn spot(number: u32, along_k: bool) -> vec2u {
  if (along_k) { return vec2u(number % DEPTH, number / DEPTH); }
  return vec2u(number / (TILE / PACK), number % (TILE / PACK));
}

// Past an operand's edge the last elements are read again, so there is no slow path. Beyond m or n
// they only reach sums that are dropped, and beyond k they are replaced by zeros when staged.
fn fetch_a(i: u32, j: u32, last: vec2u) -> Pack {
  if (WIDE_a) { return load_pack_a(min(i, last.x), min(j, last.y) / PACK * PACK, 1u); }
  var pack: Pack;
  for (var e = 0u; e < PACK; e++) { // unroll
    pack[e] = load_a(min(i, last.x), min(j + e, last.y));
  }
  return pack;
}

fn fetch_b(i: u32, j: u32, last: vec2u) -> Pack {
  if (WIDE_b) { return load_pack_b(min(i, last.x), min(j, last.y) / PACK * PACK, 1u); }
  var pack: Pack;
  for (var e = 0u; e < PACK; e++) { // unroll
    pack[e] = load_b(min(i, last.x), min(j + e, last.y));
  }
  return pack;
}

// From (along k, across k) to an operand's (i, j).
fn oriented(at: vec2u, along_k: bool) -> vec2u { return select(at, at.yx, along_k); }

fn fetch(thread: u32, corner: vec2u, k: u32) {
  for (var l = 0u; l < LOADS; l++) { // unroll
    let number = thread % HALF + l * HALF;
    if (thread < HALF) {
      let at = oriented(vec2u(k, corner.x) + spot(number, A_ALONG_K) * PACK, A_ALONG_K);
      for (var line = 0u; line < PACK; line++) { // unroll
        next[l][line] = fetch_a(at.x + line, at.y, oriented(vec2u(params.depth, params.rows) - 1u, A_ALONG_K));
      }
    } else {
      let at = oriented(vec2u(k, corner.y) + spot(number, B_ALONG_K) * PACK, B_ALONG_K);
      for (var line = 0u; line < PACK; line++) { // unroll
        next[l][line] = fetch_b(at.x + line, at.y, oriented(vec2u(params.depth, params.cols) - 1u, B_ALONG_K));
      }
    }
  }
}

// `remaining` counts the values of k from this strip's first to the last.
fn stage_blocks(thread: u32, along_k: bool, remaining: u32) {
  for (var l = 0u; l < LOADS; l++) { // unroll
    let at = spot(thread % HALF + l * HALF, along_k);
    for (var line = 0u; line < PACK; line++) { // unroll
      var pack: Pack;
      for (var e = 0u; e < PACK; e++) { // unroll
        pack[e] = select(next[l][line][e], next[l][e][line], along_k);
      }
      if (at.x * PACK + line >= remaining) { pack = Pack(); }
      strips[thread / HALF][at.x].packs[line][at.y / SEATS][at.y % SEATS] = pack;
    }
  }
}

// Adds one term to each of the thread's sums. If `masked`, the thread's first row meets a's
// `diagonal` here, and terms from outside a's triangle are skipped: a zero times infinity is NaN.
fn multiply(depth: u32, line: u32, seat: vec2u, masked: bool, diagonal: i32) {
  var a: array<Pack, ROW_PACKS>;
  var b: array<Pack, PACKS>;
  for (var p = 0u; p < PACKS; p++) { // unroll
    b[p] = strips[1][depth].packs[line][p][seat.y];
  }
  for (var p = 0u; p < ROW_PACKS; p++) { // unroll
    a[p] = strips[0][depth].packs[line][p * ROW_SEATS / SEATS][p * ROW_SEATS % SEATS + seat.x];
  }
  // The order of these loops and of the loads above decides which registers NVIDIA's compiler picks. Others cost up to a tenth.
  for (var m = 0u; m < ROW_PACKS; m++) { // unroll
    for (var n = 0u; n < PACKS; n++) { // unroll
      for (var r = 0u; r < PACK; r++) { // unroll
        let own = diagonal - i32(m * ROW_SEATS * PACK + r);
        if (!masked | ((own >= i32(params.a_lowest)) & (own <= i32(params.a_highest)))) {
          for (var c = 0u; c < PACK; c++) { // unroll
            sums[m][r][n][c] = sum_add_product(sums[m][r][n][c], a[m][r], b[n][c]);
          }
        }
      }
    }
  }
}

fn multiply_strip(seat: vec2u, top: u32, k: u32) {
  if (TRIANGULAR && k < top + TILE && k + STRIP > top) {
    for (var step = 0u; step < STRIP; step++) {
      multiply(step / PACK, step % PACK, seat, true, i32(k + step - top - seat.x * PACK));
    }
    return;
  }
  for (var depth = 0u; depth < DEPTH; depth++) { // unroll if UNROLLED
    for (var line = 0u; line < PACK; line++) { // unroll if UNROLLED
      multiply(depth, line, seat, false, 0);
    }
  }
}

// The output has row i at `top` + i.
fn emit_sums(top: u32, i: u32, j: u32, row: array<Sum, PACK>) {
  var values: Pack;
  for (var c = 0u; c < PACK; c++) { // unroll
    values[c] = sum_value(row[c]);
    if (CARRIES) { values[c] = add(values[c], load_carried(min(i, params.rows - 1u), min(j + c, params.cols - 1u))); }
  }
  if (spans_region(i, j, j + PACK - 1u)) {
    emit_pack(top + i, j, 1u, values);
  } else if (PACK > 1u && i < params.rows && j < params.cols) {
    for (var c = 0u; c < PACK; c++) {
      if (in_region(i, j + c)) { emit(top + i, j + c, values[c]); }
    }
  }
}

// Tiles go down 8 rows at a time, so that those in flight share their operands in the cache.
// Under a lower triangle they start from the bottom, so that the longest do not come last.
fn tile_corner(tile: u32, tiles: vec2u) -> vec2u {
  let top = tile / (8u * tiles.y) * 8u;
  let height = min(8u, tiles.x - top);
  let within = tile - top * tiles.y;
  let row = top + within % height;
  return vec2u(select(row, tiles.x - 1u - row, TRIANGULAR && params.a_highest == 0u), within / height) * TILE;
}

fn run(group: u32, thread: u32) {
  let tiles = vec2u(div_ceil(params.rows, TILE), div_ceil(params.cols, TILE));
  // If k is split, every piece of it has a whole set of tiles, and puts its sums below those of the piece before.
  let piece = group / (tiles.x * tiles.y);
  let corner = tile_corner(group % (tiles.x * tiles.y), tiles);
  let wanted = columns_of(corner.x, corner.x + TILE - 1u);
  if (corner.y >= wanted.y || corner.y + TILE <= wanted.x) { return; }
  // GPUs run 32 threads in step. Seated 4 by 8, they need only 12 distinct packs of a and b between them.
  const ACROSS = SEATS / 8u;
  let seat = vec2u(thread / 32u / ACROSS * 4u + thread / 8u % 4u, thread / 32u % ACROSS * 8u + thread % 8u);
  // A thread whose sums all lie outside the product can skip its multiplications. The test takes
  // registers, which a thread with 8 × 8 sums cannot spare, so only the tiles that set SKIPS make it.
  let seated = all(corner + seat * PACK < vec2u(params.rows, params.cols));

  var begin = params.first_k + piece * params.piece;
  var end = min(params.depth, begin + params.piece);
  if (TRIANGULAR) {
    begin = u32(max(i32(corner.x + params.a_lowest), i32(begin))) / STRIP * STRIP;
    end = max(begin, min(end, corner.x + TILE + params.a_highest));
  }
  fetch(thread, corner, begin);
  let count = div_ceil(end - begin, STRIP);
  for (var strip = 0u; strip < count; strip++) {
    let k = begin + strip * STRIP;
    if (A_ALONG_K == B_ALONG_K || thread < HALF) {
      stage_blocks(thread, A_ALONG_K, end - k);
    } else {
      stage_blocks(thread, B_ALONG_K, end - k);
    }
    workgroupBarrier();
    fetch(thread, corner, k + STRIP);
    if (seated | !SKIPS) { multiply_strip(seat, corner.x, k); }
    workgroupBarrier();
  }

  for (var m = 0u; m < ROW_PACKS; m++) { // unroll
    for (var r = 0u; r < PACK; r++) { // unroll
      for (var n = 0u; n < PACKS; n++) { // unroll
        let at = corner + (vec2u(m * ROW_SEATS, n * SEATS) + seat) * PACK;
        emit_sums(piece * params.rows, at.x + r, at.y, sums[m][r][n]);
      }
    }
  }
}
