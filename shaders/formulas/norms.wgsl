// Normalises an element by the total of its row.

// 1 / √(mean of the squares + epsilon). A sum that overflowed would make this 0, and the row would
// silently become zeros. So it gives NaN.
fn inverse_spread(squares: f32, length: f32, epsilon: f32) -> f32 {
  return select(not_a_number(), inverseSqrt(squares / length + epsilon), is_finite(squares));
}

fn rms_norm(x: f32, weight: f32, squares: f32, length: f32, epsilon: f32) -> f32 {
  return weight * (x * inverse_spread(squares, length, epsilon));
}

// `moments` is the total of reductions/moments.wgsl.
fn layer_norm(x: f32, weight: f32, bias: f32, moments: vec4u, length: f32, epsilon: f32) -> f32 {
  let parts = bitcast<vec4f>(moments);
  return weight * ((x - parts.y) * inverse_spread(parts.z, length, epsilon)) + bias;
}

// See src/math/gpu/norm_gradients.rs. `along` is the row's Σ g · y, and `total` its Σ g.
fn norm_gradient(centred: f32, g: f32, along: f32, total: f32, squares: f32, length: f32, epsilon: f32) -> f32 {
  let inverse = inverse_spread(squares, length, epsilon);
  return inverse * (g - (total + centred * inverse * along) / length);
}

fn rms_norm_backward(x: f32, weight: f32, grad: f32, along: f32, squares: f32, length: f32, epsilon: f32, before: f32) -> f32 {
  return before + norm_gradient(x, weight * grad, along, 0.0, squares, length, epsilon);
}

fn layer_norm_backward(
  x: f32, weight: f32, grad: f32, along: f32, total: f32, moments: vec4u, length: f32, epsilon: f32, before: f32,
) -> f32 {
  let parts = bitcast<vec4f>(moments);
  return before + norm_gradient(x - parts.y, weight * grad, along, total, parts.z, length, epsilon);
}
