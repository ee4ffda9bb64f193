// Merges the pieces of attention: the bits of the largest score, of Σ exp(score - largest), and
// of the same sum with each term times its value.

alias Total = vec4u;

fn nothing() -> Total { return Total(bitcast<u32>(LOWEST), 0u, 0u, 0u); }
fn single(term: Term) -> Total { return term.a; }

fn merge(a: Total, b: Total) -> Total {
  let p = bitcast<vec4f>(a);
  let q = bitcast<vec4f>(b);
  let peak = max(p.x, q.x);
  return bitcast<vec4u>(vec4f(peak, p.yzw * exp_of_difference(p.x, peak) + q.yzw * exp_of_difference(q.x, peak)));
}
