// The count, then the bits of the mean and of the sum of squared deviations from it. Merging by
// Chan's formula loses nothing when the mean is far larger than the spread. shifted_moments.wgsl completes it.

alias Total = vec4u;

fn nothing() -> Total { return Total(); }

fn merge(a: Total, b: Total) -> Total {
  let p = bitcast<vec2f>(a.yz);
  let q = bitcast<vec2f>(b.yz);
  let gap = q.x - p.x;
  let shift = gap * (f32(b.x) / f32(max(a.x + b.x, 1u)));
  let merged = Total(a.x + b.x, bitcast<vec2u>(vec2f(p.x + shift, p.y + q.y + gap * (shift * f32(a.x)))), 0u);
  return select(merged, b, a.x == 0u);
}
