// What becomes of the totals of attention/queries.wgsl, which reductions/attended.wgsl describes.

fn piece_of_attention(total: vec4u) -> vec4u { return total; }

fn attended(total: vec4u) -> f32 {
  let parts = bitcast<vec4f>(total);
  return select(parts.z / parts.y, not_a_number(), real_is_zero(parts.y));
}
