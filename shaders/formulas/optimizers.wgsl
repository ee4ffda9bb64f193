fn sgd(param: f32, grad: f32, rate: f32) -> f32 { return param - rate * grad; }

// 1 - beta^count, by squaring. Working on the complement keeps its digits while it is small.
fn bias_correction(beta: f32, count: u32) -> f32 {
  var total = 0.0;
  var square = 1.0 - beta;
  for (var rest = count; rest > 0u; rest /= 2u) {
    if (rest % 2u == 1u) { total += square * (1.0 - total); }
    square *= 2.0 - square;
  }
  return total;
}

// The next step count, and the bits of its two corrections.
fn count_step(beta1: f32, beta2: f32, done: u32) -> vec3u {
  let count = max(done + 1u, done);
  return vec3u(count, bitcast<vec2u>(vec2f(bias_correction(beta1, count), bias_correction(beta2, count))));
}

fn adam(
  grad: f32, param: f32, m: f32, v: f32,
  beta1: f32, beta2: f32, corrections: vec2f, rate: f32, epsilon: f32, decay: f32,
) -> vec3f {
  let moments = vec2f(beta1 * m + (1.0 - beta1) * grad, beta2 * v + (1.0 - beta2) * grad * grad);
  let unbiased = moments / corrections;
  let change = select(unbiased.x / (sqrt(unbiased.y) + epsilon), 0.0, real_is_zero(unbiased.x));
  return vec3f(param - rate * (decay * param + change), moments);
}
