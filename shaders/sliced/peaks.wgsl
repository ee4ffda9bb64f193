// Finds the level of each line of `a`, and its *peaks*: the largest exponent field in each *stretch* of a few terms along k.
// Several lanes share a line, and neighbouring threads have neighbouring lines.

// The largest exponent field so far, and a bound for the sum of squares. Its unit is 4^-SIZE_BITS of the square of the
// power of two that this field is below.
struct Squares { field: u32, sum: u32 }
const SIZE_BITS = 9u;

var<workgroup> shares: array<Squares, THREADS>;

fn joined(a: Squares, b: Squares) -> Squares {
  let field = max(a.field, b.field);
  let shifts = min(2u * (field - vec2u(a.field, b.field)), vec2u(31u));
  return Squares(field, (a.sum >> (shifts.x & 31u)) + (b.sum >> (shifts.y & 31u)) + 2u);
}

// The field is at least 1 unless the number is zero.
fn square_of(x: Real) -> Squares {
  let size = (normal_parts(x).significand.y >> (21u - SIZE_BITS)) + 1u;
  return Squares(max(exponent_field(x), u32(!real_is_zero(x))), size * size);
}

fn level_of(squares: Squares) -> u32 {
  let level = squares.field + leading_place(squares.sum) / 2u + 1u - SIZE_BITS;
  return select(select(level, NOT_FINITE, squares.field == 0x7ffu), ALL_ZEROS, squares.field == 0u);
}

fn run(group: u32, thread: u32) {
  let together = THREADS / params.lanes;
  let blocks = div_ceil(params.rows - params.first_line, together);
  let slot = group / blocks;
  let line = group % blocks * together + thread % together;
  let i = params.first_line + line;
  let end = min(first_k_of(slot + 1u), params.cols);
  var squares = Squares();
  for (var stretch = thread / together; stretch * STRETCH < params.piece && i < params.rows; stretch += params.lanes) {
    var own = Squares();
    for (var e = 0u; e < STRETCH; e++) { // unroll if UNROLLED
      let k = first_k_of(slot) + stretch * STRETCH + e;
      let x = select(Scalar(), load_a(i, min(k, params.cols - 1u)), (k < end) & in_band(i, k));
      own = joined(own, square_of(re(x)));
      if (COMPLEX) { own = joined(own, square_of(im(x))); }
    }
    store_peaks(row_of_levels(slot) + 1u + stretch, line, own.field);
    squares = joined(squares, own);
  }
  shares[thread] = squares;
  workgroupBarrier();
  if (thread >= together || i >= params.rows) { return; }
  for (var other = thread + together; other < THREADS; other += together) { squares = joined(squares, shares[other]); }
  store_peaks(row_of_levels(slot), line, level_of(squares));
}
