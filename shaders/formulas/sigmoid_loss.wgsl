// The cross-entropy of σ(logit) with a wanted chance. It needs activations.wgsl and softmax.wgsl.

// log(1 + e^-|z|). Adding 1 first would lose the digits of a small exponential.
fn soft_part(z: f32) -> f32 {
  let small = exp(-min(abs(z), 200.0));
  return log_of_ratio(small / (2.0 + small));
}

// A logit of ±∞ on the right side costs nothing.
fn sigmoid_loss(logit: f32, wanted: f32) -> f32 {
  return unless_nan(logit, let_through(logit, select(1.0 - wanted, -wanted, logit < 0.0)) + soft_part(logit));
}

fn sigmoid_gradient(logit: f32, wanted: f32, before: f32) -> f32 {
  let s = sigmoids(logit);
  return before + unless_nan(logit, s.x * (1.0 - wanted) - s.y * wanted);
}
