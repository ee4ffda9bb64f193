// Gives each element of a panel of the product its sum over a piece of k, from the slices if those were good enough.
//
// Their only error is that of rounding the lines to integers: at most half of Σ|a| + Σ|b|, which for n terms is within
// √n · 2^NORM_BITS. That is within n · 2^-54 · Σ|a||b| once Σ|a||b| reaches 2^(NORM_BITS + 54) / √n, and the product of the
// magnitude slices is a lower bound for it. Any other element, and any that meets NaN or infinity, is summed term by term.
//
// If it CARRIES, the sums wait in `carried` between pieces. The last piece emits them, each slot's below those of the one before.

// A term is dropped if it is this many bits below Σ|a||b|. A complex one has four products, so it takes two bits more.
const NEGLIGIBLE_BITS = select(54u, 56u, COMPLEX);
// A sum's largest term is at least 2^this of the sum's units; see scalar/f64_sum.wgsl.
const LEAST_TERM_BITS = 61u;

// Of an element's row of a and column of b.
fn peaks_of(own: vec2u, row: u32) -> vec2u {
  return vec2u(load_peaks(row, params.peaks_of_a + own.x), load_peaks(row, params.peaks_of_b + own.y));
}

// The exponent fields of a stretch's two peaks, added. No product in it reaches 2^(this − 2 · FIELD_BIAS).
fn ceiling(own: vec2u, slot: u32, stretch: u32) -> u32 {
  let peaks = peaks_of(own, row_of_levels(slot) + 1u + stretch);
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
fn term_by_term(earlier: Sum, own: vec2u, slot: u32, is_finite: bool) -> Sum {
  let i = params.top + own.x;
  let j = params.left + own.y;
  let count = div_ceil(params.piece, STRETCH);
  // The ceiling goes in the high half of a word and the stretch's number in the low, so that one `max` finds both.
  var highest = 0u;
  for (var stretch = 0u; stretch < count; stretch++) { highest = max(highest, (ceiling(own, slot, stretch) << 16u) | stretch); }
  let begin = u32(max(i32(i + params.a_lowest), 0));
  let end = min(min(first_k_of(slot + 1u), params.depth), i + params.a_highest + 1u);
  var sum = earlier;
  var stretch = highest & 0xffffu;
  for (var step = 0u; step < count; step++) {
    if (!is_finite || can_matter(ceiling(own, slot, stretch), sum)) {
      let first = first_k_of(slot) + stretch * STRETCH;
      sum = with_terms(sum, i, j, max(first, begin), min(first + STRETCH, end));
    }
    stretch = select(stretch + 1u, 0u, stretch + 1u == count);
  }
  return sum;
}

// Whether the terms of a stretch with this ceiling may be large enough to count. Both exponents are compared with the
// biases moved across, so that neither is negative.
fn can_matter(stretch_ceiling: u32, sum: Sum) -> bool {
  let scale = max(sum_scale(sum_parts(sum)[0]), sum_scale(sum_parts(sum)[1]));
  return stretch_ceiling + SUM_BIAS + NEGLIGIBLE_BITS > scale + LEAST_TERM_BITS + 2u * FIELD_BIAS;
}

// Σ|a||b| is at least 2^(this − SUM_BIAS + LEAST_TERM_BITS), since it is no less than the largest term, or than the sum so far.
fn sum_scale(sum: RealSum) -> u32 {
  let high = sum.z ^ sign_mask(sum.z);
  return sum.w + select(leading_place(high) + 3u, 0u, high == 0u);
}

fn run(group: u32, thread: u32) {
  let tile = vec2u(THREADS / WIDTH, WIDTH);
  let tiles = vec2u(div_ceil(params.height, tile.x), div_ceil(params.cols - params.left, tile.y));
  let slot = group / (tiles.x * tiles.y);
  let own = vec2u(group / tiles.y % tiles.x, group % tiles.y) * tile + vec2u(thread / WIDTH, thread % WIDTH);
  let i = params.top + own.x;
  let j = params.left + own.y;
  if (!in_region(i, j)) { return; }

  let levels = peaks_of(own, row_of_levels(slot));
  let scale = levels.x + levels.y + SUM_BIAS + DROPPED_BITS - 2u * (FIELD_BIAS + NORM_BITS);
  let row = slot * SLICES * params.height + own.x;
  var parts: array<RealSum, 2>;
  var magnitude = 0u;
  for (var part = 0u; part < PARTS; part++) {
    parts[part] = RealSum(rebuilt(row, own.y * PARTS + part), scale);
    magnitude += remainder_at(row, MODULUS_COUNT, own.y * PARTS + part);
  }
  let is_finite = max(levels.x, levels.y) != NOT_FINITE;
  let suffices = is_finite & ((magnitude >= params.enough) | (min(levels.x, levels.y) == ALL_ZEROS));

  var sum = Sum();
  if (suffices & (min(levels.x, levels.y) != ALL_ZEROS)) { sum = sum_of_parts(parts); }
  let waiting = slot * params.height + own.x;
  if (CARRIES && params.is_first == 0u) { sum = sum_add(sum, load_carried(waiting, own.y)); }
  if (!suffices) { sum = term_by_term(sum, own, slot, is_finite); }
  let value = sum_value(sum);
  if (params.is_last == 1u) { emit(slot * params.rows + i, j, value); } else { store_carried(waiting, own.y, value); }
}
