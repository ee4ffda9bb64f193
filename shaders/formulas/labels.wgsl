// The loss of a line of logits with a label. `line` is the total of reductions/labelled.wgsl.

// The largest logit and the label's own are subtracted before the logarithm is added, or their size would swallow its digits.
fn label_loss(line: vec4u, label: u32, classes: u32) -> f32 {
  if (checked_unless_none(label, classes) >= classes) { return 0.0; }
  let parts = bitcast<vec4f>(line);
  if (real_is_zero(parts.y) || real_is_nan(parts.y)) { return not_a_number(); }
  if (line.z == MINUS_INFINITY_BITS) { return from_bits(INFINITY_BITS); }
  return max(parts.x - parts.z, 0.0) + accurate_log(parts.y);
}
