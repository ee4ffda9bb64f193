// Activations, their gradients, and the endings of `linear`. No intermediate value overflows, and
// NaN goes through.

// σ(z) and 1 - σ(z), each accurate where it is small.
fn sigmoids(z: f32) -> vec2f {
  let small = exp(-min(abs(z), 200.0));
  let both = vec2f(1.0, small) / (1.0 + small);
  return select(both, both.yx, z < 0.0);
}

// x · share. Where x is -∞ the share is 0, and the result must be 0 rather than NaN.
fn let_through(x: f32, share: f32) -> f32 { return select(x * share, 0.0, (share == 0.0) & !real_is_nan(x)); }

fn unless_nan(x: f32, value: f32) -> f32 { return select(value, x, real_is_nan(x)); }

fn relu(x: f32) -> f32 { return unless_nan(x, select(x, 0.0, bitcast<i32>(x) < 0)); }
fn relu_backward(x: f32, grad: f32, x_grad: f32) -> f32 { return x_grad + unless_nan(x, select(0.0, grad, x > 0.0)); }

fn sigmoid(x: f32) -> f32 { return unless_nan(x, sigmoids(x).x); }
fn sigmoid_backward(x: f32, grad: f32, x_grad: f32) -> f32 {
  let s = sigmoids(x);
  return x_grad + grad * unless_nan(x, s.x * s.y);
}

fn silu(x: f32) -> f32 { return let_through(x, sigmoids(x).x); }
fn silu_backward(x: f32, grad: f32, x_grad: f32) -> f32 {
  let s = sigmoids(x);
  return x_grad + grad * unless_nan(x, s.x * (1.0 + clamp(x, -200.0, 200.0) * s.y));
}

// ½(1 + tanh(u)) is σ(2u). Beyond ±20 it is 0 or 1 in f32.
const GELU_LINEAR = 2.0 * 0.7978845608028654;
const GELU_CUBIC = GELU_LINEAR * 0.044715;

fn gelu_shares(near: f32) -> vec2f { return sigmoids(near * (GELU_LINEAR + GELU_CUBIC * near * near)); }

fn gelu(x: f32) -> f32 { return let_through(x, gelu_shares(clamp(x, -20.0, 20.0)).x); }
fn gelu_backward(x: f32, grad: f32, x_grad: f32) -> f32 {
  let near = clamp(x, -20.0, 20.0);
  let s = gelu_shares(near);
  return x_grad + grad * unless_nan(x, s.x * (1.0 + near * s.y * (GELU_LINEAR + 3.0 * GELU_CUBIC * near * near)));
}

fn swiglu(gate: f32, up: f32) -> f32 { return silu(gate) * up; }
fn swiglu_backward(gate: f32, up: f32, grad: f32, gate_grad: f32, up_grad: f32) -> array<f32, 2> {
  return array(silu_backward(gate, grad * up, gate_grad), up_grad + grad * silu(gate));
}

fn affine(product: f32, bias: f32, residual: f32) -> f32 { return product + bias + residual; }

fn gated(gate: f32, up: f32, gate_bias: f32, up_bias: f32, residual: f32) -> f32 {
  return swiglu(gate + gate_bias, up + up_bias) + residual;
}
