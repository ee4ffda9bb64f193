// What the two methods of Jacobi share. The tile holds a square matrix, and below it V, the product of the rotations.
// Both are padded with zeros to an even order, so that a round can pair all the columns off and rotate them at once.

// The sweeps go on until no team of the workgroup rotates. One that has finished finds nothing more to rotate, so its result
// does not depend on how long the others take.
const MAX_SWEEPS = 30u;
// The threads that share a pair. Each has SHARE neighbouring elements of its lines.
const HELPERS = 2u * LANES;

fn order() -> u32 { return params.rows + params.rows % 2u; }
fn own_helper() -> u32 { return member % HELPERS; }
fn has_pair() -> bool { return member / HELPERS < order() / 2u; }

// Over order − 1 rounds, each column meets every other once, as in a tournament.
fn own_pair(round: u32) -> vec2u {
  let last = order() - 1u;
  let k = member / HELPERS;
  let pair = vec2u(round + k, round + last - k);
  let wrapped = select(pair, pair - last, pair >= vec2u(last));
  return vec2u(wrapped.x, select(wrapped.y, last, k == 0u));
}

// Fills the tile. A matrix that is not finite gets zeros, so that it ends at once.
fn start_jacobi() -> Scale {
  let j = own_column();
  var size = Real();
  for (var i = own_lane(); i < order() && j < order(); i += LANES) {
    var value = Scalar();
    if (max(i, j) < params.rows) { value = load_a(i, j); }
    size = greater(size, size_of(value));
    put(i, j, value);
  }
  let scale = team_scale(size, j, 0);
  for (var i = own_lane(); i < order() && j < order(); i += LANES) {
    put(i, j, unless_failed(scaled(cell(i, j), scale.power), scale.not_finite, Scalar()));
    put(order() + i, j, identity(i, j));
  }
  return scale;
}

// `shift` is what moves from the first diagonal element to the second. There is no cosine, since that of a small angle
// would round up to 1 every time, and over hundreds of rotations the vectors would grow.
struct Rotation { sine: Scalar, half_tangent: Scalar, shift: Real }

// The one that makes [[first, coupling], [conj(coupling), second]] diagonal. `square` is |coupling|².
fn rotation_for(first: Real, second: Real, coupling: Scalar, square: Real) -> Rotation {
  // Take a right triangle that has twice the angle, and the coupling as its height. Adding the hypotenuse to the base
  // halves the angle. `sides` gets the base for the angle itself, the one for half of it, and the hypotenuse between them.
  var base = real_shrunk(real_sub(second, first), 1u);
  var sides: array<Real, 3>;
  for (var step = 0u; step < rolled(2u); step++) { // unroll if UNROLLED
    sides[2] = with_sign_of(base, real_sqrt(real_plus_product(square, base, base)));
    base = real_add(base, sides[2]);
    sides[step] = base;
  }
  var ratios: array<Scalar, 3>;
  for (var at = 0u; at < rolled(3u); at++) { // unroll if UNROLLED
    ratios[at] = quotient_by_real(coupling, sides[at]);
  }
  return Rotation(ratios[2], ratios[1], re(mul(conj(ratios[0]), coupling)));
}

// Rotates a pair of columns, from row `top`, or else a pair of rows. A rotation is three shears.
fn rotate(pair: vec2u, rotation: Rotation, top: u32, of_rows: bool) {
  let inner = neg(select(rotation.sine, conj(rotation.sine), of_rows));
  let outer = select(conj(rotation.half_tangent), rotation.half_tangent, of_rows);
  for (var e = 0u; e < rolled(SHARE); e++) { // unroll if UNROLLED
    let i = own_helper() * SHARE + e;
    let p = select(vec2u(top + i, pair.x), vec2u(pair.x, i), of_rows);
    let q = select(vec2u(top + i, pair.y), vec2u(pair.y, i), of_rows);
    if (i < order()) {
      var sheared = cell(q.x, q.y);
      var other = cell(p.x, p.y);
      for (var shear = 0u; shear < rolled(3u); shear++) { // unroll if UNROLLED
        let next = minus_product(other, select(outer, inner, shear == 1u), sheared);
        other = sheared;
        sheared = next;
      }
      put(p.x, p.y, sheared);
      put(q.x, q.y, other);
    }
  }
}

// Columns go on through V, if vectors are wanted.
fn rotate_lines(pair: vec2u, rotation: Rotation, of_rows: bool) {
  for (var layer = 0u; layer <= select(params.wants_vectors, 0u, of_rows); layer++) {
    rotate(pair, rotation, layer * order(), of_rows);
  }
}

var<workgroup> results: array<array<Real, SIDE>, THREADS / TEAM>;

// The place of this thread's column when the team's `results` are in ascending order.
fn rank_of_column() -> u32 {
  let own = order_key(results[team][own_column()]);
  var rank = 0u;
  for (var j = 0u; j < params.rows; j++) {
    let other = order_key(results[team][j]);
    rank += u32(is_below(other, own) | (all(other == own) & (j < own_column())));
  }
  return rank;
}

// Stores the results of this thread's column at a place, and returns whether they are good. If not, they are NaN.
fn store_results(place: u32, scale: Scale, rotated: bool) -> bool {
  let info = select(scale.not_finite, params.rows + 1u, rotated);
  let value = real_scaled(results[team][own_column()], -scale.power);
  if (own_lane() == 0u) { store_values(place, 0u, select(value, real_nan(), info != 0u)); }
  if (member == 0u) { store_info(0u, 0u, info); }
  for (var i = own_lane(); i < params.rows; i += LANES) {
    store_vectors(i, place, unless_failed(cell(order() + i, own_column()), info, scalar_nan()));
  }
  return info == 0u;
}

// Whether any member of the team has rotated. It reuses `largest`, which has done its job.
fn team_rotated(rotated: bool) -> bool {
  if (rotated) { atomicStore(&largest[team], 1u); }
  workgroupBarrier();
  return atomicLoad(&largest[team]) == 1u;
}
