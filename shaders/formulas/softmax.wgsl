// Softmax and the losses. `line` is the total of reductions/exponentials.wgsl.

fn softmax(x: f32, line: vec2f) -> f32 {
  let share = select(exp_of_difference(x, line.x), 0.0, bitcast<u32>(x) == MINUS_INFINITY_BITS);
  return select(share / line.y, not_a_number(), real_is_zero(line.y));
}

fn softmax_backward(y: f32, grad: f32, mean_grad: f32, x_grad: f32) -> f32 { return x_grad + y * (grad - mean_grad); }

// log((1 + s) / (1 - s)), for s up to 1/3 in size.
fn log_of_ratio(s: f32) -> f32 {
  let q = s * s;
  return 2.0 * s * (1.0 + q * (1.0 / 3.0 + q * (0.2 + q * (1.0 / 7.0 + q * (1.0 / 9.0 + q * (1.0 / 11.0 + q / 13.0))))));
}

// The logarithm of a positive number. WGSL's has only an absolute accuracy near 1.
fn accurate_log(x: f32) -> f32 { return select(log(x), log_of_ratio((x - 1.0) / (x + 1.0)), abs(x - 1.0) < 0.3); }

fn floored(probability: f32) -> f32 { return select(max(probability, 1e-7), probability, real_is_nan(probability)); }

fn surprise(probability: f32) -> f32 { return select(-accurate_log(floored(probability)), probability, real_is_nan(probability)); }

fn cross_entropy(predicted: f32, expected: f32) -> f32 {
  return select(expected * surprise(predicted), 0.0, real_is_zero(expected));
}

fn predicted_gradient(predicted: f32, expected: f32, grad: f32, before: f32) -> f32 {
  return before - expected / floored(predicted) * grad;
}

fn expected_gradient(predicted: f32, expected: f32, grad: f32, before: f32) -> f32 {
  return before + surprise(predicted) * grad;
}

fn both_gradients(predicted: f32, expected: f32, grad: f32, of_predicted: f32, of_expected: f32) -> array<f32, 2> {
  return array(predicted_gradient(predicted, expected, grad, of_predicted), expected_gradient(predicted, expected, grad, of_expected));
}

// `line` is the total of reductions/labelled.wgsl. Without a label there is no loss, and so no gradient.
fn label_gradient(x: f32, column: u32, label: u32, line: vec4u, before: f32) -> f32 {
  let change = softmax(x, bitcast<vec2f>(line.xy)) - f32(column == label);
  return select(before + change, before, line.w == 0u);
}
