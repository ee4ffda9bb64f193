// Σ a·b in f64, in fewer instructions than products.wgsl. The usual term is of normal numbers, and neither too large for the
// sum's unit nor far too small. It goes into `pending` without any carries. All others go the way of f64_sum.wgsl.

alias Total = Real;

// `pending` sums the terms' low words and high words, which may wrap, and the upper halves of both, which show by how
// much. That holds for 2^15 terms, more than a thread ever has.
struct Running { sum: RealSum, pending: vec4i }

// A new unit leaves this many bits for larger terms. Threads run in step, so one that stops to rescale holds up the others.
const HEADROOM = 4u;

fn nothing() -> Total { return Total(); }
fn merge(a: Total, b: Total) -> Total { return add(a, b); }
fn no_terms() -> Running { return Running(); }
fn settle(running: Running) -> Total { return real_sum_value(with_pending(running)); }

fn with_pending(running: Running) -> RealSum {
  let p = running.pending;
  let second = p.z + ((p.x - (p.z << 16u)) >> 16u);
  let third = p.y - (p.w << 16u) + (second >> 16u);
  let fourth = p.w + (third >> 16u);
  let words = vec3i(p.x, (third & 0xffff) | (fourth << 16u), fourth >> 16u);
  return RealSum(add_triple(running.sum.xyz, vec3u(words), 0u), running.sum.w);
}

fn add_product(running: Running, a: Real, b: Real) -> Running {
  let fields = vec2u(exponent_field(a), exponent_field(b));
  let below = running.sum.w - product_scale(i32(fields.x), i32(fields.y));
  let is_normal = both_normal(fields.x, fields.y);
  let is_usual = is_normal & (below - 1u < 31u);
  // This is done for every term, so that the usual one takes no branch.
  let m = leading_product(normal_parts(a).significand, normal_parts(b).significand);
  let words = vec2u((m.x >> (below & 31u)) | (m.y << ((0u - below) & 31u)), m.y >> (below & 31u));
  let sign = select(0, (i32(a.y ^ b.y) >> 31u) | 1, is_usual);
  var next = Running(running.sum, running.pending + sign * vec4i(vec4u(words, words >> vec2u(16u))));
  if (!is_usual) {
    next = Running(real_sum_add_product(with_pending(next), a, b), vec4i());
    let is_largest = (next.sum.w != running.sum.w) | (is_normal & (below == 0u));
    if (is_largest & (next.sum.w < SUM_SPECIAL)) { next.sum = sum_rescaled(next.sum, next.sum.w + HEADROOM); }
  }
  return next;
}
