// A square tile of a matrix product. The workgroup walks along k, staging a strip of each operand
// in workgroup memory while it multiplies the one before, and each thread keeps ROW_PACKS × PACKS
// blocks of PACK × PACK sums in registers. The threads sit in ROW_SEATS rows of SEATS, and a
// thread's `seat` is its row and column there.
//
// If it CARRIES, earlier dispatches have summed the terms before params.first_k into `carried`.
//
// Half the threads fetch from a and half from b, in blocks of PACK × PACK. A block of an operand
// that runs ALONG_K is transposed in registers, so every transposition has the same inner loop.
//
// An operand that cannot be loaded a pack at a time is SPREAD: neighbouring threads take neighbouring elements, so that each
// load touches little memory. If it runs across k, a pack then has every SLOTS-th line, and so do the sums that it goes into.

const TILE = SEATS * PACKS * PACK;
const SLOTS = SEATS * PACKS;
const STRIP = DEPTH * PACK;
const HALF = THREADS / 2u;
// The rows and the columns between a thread's neighbouring sums, and between the first sums of neighbouring slots.
const ARE_APART = vec2(A_SPREAD && !A_ALONG_K, B_SPREAD && !B_ALONG_K);
const SPACING = select(vec2u(1u), vec2u(SLOTS), ARE_APART);
const SLOT_STEP = select(vec2u(PACK), vec2u(1u), ARE_APART);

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
  return vec2u(number / SLOTS, number % SLOTS);
}

// Where a pack of a block is staged: its k within the slab, and its slot.
fn place_of(at: vec2u, line: u32, along_k: bool, is_spread: bool) -> vec2u {
  return select(vec2u(line, at.y), vec2u(at.y % PACK, at.y / PACK * PACK + line), along_k & is_spread);
}

// From (along k, across k) to an operand's (i, j).
fn oriented(at: vec2u, along_k: bool) -> vec2u { return select(at, at.yx, along_k); }

// The first element of a pack that is fetched, and the step to the next, both as (i, j).
struct Run { first: vec2u, step: vec2u }

fn run_of(origin: vec2u, number: u32, line: u32, along_k: bool, is_spread: bool) -> Run {
  let at = spot(number, along_k);
  if (!is_spread) { return Run(oriented(origin + at * PACK, along_k) + vec2u(line, 0u), vec2u(0u, 1u)); }
  let place = place_of(at, line, along_k, true);
  let first = origin + vec2u(at.x * PACK + place.x, place.y * select(1u, PACK, along_k));
  return Run(oriented(first, along_k), select(vec2u(0u, SLOTS), vec2u(1u, 0u), along_k));
}

// Past an operand's edge the last elements are read again, so there is no slow path. Beyond m or n
// they only reach sums that are dropped, and beyond k they are replaced by zeros when staged.
fn fetch_a(wanted: Run, last: vec2u) -> Pack {
  if (WIDE_a) { return load_pack_a(min(wanted.first.x, last.x), min(wanted.first.y, last.y) / PACK * PACK, 1u); }
  var pack: Pack;
  for (var e = 0u; e < PACK; e++) { // unroll
    let at = min(wanted.first + e * wanted.step, last);
    pack[e] = load_a(at.x, at.y);
  }
  return pack;
}

fn fetch_b(wanted: Run, last: vec2u) -> Pack {
  if (WIDE_b) { return load_pack_b(min(wanted.first.x, last.x), min(wanted.first.y, last.y) / PACK * PACK, 1u); }
  var pack: Pack;
  for (var e = 0u; e < PACK; e++) { // unroll
    let at = min(wanted.first + e * wanted.step, last);
    pack[e] = load_b(at.x, at.y);
  }
  return pack;
}

fn fetch(thread: u32, corner: vec2u, k: u32) {
  for (var l = 0u; l < LOADS; l++) { // unroll
    let number = thread % HALF + l * HALF;
    if (thread < HALF) {
      let last = oriented(vec2u(params.depth, params.rows) - 1u, A_ALONG_K);
      for (var line = 0u; line < PACK; line++) { // unroll
        next[l][line] = fetch_a(run_of(vec2u(k, corner.x), number, line, A_ALONG_K, A_SPREAD), last);
      }
    } else {
      let last = oriented(vec2u(params.depth, params.cols) - 1u, B_ALONG_K);
      for (var line = 0u; line < PACK; line++) { // unroll
        next[l][line] = fetch_b(run_of(vec2u(k, corner.y), number, line, B_ALONG_K, B_SPREAD), last);
      }
    }
  }
}

// `remaining` counts the values of k from this strip's first to the last.
fn stage_blocks(thread: u32, along_k: bool, is_spread: bool, remaining: u32) {
  for (var l = 0u; l < LOADS; l++) { // unroll
    let at = spot(thread % HALF + l * HALF, along_k);
    for (var line = 0u; line < PACK; line++) { // unroll
      var pack: Pack;
      for (var e = 0u; e < PACK; e++) { // unroll
        pack[e] = select(next[l][line][e], next[l][e][line], along_k & !is_spread);
      }
      let place = place_of(at, line, along_k, is_spread);
      strips[thread / HALF][at.x].packs[place.x][place.y / SEATS][place.y % SEATS] = pack;
    }
  }
  // Only the last strip can need zeros, so the others do not test each pack.
  for (var done = 0u; remaining < STRIP && done < LOADS * PACK; done++) {
    let at = spot(thread % HALF + done / PACK * HALF, along_k);
    let place = place_of(at, done % PACK, along_k, is_spread);
    if (at.x * PACK + place.x >= remaining) { strips[thread / HALF][at.x].packs[place.x][place.y / SEATS][place.y % SEATS] = Pack(); }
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
        let own = diagonal - i32(m * ROW_SEATS * SLOT_STEP.x + r * SPACING.x);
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
      multiply(step / PACK, step % PACK, seat, true, i32(k + step - top - seat.x * SLOT_STEP.x));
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
    if (CARRIES) { values[c] = add(values[c], load_carried(min(i, params.rows - 1u), min(j + c * SPACING.y, params.cols - 1u))); }
  }
  if (spans_region(i, j, j + (PACK - 1u) * SPACING.y)) {
    emit_pack(top + i, j, SPACING.y, values);
  } else if (PACK > 1u && i < params.rows && j < params.cols) {
    for (var c = 0u; c < PACK; c++) {
      if (in_region(i, j + c * SPACING.y)) { emit(top + i, j + c * SPACING.y, values[c]); }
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
  let seated = all(corner + seat * SLOT_STEP < vec2u(params.rows, params.cols));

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
    if ((A_ALONG_K == B_ALONG_K && A_SPREAD == B_SPREAD) || thread < HALF) {
      stage_blocks(thread, A_ALONG_K, A_SPREAD, end - k);
    } else {
      stage_blocks(thread, B_ALONG_K, B_SPREAD, end - k);
    }
    workgroupBarrier();
    fetch(thread, corner, k + STRIP);
    if (seated | !SKIPS) { multiply_strip(seat, corner.x, k); }
    workgroupBarrier();
  }

  for (var m = 0u; m < ROW_PACKS; m++) { // unroll
    for (var r = 0u; r < PACK; r++) { // unroll
      for (var n = 0u; n < PACKS; n++) { // unroll
        let at = corner + (vec2u(m * ROW_SEATS, n * SEATS) + seat) * SLOT_STEP;
        emit_sums(piece * params.rows, at.x + r * SPACING.x, at.y, sums[m][r][n]);
      }
    }
  }
}
