// The SVD of a small square matrix A, by Jacobi's rotations from the right. They make the columns of A·V orthogonal,
// and the norms of those are the singular values. The columns go to `left` as they are, for QR to make U of them.

// Of a pair of columns: the squares of their norms, and their product.
alias Gram = array<Scalar, 3>;

var<workgroup> grams: array<Gram, THREADS>;

// Stores this thread's share of that.
fn measure(thread: u32, pair: vec2u) {
  for (var at = 0u; at < rolled(3u); at++) { // unroll if UNROLLED
    var sum = Scalar();
    for (var e = 0u; e < rolled(SHARE); e++) { // unroll if UNROLLED
      let i = own_helper() * SHARE + e;
      if (i < params.rows) {
        sum = plus_product(sum, conj(cell(i, select(pair.x, pair.y, at == 1u))), cell(i, select(pair.y, pair.x, at == 0u)));
      }
    }
    grams[thread][at] = sum;
  }
}

fn gram_of_pair(thread: u32) -> Gram {
  let first = thread - own_helper();
  var gram = grams[first];
  for (var helper = 1u; helper < rolled(HELPERS); helper++) {
    for (var at = 0u; at < rolled(3u); at++) { // unroll if UNROLLED
      gram[at] = add(gram[at], grams[first + helper][at]);
    }
  }
  return gram;
}

// A coupling is left if it is within the rounding of its own sum, or if what the shorter column has along the longer is
// below the rounding of the largest element, which is 1.
fn matters(gram: Gram, square: Real) -> bool {
  let logs = vec2i(rough_log(re(gram[0])), rough_log(re(gram[1])));
  let share = max(min(logs.x, logs.y) + rough_log(real_of(params.rows + 4u)), -6 * OCTAVE);
  return !real_counts_as_zero(square) & (rough_log(square) > max(logs.x, logs.y) + share - 2 * DIGITS * OCTAVE);
}

fn play_round(thread: u32, round: u32) -> bool {
  let pair = own_pair(round);
  sync();
  if (has_pair()) { measure(thread, pair); }
  sync();
  var rotates = false;
  if (has_pair()) {
    let gram = gram_of_pair(thread);
    // The last sweep rotates nothing, so it leaves the squares of the singular values.
    if (own_helper() == 0u) {
      results[team][pair.x] = re(gram[0]);
      results[team][pair.y] = re(gram[1]);
    }
    let square = squared(gram[2]);
    rotates = matters(gram, square);
    if (rotates) { rotate_lines(pair, rotation_for(re(gram[0]), re(gram[1]), gram[2], square), false); }
  }
  return rotates;
}

fn run(group: u32, thread: u32) {
  join_team(group, thread);
  let scale = start_jacobi();
  var rotated = false;
  for (var sweep = 0u; sweep < MAX_SWEEPS; sweep++) {
    rotated = false;
    for (var round = 0u; round + 1u < order(); round++) { rotated |= play_round(thread, round); }
    if (!any_thread(thread, rotated)) { break; }
  }
  sync();
  if (member < params.rows) { results[team][member] = root_of(results[team][member]); }
  let unfinished = team_rotated(rotated);
  if (!present || own_column() >= params.rows) { return; }
  let place = params.rows - 1u - rank_of_column();
  let is_good = store_results(place, scale, unfinished);
  for (var i = own_lane(); i < params.rows; i += LANES) { store_left(i, place, select(scalar_nan(), cell(i, own_column()), is_good)); }
}
