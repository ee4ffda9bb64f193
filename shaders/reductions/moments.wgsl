// The count, then the bits of the mean and of the sum of squared deviations from it, in f32. Welford's and Chan's formulas
// lose nothing when the mean is far larger than the spread. plain_moments.wgsl or scaled_moments.wgsl completes it.

alias Total = vec4u;

fn nothing() -> Total { return Total(); }

// `moments` has the same three as numbers.
fn with_element(moments: vec3f, x: f32) -> vec3f {
  let gap = x - moments.y;
  let shift = gap / (moments.x + 1.0);
  return moments + vec3f(1.0, shift, gap * (shift * moments.x));
}

fn total_of(moments: vec3f, last: u32) -> Total { return Total(u32(moments.x), bitcast<vec2u>(moments.yz), last); }

fn merge_moments(a: Total, b: Total) -> Total {
  let p = bitcast<vec2f>(a.yz);
  let q = bitcast<vec2f>(b.yz);
  let gap = q.x - p.x;
  let shift = gap * (f32(b.x) / f32(max(a.x + b.x, 1u)));
  let merged = Total(a.x + b.x, bitcast<vec2u>(vec2f(p.x + shift, p.y + q.y + gap * (shift * f32(a.x)))), a.w);
  return select(merged, b, a.x == 0u);
}
