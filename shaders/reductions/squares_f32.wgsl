// For norm.wgsl: (the largest exponent field, the bits of the sum). Each term is a significand,
// scaled down by how far its exponent is below that. Field 255 marks infinity and 256 NaN.

alias Total = vec2u;

// 2^-count, or zero once that is too small to matter.
fn halved(count: u32) -> f32 { return bitcast<f32>((127u - min(count, 127u)) << 23u); }

fn sum_at(total: Total, field: u32) -> f32 { return bitcast<f32>(total.y) * halved(2u * (field - total.x)); }

fn merge(a: Total, b: Total) -> Total {
  let field = max(a.x, b.x);
  return Total(field, bitcast<u32>(sum_at(a, field) + sum_at(b, field)));
}

fn add_square(before: Total, x: f32) -> Total {
  let field = max(magnitude_bits(x) >> 23u, 1u) + u32(real_is_nan(x));
  var total = before;
  if (field > total.x) { total = Total(field, bitcast<u32>(sum_at(total, field))); }
  let scaled = f32(magnitude_bits(x) - ((field - 1u) << 23u)) * halved(total.x - field);
  return Total(total.x, bitcast<u32>(fma(scaled, scaled, bitcast<f32>(total.y))));
}

fn root(total: Total) -> f32 {
  if (total.x >= 255u) { return from_bits(INFINITY_BITS | ((total.x - 255u) << 22u)); }
  if (total.y == 0u) { return 0.0; }
  return times_power_of_two(real_sqrt(bitcast<f32>(total.y)), i32(total.x) - 150);
}
