// Steps of gradient descent, for one element of a parameter.

fn sgd(grad: f32, rate: f32, param: f32) -> f32 { return param - rate * grad; }

// 1 - beta^count, by squaring. With beta near 1 that subtraction would lose most of its digits,
// so the loop works on 1 - beta^n throughout.
fn bias_correction(beta: f32, count: u32) -> f32 {
  var total = 0.0;
  var square = 1.0 - beta;
  for (var rest = count; rest > 0u; rest /= 2u) {
    if (rest % 2u == 1u) { total += square * (1.0 - total); }
    square *= 2.0 - square;
  }
  return total;
}

// The next step count, and the bits of what the mean and the spread are divided by.
fn count_step(beta1: f32, beta2: f32, done: u32) -> array<u32, 3> {
  let count = max(done + 1u, done);
  return array(count, bitcast<u32>(bias_correction(beta1, count)), bitcast<u32>(sqrt(bias_correction(beta2, count))));
}

// share · x², for a share under 1. A compiler may square first, which overflows where the result need
// not, so a large x is scaled down and the result up again, in their exponents' bits.
fn share_of_square(share: f32, x: f32) -> f32 {
  let lift = select(0u, 32u << 23u, (magnitude_bits(x) >> 23u) >= 127u + 60u);
  let small = bitcast<f32>(magnitude_bits(x) - lift);
  return bitcast<f32>(min(bitcast<u32>(share * small * small) + 2u * lift, INFINITY_BITS));
}

fn adam(
  grad: f32, beta1: f32, beta2: f32, corrections: vec2f, rate: f32, epsilon: f32, decay: f32,
  param: f32, m: f32, v: f32,
) -> array<f32, 3> {
  let moments = vec2f(beta1 * m + (1.0 - beta1) * grad, beta2 * v + share_of_square(1.0 - beta2, grad));
  // The root comes first, since a corrected square may overflow where v itself does not.
  let unbiased = vec2f(moments.x, sqrt(moments.y)) / corrections;
  let change = select(unbiased.x / (unbiased.y + epsilon), 0.0, real_is_zero(unbiased.x));
  // An infinite v would make every later step zero, and training would stall unnoticed. So it gives NaN.
  return array(select(not_a_number(), param - rate * (decay * param + change), is_finite(moments.y)), moments.x, moments.y);
}

// What brings a norm down to `most`. One that is not finite gives NaN, since a factor of zero would hide the fault.
fn clipping_factor(norm: f32, most: f32) -> f32 {
  return select(not_a_number(), select(1.0, real_div(most, norm), norm > most), is_finite(norm) & !real_is_nan(most) & (most >= 0.0));
}
