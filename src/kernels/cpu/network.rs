//! The formulas of `nn`, which are all in f32. The WGSL functions of the same names describe them.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use super::exponentials::exp;
use super::formulas::table;
use super::mapping::{Function, apply};
use super::random::{dropout_factor, next_seed, noise};
use crate::array::Dtype;

/// σ(z) and 1 − σ(z), each accurate where it is small.
fn sigmoids(z: f32) -> (f32, f32) {
    let small = exp::<f32>((-z.abs()).into()) as f32;
    let (large, small) = (1.0 / (1.0 + small), small / (1.0 + small));
    if z < 0.0 { (small, large) } else { (large, small) }
}

/// x · share. Where x is −∞ the share is 0, and the result must be 0 rather than NaN.
fn let_through(x: f32, share: f32) -> f32 {
    if share == 0.0 && !x.is_nan() { 0.0 } else { x * share }
}

fn silu(x: f32) -> f32 {
    let_through(x, sigmoids(x).0)
}

fn silu_slope(x: f32) -> f32 {
    let (share, rest) = sigmoids(x);
    share + let_through(x, share * rest)
}

/// ½(1 + tanh(u)) is σ(2u), where 2u = x · (linear + cubic · x²).
const GELU_LINEAR: f32 = (2.0 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2) as f32;
const GELU_CUBIC: f32 = GELU_LINEAR * 0.044715;

fn gelu_shares(x: f32) -> (f32, f32) {
    sigmoids(x * (GELU_LINEAR + GELU_CUBIC * x * x))
}

fn gelu_slope(x: f32) -> f32 {
    let (share, rest) = gelu_shares(x);
    share + let_through(x * (GELU_LINEAR + 3.0 * GELU_CUBIC * x * x), share * rest)
}

/// The normal distribution's cumulative function.
fn normal_share(x: f32) -> f32 {
    (0.5 * libm::erfc(-f64::from(x) * FRAC_1_SQRT_2)) as f32
}

fn exact_gelu_slope(x: f32) -> f32 {
    let density = libm::exp(-0.5 * f64::from(x) * f64::from(x)) * FRAC_2_SQRT_PI * FRAC_1_SQRT_2 / 2.0;
    normal_share(x) + let_through(x, density as f32)
}

const LEAST_PROBABILITY: f32 = 1e-7;

fn floored(probability: f32) -> f32 {
    if probability < LEAST_PROBABILITY { LEAST_PROBABILITY } else { probability }
}

fn surprise(probability: f32) -> f32 {
    -libm::log(floored(probability).into()) as f32
}

fn sigmoid_loss(logit: f32, wanted: f32) -> f32 {
    let soft_part = libm::log1p(libm::exp((-logit.abs()).into())) as f32;
    let_through(logit, if logit < 0.0 { -wanted } else { 1.0 - wanted }) + soft_part
}

fn count_step([beta1, beta2, done]: [f32; 3]) -> [f32; 3] {
    let count = done.to_bits().saturating_add(1);
    let correction = |beta: f32| 1.0 - libm::pow(beta.into(), count.into());
    [f32::from_bits(count), correction(beta1) as f32, correction(beta2).sqrt() as f32]
}

fn adam([grad, beta1, beta2, of_mean, of_spread, rate, epsilon, decay, param, m, v]: [f32; 11]) -> [f32; 3] {
    let (m, v) = (beta1 * m + (1.0 - beta1) * grad, beta2 * v + (1.0 - beta2) * grad * grad);
    let change = if m == 0.0 { 0.0 } else { m / of_mean / (v.sqrt() / of_spread + epsilon) };
    [if v.is_finite() { param - rate * (decay * param + change) } else { f32::NAN }, m, v]
}

fn clipping_factor(norm: f32, most: f32) -> f32 {
    match norm.is_finite() && most >= 0.0 {
        true if norm > most => most / norm,
        true => 1.0,
        false => f32::NAN,
    }
}

/// `scalar` is f32, or u32 for words that are moved or added.
pub fn named(name: &str, scalar: Dtype) -> Option<Function<f32>> {
    table! { name;
        "same" => |[word]| [word],
        "swapped" => |[x, y]| [y, x],
        "sum_of" if scalar == Dtype::U32 => |[a, b]| [f32::from_bits(a.to_bits().wrapping_add(b.to_bits()))],
        "relu" => |[x]| [if x <= 0.0 { 0.0 } else { x }],
        "relu_backward" => |[x, grad, before]| [before + if x > 0.0 { grad } else if x.is_nan() { x } else { 0.0 }],
        "sigmoid" => |[x]| [sigmoids(x).0],
        "sigmoid_backward" => |[x, grad, before]| {
            let (share, rest) = sigmoids(x);
            [before + grad * (share * rest)]
        },
        "silu" => |[x]| [silu(x)],
        "silu_backward" => |[x, grad, before]| [before + grad * silu_slope(x)],
        "gelu" => |[x]| [let_through(x, gelu_shares(x).0)],
        "gelu_backward" => |[x, grad, before]| [before + grad * gelu_slope(x)],
        "exact_gelu" => |[x]| [let_through(x, normal_share(x))],
        "exact_gelu_backward" => |[x, grad, before]| [before + grad * exact_gelu_slope(x)],
        "swiglu" => |[gate, up]| [silu(gate) * up],
        "swiglu_backward" => |[gate, up, grad, of_gate, of_up]| [of_gate + grad * up * silu_slope(gate), of_up + grad * silu(gate)],
        "affine" => |[product, bias, residual]| [product + bias + residual],
        "gated" => |[gate, up, gate_bias, up_bias, residual]| [silu(gate + gate_bias) * (up + up_bias) + residual],
        "cross_entropy" => |[predicted, expected]| [if expected == 0.0 { 0.0 } else { expected * surprise(predicted) }],
        "predicted_gradient" => |[predicted, expected, grad, before]| [before - expected / floored(predicted) * grad],
        "expected_gradient" => |[predicted, _, grad, before]| [before + surprise(predicted) * grad],
        "both_gradients" => |[predicted, expected, grad, of_predicted, of_expected]| {
            [of_predicted - expected / floored(predicted) * grad, of_expected + surprise(predicted) * grad]
        },
        "sigmoid_loss" => |[logit, wanted]| [sigmoid_loss(logit, wanted)],
        "sigmoid_gradient" => |[logit, wanted, before]| {
            let (share, rest) = sigmoids(logit);
            [before + (share * (1.0 - wanted) - rest * wanted)]
        },
        "sgd" => |[grad, rate, param]| [param - rate * grad],
        "count_step" => count_step,
        "adam" => adam,
        "clipping_factor" => |[norm, most]| [clipping_factor(norm, most)],
        "next_seed" => |[seed]| [f32::from_bits(next_seed(seed.to_bits()))],
        "noise" => |[row, column, seed, temperature]| [temperature * noise([row, column, seed].map(f32::to_bits))],
        "dropout" => |[x, row, column, seed, rate]| [x * dropout_factor([row, column, seed].map(f32::to_bits), rate)],
        "dropout_and_mask" => |[x, row, column, seed, rate]| {
            let factor = dropout_factor([row, column, seed].map(f32::to_bits), rate);
            [x * factor, factor]
        },
    }
}
