// x · Φ(x), where Φ is the normal distribution's cumulative function. It needs activations.wgsl and elementary/f32_fits.wgsl.

// Φ(x), and the density there. Beyond ±15 they are constant in f32.
fn normal_at(x: f32) -> vec2f {
  let far = min(abs(x), 15.0);
  let bell = exp(-0.5 * far * far);
  let u = 3.0 / (3.0 + far);
  let tail = bell * u * normal_tail(2.0 * u - 1.0);
  return vec2f(select(1.0 - tail, tail, x < 0.0), bell * 0.3989422804014327);
}

fn exact_gelu(x: f32) -> f32 { return let_through(x, normal_at(x).x); }

fn exact_gelu_backward(x: f32, grad: f32, x_grad: f32) -> f32 {
  let normal = normal_at(x);
  return x_grad + grad * unless_nan(x, normal.x + clamp(x, -15.0, 15.0) * normal.y);
}
