// What the two methods of Jacobi share. The tile holds a square matrix, and below it V, the product of the rotations.
// Both are padded with zeros to an even order, so that a round can pair all the columns off and rotate them at once.

const MAX_SWEEPS = 30u;
// The threads that share a pair. Each has SHARE neighbouring elements of its lines.
const HELPERS = 2u * LANES;

var<workgroup> unsettled: atomic<u32>;
var<workgroup> goes_on: u32;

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

// `shift` is what moves from the first diagonal element to the second. `sag` is the cosine less 1. The cosine of a
// small angle would round up to 1 every time, and over hundreds of rotations the vectors would grow.
struct Rotation { sag: Real, sine: Scalar, shift: Real }

// The one that makes [[first, coupling], [conj(coupling), second]] diagonal.
fn rotation_for(first: Real, second: Real, coupling: Scalar) -> Rotation {
  let half_gap = real_half(real_sub(second, first));
  let radius = real_sqrt(real_add(real_mul(half_gap, half_gap), squared(coupling)));
  let tangent = quotient_by_real(coupling, real_add(half_gap, with_sign_of(half_gap, radius)));
  let square = squared(tangent);
  let secant_squared = real_add(REAL_ONE, square);
  let sag = real_neg(real_div(square, real_add(secant_squared, real_sqrt(secant_squared))));
  return Rotation(sag, add(tangent, mul_real(sag, tangent)), re(mul(conj(tangent), coupling)));
}

// cosine · x + sine · y
fn mixed(sag: Real, x: Scalar, sine: Scalar, y: Scalar) -> Scalar {
  if (COMPLEX) { return add(x, add(mul_real(sag, x), mul(sine, y))); }
  return add(x, combine(sag, x, re(sine), y));
}

// Rotates a pair of columns, from row `top`, or else a pair of rows.
fn rotate(pair: vec2u, rotation: Rotation, top: u32, of_rows: bool) {
  let sine = select(rotation.sine, conj(rotation.sine), of_rows);
  for (var e = 0u; e < SHARE; e++) { // unroll if UNROLLED
    let i = own_helper() * SHARE + e;
    let p = select(vec2u(top + i, pair.x), vec2u(pair.x, i), of_rows);
    let q = select(vec2u(top + i, pair.y), vec2u(pair.y, i), of_rows);
    if (i < order()) {
      let x = cell(p.x, p.y);
      let y = cell(q.x, q.y);
      // As a loop, this is half as much code for f64 to compile.
      for (var side = 0u; side < 2u; side++) { // unroll if UNROLLED
        let is_q = side == 1u;
        let at = select(p, q, is_q);
        put(at.x, at.y, mixed(rotation.sag, select(x, y, is_q), select(neg(conj(sine)), sine, is_q), select(y, x, is_q)));
      }
    }
  }
}

// Columns go on through V, if vectors are wanted.
fn rotate_lines(pair: vec2u, rotation: Rotation, of_rows: bool) {
  for (var layer = 0u; layer <= select(params.wants_vectors, 0u, of_rows); layer++) {
    rotate(pair, rotation, layer * order(), of_rows);
  }
}

// Whether any thread of the workgroup has rotated. A team that has finished finds nothing more to rotate, so its result
// does not depend on how long the others take.
fn any_rotated(thread: u32, rotated: bool) -> bool {
  if (rotated) { atomicStore(&unsettled, 1u); }
  workgroupBarrier();
  if (thread == 0u) { goes_on = atomicExchange(&unsettled, 0u); }
  return workgroupUniformLoad(&goes_on) != 0u;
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
