// Σ a·b in f64, in about half the instructions of products.wgsl. The usual term, of normal numbers and no larger than the
// sum's unit allows, goes into `pending` without any carries. All others go the way of f64_sum.wgsl.

alias Total = Real;

// `pending` sums the terms' low words and high words, which may wrap, and the upper halves of both, which show by how
// much. That holds for 2^15 terms, more than a thread ever has.
struct Running { sum: RealSum, pending: vec4i }

// A new unit leaves this many bits for larger terms. Threads run in step, so one that stops to rescale holds up the others.
const HEADROOM = 3u;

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

fn fold(running: Running, term: Term) -> Running {
  let fields = vec2u(exponent_field(term.a), exponent_field(term.b));
  let below = running.sum.w - product_scale(i32(fields.x), i32(fields.y));
  let product = shift_right(leading_product(normal_parts(term.a).significand, normal_parts(term.b).significand), min(below, 63u));
  let sign = (i32(term.a.y ^ term.b.y) >> 31u) | 1;
  // A term that is too large makes `below` wrap around.
  if (both_normal(fields.x, fields.y) & (below < SUM_SPECIAL)) {
    return Running(running.sum, running.pending + sign * vec4i(vec4u(product, product >> vec2u(16u))));
  }
  var sum = real_sum_add_product(with_pending(running), term.a, term.b);
  if ((sum.w != running.sum.w) & (sum.w < SUM_SPECIAL)) { sum = sum_rescaled(sum, sum.w + HEADROOM); }
  return Running(sum, vec4i());
}
