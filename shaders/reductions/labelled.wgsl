// The total of exponentials.wgsl, then the bits of the element whose position is b, and whether
// there is one.

alias Total = vec4u;

fn nothing() -> Total { return Total(bitcast<vec2u>(no_exponentials()), 0u, 0u); }

fn merge(a: Total, b: Total) -> Total {
  return Total(bitcast<vec2u>(merge_exponentials(bitcast<vec2f>(a.xy), bitcast<vec2f>(b.xy))), a.zw | b.zw);
}

fn single(term: Term) -> Total {
  let chosen = select(vec2u(), vec2u(bitcast<u32>(term.a), 1u), term.index == term.b);
  return Total(bitcast<vec2u>(exponential(term.a)), chosen);
}
