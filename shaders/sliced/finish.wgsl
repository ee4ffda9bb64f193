// Rounds each element of a panel of the product, if its slices were good enough.
//
// Slicing errs by under 8 · 2^-PRECISION a term, in units of the product of the two lines' largest
// powers of two. That is within k · 2^-53 · Σ|a||b| once Σ|a||b| reaches 2^(56 - PRECISION) of those
// units, and the product of the magnitude slices is a lower bound for it. Any other element, and
// any that meets NaN or infinity, is summed term by term. A long k takes several dispatches for
// that, between which the sum waits in place of the slices' own. The last dispatch emits.

const PARTS = select(1u, 2u, COMPLEX);
const ENOUGH = (PARTS * PARTS) << (54u - PRECISION + 2u * BITS);

fn term_by_term(i: u32, j: u32, earlier: Scalar) -> Scalar {
  var sum = sum_add(Sum(), earlier);
  let end = min(params.end_k, i + params.a_highest + 1u);
  for (var k = u32(max(i32(i + params.a_lowest), i32(params.first_k))); k < end; k++) {
    sum = sum_add_product(sum, load_a(i, k), load_b(k, j));
  }
  return sum_value(sum);
}

fn run(group: u32, thread: u32) {
  let across = div_ceil(params.cols - params.left, 16u);
  let own = vec2u(group / across, group % across) * vec2u(THREADS / 16u, 16u) + vec2u(thread / 16u, thread % 16u);
  let i = params.top + own.x;
  let j = params.left + own.y;
  if (!in_region(i, j)) { return; }
  let fields = vec2u(load_exponents(i, 0u), load_exponents(params.b_lines + j, 0u));
  let first = load_sums(own.x, own.y * PARTS);
  let last = load_sums(own.x, own.y * PARTS + PARTS - 1u);
  let magnitude = first.w + select(0u, last.w, COMPLEX);
  var value: Scalar;
  if (max(fields.x, fields.y) < 0x7ffu && (magnitude >= ENOUGH || min(fields.x, fields.y) == 0u)) {
    let power = i32(fields.x + fields.y + BITS * (SLICES - 1u) - 2u * PRECISION) - 2044;
    value = from_parts(sum_scaled_value(RealSum(first.xyz, SUM_BIAS), power), sum_scaled_value(RealSum(last.xyz, SUM_BIAS), power));
  } else {
    value = term_by_term(i, j, select(from_parts(first.xy, last.xy), Scalar(), params.first_k == 0u));
    store_sums(own.x, own.y * PARTS, vec4u(re(value), first.zw));
    if (COMPLEX) { store_sums(own.x, own.y * PARTS + 1u, vec4u(im(value), last.zw)); }
  }
  if (params.end_k == params.depth) { emit(i, j, value); }
}
