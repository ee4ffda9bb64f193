// The SVD of a small square matrix A, by Jacobi's rotations from the right. They make the columns of A·V orthogonal,
// and the norms of those are the singular values. The columns go to `left` as they are, for QR to make U of them.

// Of a pair of columns: the squares of their norms, and their product.
struct Gram { first: Real, second: Real, coupling: Scalar }

var<workgroup> grams: array<Gram, THREADS>;

fn own_share(pair: vec2u) -> Gram {
  var first = RealSum();
  var second = RealSum();
  var coupling = Sum();
  for (var e = 0u; e < SHARE; e++) { // unroll if UNROLLED
    let i = own_helper() * SHARE + e;
    if (i < params.rows) {
      let x = cell(i, pair.x);
      let y = cell(i, pair.y);
      first = real_sum_add(first, squared(x));
      second = real_sum_add(second, squared(y));
      coupling = sum_add_product(coupling, conj(x), y);
    }
  }
  return Gram(real_sum_value(first), real_sum_value(second), sum_value(coupling));
}

// A coupling is left if it is within the rounding of its own sum, or if what the shorter column has along the longer is
// below the rounding of the largest element, which is 1.
fn matters(gram: Gram) -> bool {
  let longer = greater(gram.first, gram.second);
  let shorter = select(gram.first, gram.second, real_is_smaller(gram.second, gram.first));
  let share = greater(real_mul(shorter, real_of(params.rows + 4u)), power_of_two(-6));
  return real_is_smaller(real_mul(real_mul(longer, share), power_of_two(-2 * DIGITS)), squared(gram.coupling));
}

fn play_round(thread: u32, round: u32) -> bool {
  let pair = own_pair(round);
  sync();
  if (has_pair()) { grams[thread] = own_share(pair); }
  sync();
  var rotates = false;
  if (has_pair()) {
    var gram = grams[thread - own_helper()];
    for (var helper = 1u; helper < HELPERS; helper++) {
      let other = grams[thread - own_helper() + helper];
      gram = Gram(real_add(gram.first, other.first), real_add(gram.second, other.second), add(gram.coupling, other.coupling));
    }
    rotates = matters(gram);
    if (rotates) { rotate_lines(pair, rotation_for(gram.first, gram.second, gram.coupling), false); }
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
    if (!any_rotated(thread, rotated)) { break; }
  }
  sync();
  if (member < params.rows) {
    var squares = RealSum();
    for (var i = 0u; i < params.rows; i++) { squares = real_sum_add(squares, squared(cell(i, member))); }
    results[team][member] = root_of(real_sum_value(squares));
  }
  let unfinished = team_rotated(rotated);
  if (!present || own_column() >= params.rows) { return; }
  let place = params.rows - 1u - rank_of_column();
  let is_good = store_results(place, scale, unfinished);
  for (var i = own_lane(); i < params.rows; i += LANES) { store_left(i, place, select(scalar_nan(), cell(i, own_column()), is_good)); }
}
