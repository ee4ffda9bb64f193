// A product with only a few columns, whose time goes into reading a. So each element of a is loaded just once, straight
// into the thread that multiplies it by all COLS columns of b. A team of threads, its *lanes*, shares one piece of k
// for ROWS rows.
//
// b is given with its columns as rows. So is a, unless it runs ALONG_K. If TURNED, the result is stored transposed.

// The sums of this many columns fit workgroup memory at a time.
const ROUND = min(COLS, 4u);

var<workgroup> shares: array<array<array<Scalar, THREADS + 1u>, ROWS>, ROUND>;
var<private> sums: array<array<Sum, ROWS>, COLS>;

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

fn take_range(corner: vec2u, begin: u32, end: u32, lane: u32) {
  let step = params.lanes * PACK;
  let packs_end = end / PACK * PACK;
  for (var k = begin + lane * PACK; k < packs_end; k += step) {
    take_pack(corner, k);
  }
  if (RAGGED) {
    for (var k = packs_end + lane; k < end; k += params.lanes) { take_one(corner, k); }
  }
}

// Adds up the lanes of each team, for the columns that are in `shares`. Each piece puts its sums below those of the one before.
fn emit_round(corner: vec2u, piece: u32, thread: u32) {
  let teams = THREADS / params.lanes;
  let height = teams * ROWS;
  for (var at = thread; at < height * ROUND; at += THREADS) {
    // Neighbouring threads store neighbouring elements.
    let spot = select(vec2u(at / ROUND, at % ROUND), vec2u(at % height, at / height), TURNED);
    var sum = Sum();
    for (var lane = 0u; lane < params.lanes; lane++) {
      sum = sum_add(sum, shares[spot.y][spot.x % ROWS][lane * teams + spot.x / ROWS]);
    }
    let place = corner + spot;
    let size = vec2u(params.rows, params.cols);
    let stored = select(place + vec2u(piece * size.x, 0u), place.yx + vec2u(piece * size.y, 0u), TURNED);
    if (all(place < size)) { emit(stored.x, stored.y, sum_value(sum)); }
  }
}

fn run(group: u32, thread: u32) {
  // params.near lanes sit side by side, enough to read whole lines of the cache. Then come the other teams, which
  // want the same elements of b.
  let teams = THREADS / params.lanes;
  let team = thread / params.near % teams;
  let lane = thread % params.near + thread / (params.near * teams) * params.near;
  let blocks = vec2u(div_ceil(params.rows, teams * ROWS), div_ceil(params.cols, COLS));
  let corner = vec2u(group / blocks.y % blocks.x * teams * ROWS, group % blocks.y * COLS);
  let piece = group / blocks.y / blocks.x;

  let own = corner + vec2u(team * ROWS, 0u);
  if (own.x < params.rows) { take_range(own, piece * params.piece, min((piece + 1u) * params.piece, params.depth), lane); }

  for (var round = 0u; round < COLS / ROUND; round++) {
    for (var c = 0u; c < COLS; c++) { // unroll if UNROLLED
      for (var r = 0u; r < ROWS; r++) { // unroll
        if (c / ROUND == round) { shares[c % ROUND][r][lane * teams + team] = sum_value(sums[c][r]); }
      }
    }
    workgroupBarrier();
    emit_round(corner + vec2u(0u, round * ROUND), piece, thread);
    workgroupBarrier();
  }
}
