// A product with only a few columns, whose time goes into reading a. So each element of a is loaded just once, straight
// into the thread that multiplies it by all COLS columns of b. A team of LANES threads shares one piece of k
// for ROWS rows. The loop along k, `take_range`, is in direct.wgsl or staged.wgsl.
//
// b is given with its columns as rows. So is a, unless it runs ALONG_K. If TURNED, the result is stored transposed.

const TEAMS = THREADS / LANES;
// The sums of this many columns fit workgroup memory at a time.
const ROUND = min(COLS, 2u);

var<workgroup> shares: array<array<array<Scalar, THREADS + 1u>, ROWS>, ROUND>;
var<private> sums: array<array<Sum, ROWS>, COLS>;

// Adds up the lanes of each team, for the columns that are in `shares`. Each piece puts its sums below those of the one before.
fn emit_round(corner: vec2u, piece: u32, thread: u32) {
  let height = TEAMS * ROWS;
  for (var at = thread; at < height * ROUND; at += THREADS) {
    // Neighbouring threads store neighbouring elements.
    let spot = select(vec2u(at / ROUND, at % ROUND), vec2u(at % height, at / height), TURNED);
    var sum = Sum();
    for (var lane = 0u; lane < LANES; lane++) {
      sum = sum_add(sum, shares[spot.y][spot.x % ROWS][lane * TEAMS + spot.x / ROWS]);
    }
    let place = corner + spot;
    let stored = select(place + vec2u(piece * params.rows, 0u), place.yx + vec2u(piece * params.cols, 0u), TURNED);
    if (in_region(place.x, place.y)) { emit(stored.x, stored.y, sum_value(sum)); }
  }
}

fn run(group: u32, thread: u32) {
  // NEAR lanes sit side by side, enough to read whole lines of the cache. Then come the other teams, which
  // want the same elements of b.
  let team = thread / NEAR % TEAMS;
  let lane = thread % NEAR + thread / (NEAR * TEAMS) * NEAR;
  let blocks = vec2u(div_ceil(params.rows, TEAMS * ROWS), div_ceil(params.cols, COLS));
  let corner = vec2u(group / blocks.y % blocks.x * TEAMS * ROWS, group % blocks.y * COLS);
  let piece = group / blocks.y / blocks.x;

  let begin = piece * params.piece;
  take_range(corner + vec2u(team * ROWS, 0u), begin, min(begin + params.piece, params.depth), lane, thread);

  for (var round = 0u; round < COLS / ROUND; round++) {
    for (var c = 0u; c < COLS; c++) { // unroll if UNROLLED
      for (var r = 0u; r < ROWS; r++) { // unroll
        if (c / ROUND == round) { shares[c % ROUND][r][lane * TEAMS + team] = sum_value(sums[c][r]); }
      }
    }
    workgroupBarrier();
    emit_round(corner + vec2u(0u, round * ROUND), piece, thread);
    workgroupBarrier();
  }
}
