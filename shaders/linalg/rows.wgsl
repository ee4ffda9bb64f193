// For elimination in registers. A thread has EACH rows of SIDE elements.
//
// An array stays in registers only if its indices are constants. So each step of elimination also turns a row by one
// place: the column to work on is always the first, and the finished element goes to the end. After SIDE steps, all are
// back in their places.

var<private> own: array<array<Scalar, SIDE>, EACH>;

// Row r gets `count` elements of a's row i, from column `first`, and then zeros.
fn fetch_row(r: u32, i: u32, first: u32, count: u32) {
  for (var p = 0u; p < PACKS; p++) { // unroll if UNROLLED
    var pack: Pack;
    if (p * PACK < count) { pack = load_pack_a(i, first + p * PACK, 1u); }
    for (var e = 0u; e < PACK; e++) { // unroll
      own[r][p * PACK + e] = select(Scalar(), pack[e], p * PACK + e < count);
    }
  }
}

fn store_row(r: u32, i: u32, first: u32, count: u32) {
  for (var p = 0u; p < PACKS; p++) { // unroll if UNROLLED
    var pack: Pack;
    for (var e = 0u; e < PACK; e++) { // unroll
      pack[e] = own[r][p * PACK + e];
    }
    if (p * PACK < count) { store_pack_out(i, first + p * PACK, 1u, pack); }
  }
}

fn size_of_row() -> Real {
  var size = Real();
  for (var j = 0u; j < SIDE; j++) { // unroll if UNROLLED
    size = greater(size, size_of(own[0][j]));
  }
  return size;
}

// Multiplies the first row by 2^power, from column `first` on, where |power| <= DIGITS. A product may flush what is
// subnormal, which so small a power shows to be far below the largest element.
fn multiply_row(first: u32, power: i32) {
  if (power == 0) { return; }
  for (var j = 0u; j < SIDE; j++) { // unroll if UNROLLED
    if (j >= first) { own[0][j] = mul_real(power_of_two(power), own[0][j]); }
  }
}

// The same for any power. For a large one the row is turned, which keeps the code short.
fn scale_row(first: u32, power: i32) {
  if (abs(power) <= DIGITS) {
    multiply_row(first, power);
    return;
  }
  for (var j = 0u; j < SIDE; j++) { turn_row(scaled(own[0][0], select(0, power, j >= first))); }
}

// Drops the first element of the first row, and puts `last` at its end.
fn turn_row(last: Scalar) {
  for (var e = 0u; e < SIDE; e++) { // unroll if UNROLLED
    own[0][e] = select(own[0][min(e + 1u, SIDE - 1u)], last, e + 1u == SIDE);
  }
}

// The elements that a step takes multiples of, with zeros where a row's finished elements are.
var<workgroup> pivot_lines: array<array<Scalar, 4u * SIDE>, THREADS / TEAM>;

// Step k for row r: takes `factor` times the pivot's line, whose pivot is at `start`, from the row, and turns it.
fn take_step(r: u32, k: u32, factor: Scalar, start: u32, finished: Scalar) {
  // A driver may write out a loop of known length, which in complex f64 takes it seconds.
  const IS_BULKY = IS_DOUBLE && COMPLEX;
  for (var j = 1u; IS_BULKY && j + k < SIDE; j++) { own[r][j] = minus_product(own[r][j], factor, pivot_lines[team][start + j]); }
  for (var j = 0u; j < SIDE; j++) { // unroll if UNROLLED
    var value = own[r][j];
    // Only in f64 is it quicker to skip the zeros.
    if (!IS_BULKY && j > 0u && (!IS_DOUBLE || j + k < SIDE)) { value = minus_product(value, factor, pivot_lines[team][start + j]); }
    own[r][max(j, 1u) - 1u] = value;
  }
  own[r][SIDE - 1u] = finished;
}
