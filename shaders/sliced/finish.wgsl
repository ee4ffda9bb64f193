// Rounds each element of a panel of the product, if its slices were good enough.
//
// Slicing errs by under 8 · 2^-PRECISION a term, in units of the product of the two lines' largest
// powers of two. That is within k · 2^-53 · Σ|a||b| once Σ|a||b| reaches 2^(56 - PRECISION) of those
// units, and the product of the magnitude slices is a lower bound for it. Any other element, and
// any that meets NaN or infinity, is summed term by term. A long k takes several dispatches for
// that, between which the sum waits in place of the slices' own. The last dispatch emits.
// With params.normwise the slices always do; see `Product::normwise`.

const PARTS = select(1u, 2u, COMPLEX);
const ENOUGH = (PARTS * PARTS) << (54u - PRECISION + 2u * BITS);

// An f64 with the exponent field e is below 2^(e − FIELD_BIAS).
const FIELD_BIAS = 1022u;
// A term is dropped if it is this many bits below Σ|a||b|. A complex one has four products, so it takes two bits more.
const NEGLIGIBLE_BITS = select(54u, 56u, COMPLEX);
// A sum's largest term is at least 2^this of the sum's units; see scalar/f64_sum.wgsl.
const LEAST_TERM_BITS = 61u;

// Of an element's row of a and column of b; see peaks.wgsl.
fn peaks_of(own: vec2u, row: u32) -> vec2u {
  return vec2u(load_peaks(row, own.x), load_peaks(row, params.rows - params.top + own.y));
}

// The exponent fields of a stretch's two peaks, added. No product in it reaches 2^(this − 2 · FIELD_BIAS).
fn ceiling(own: vec2u, stretch: u32) -> u32 {
  let peaks = peaks_of(own, stretch + 1u);
  return select(peaks.x + peaks.y, 0u, min(peaks.x, peaks.y) == 0u);
}

// Loading AT_ONCE terms before adding any hides the wait for memory.
fn with_terms(earlier: Sum, i: u32, j: u32, begin: u32, end: u32) -> Sum {
  var sum = earlier;
  var k = begin;
  for (; AT_ONCE > 1u && k + AT_ONCE <= end; k += AT_ONCE) {
    var factors: array<array<Scalar, 2>, AT_ONCE>;
    for (var e = 0u; e < AT_ONCE; e++) { // unroll
      factors[e] = array(load_a(i, k + e), load_b(k + e, j));
    }
    for (var e = 0u; e < AT_ONCE; e++) { // unroll
      sum = sum_add_product(sum, factors[e][0], factors[e][1]);
    }
  }
  for (; k < end; k++) { sum = sum_add_product(sum, load_a(i, k), load_b(k, j)); }
  return sum;
}

// In a graded matrix most terms are negligible. The sum starts with the stretch that may have the largest, and skips
// those whose terms are all below 2^-54 of Σ|a||b|, which keeps it within the same bound.
fn term_by_term(own: vec2u, is_finite: bool, earlier: Scalar) -> Scalar {
  let i = params.top + own.x;
  let j = params.left + own.y;
  let count = div_ceil(params.end_k - params.first_k, STRETCH);
  // The ceiling goes in the high half of a word and the stretch's number in the low, so that one `max` finds both.
  var highest = 0u;
  for (var stretch = 0u; stretch < count; stretch++) { highest = max(highest, (ceiling(own, stretch) << 16u) | stretch); }
  let begin = u32(max(i32(i + params.a_lowest), 0));
  let end = min(params.end_k, i + params.a_highest + 1u);
  var sum = sum_add(Sum(), earlier);
  var stretch = highest & 0xffffu;
  for (var step = 0u; step < count; step++) {
    if (!is_finite || can_matter(ceiling(own, stretch), sum)) {
      let first = params.first_k + stretch * STRETCH;
      sum = with_terms(sum, i, j, max(first, begin), min(first + STRETCH, end));
    }
    stretch = select(stretch + 1u, 0u, stretch + 1u == count);
  }
  return sum_value(sum);
}

// Whether the terms of a stretch with this ceiling may be large enough to count. Both exponents are compared with the
// biases moved across, so that neither is negative.
fn can_matter(stretch_ceiling: u32, sum: Sum) -> bool {
  let scale = max(sum_scale(sum_parts(sum)[0]), sum_scale(sum_parts(sum)[1]));
  return stretch_ceiling + SUM_BIAS + NEGLIGIBLE_BITS > scale + LEAST_TERM_BITS + 2u * FIELD_BIAS;
}

// Σ|a||b| is at least 2^(this − SUM_BIAS + LEAST_TERM_BITS), since it is no less than the largest term, or than the sum so far.
fn sum_scale(sum: RealSum) -> u32 {
  let leading = firstLeadingBit(i32(sum.z));
  return sum.w + select(0u, u32(leading) + 3u, leading >= 0);
}

fn run(group: u32, thread: u32) {
  let across = div_ceil(params.cols - params.left, 16u);
  let own = vec2u(group / across, group % across) * vec2u(THREADS / 16u, 16u) + vec2u(thread / 16u, thread % 16u);
  let i = params.top + own.x;
  let j = params.left + own.y;
  if (!in_region(i, j)) { return; }
  let fields = peaks_of(own, 0u);
  let first = load_sums(own.x, own.y * PARTS);
  let last = load_sums(own.x, own.y * PARTS + PARTS - 1u);
  let magnitude = first.w + select(0u, last.w, COMPLEX);
  var value: Scalar;
  let is_finite = max(fields.x, fields.y) < 0x7ffu;
  if (is_finite && (params.normwise == 1u || magnitude >= ENOUGH || min(fields.x, fields.y) == 0u)) {
    let power = i32(fields.x + fields.y + BITS * (SLICES - 1u) - 2u * PRECISION) - i32(2u * FIELD_BIAS);
    value = from_parts(sum_scaled_value(RealSum(first.xyz, SUM_BIAS), power), sum_scaled_value(RealSum(last.xyz, SUM_BIAS), power));
  } else {
    value = term_by_term(own, is_finite, select(from_parts(first.xy, last.xy), Scalar(), params.first_k == 0u));
    store_sums(own.x, own.y * PARTS, vec4u(re(value), first.zw));
    if (COMPLEX) { store_sums(own.x, own.y * PARTS + 1u, vec4u(im(value), last.zw)); }
  }
  if (params.end_k == params.depth) { emit(i, j, value); }
}
