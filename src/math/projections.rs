//! The linear layers of a network, in f32. On the GPU, one token has a kernel that does it all. Otherwise the norm, the products,
//! rotary and the writes to a cache follow one another.

use super::lines::rms_norm;
use crate::array::Dtype::F32;
use crate::array::View;
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::Bounds;
use crate::kernels::formula::{Input, by_column, read};
use crate::kernels::gemm::{Product, gemm};
use crate::kernels::indexed::scatter;
use crate::kernels::tasks::{CACHE_POSITION, Layer, Projection, Rotary};
use crate::kernels::token::{as_one_token, most_side_by_side};
use crate::kernels::{Factor, Formula, Operand};
use crate::shaders::formulas::activations::{AFFINE, GATED};

/// Either all the projections have a bias, or none.
pub fn project(work: &mut Work, layer: &Layer, projections: &[Projection]) -> Result {
    if let Some(done) = as_one_token(work, layer, projections) {
        return done;
    }
    let (mut x, count) = (layer.x.clone(), projections[0].out.batch.count);
    if let Some((weight, epsilon)) = layer.norm {
        x = View::scratch(work, F32, x.shape(), count)?;
        rms_norm(work, layer.x, weight, epsilon, &x)?;
    }
    if let ([gate, up], true) = (projections, layer.is_gated) {
        return swiglu(work, &x, gate, up, layer.accumulates);
    }
    let mut plain = projections.to_vec();
    for one in plain.iter_mut().filter(|one| one.is_cached) {
        one.out = View::scratch(work, F32, (x.rows, one.out.cols), count)?;
    }
    multiply_all(work, &x, &plain, layer.accumulates)?;
    let Some(positions) = layer.positions else { return Ok(()) };
    for (Projection { out, .. }, wanted) in plain.iter().zip(projections) {
        if let (Some((frequencies, interleaved)), true) = (layer.rotary, wanted.is_turned) {
            Rotary { frequencies, positions, interleaved, is_backward: false }.run(work, out, out)?;
        }
        if wanted.is_cached {
            scatter(work, out, positions, Bounds::or_none(CACHE_POSITION, wanted.out.rows), &wanted.out, false)?;
        }
    }
    Ok(())
}

fn zero() -> Input {
    Input::Scalar(Factor::real(F32, 0.0))
}

/// Matrices with a row for each token, side by side.
fn beside(group: &[Projection], part: fn(&Projection) -> Option<View>) -> Option<Operand> {
    let views: Vec<View> = group.iter().filter_map(part).map(|view| view.transposed()).collect();
    (!views.is_empty()).then(|| Operand::stack(&views).transposed())
}

fn multiply_all(work: &mut Work, x: &View, projections: &[Projection], accumulate: bool) -> Result {
    for group in projections.chunks(most_side_by_side(work, x, projections)) {
        let weights = beside(group, |one| Some(one.weights.transposed()));
        let (Some(weights), Some(out)) = (weights, beside(group, |one| Some(one.out.clone()))) else { continue };
        let bias = beside(group, |one| Some(one.bias.as_ref()?.transposed().broadcast(one.out.shape())));
        let bias = bias.map_or_else(zero, Input::Read);
        let formula = match accumulate {
            true => AFFINE.updating([Input::Value, bias], [out]),
            false => AFFINE.writing([Input::Value, bias, zero()], [out]),
        };
        gemm(work, Product::new(F32, x, weights), formula)?;
    }
    Ok(())
}

/// `up.out` ← silu(gate's projection) · up's, or with `accumulate` that is added to it.
fn swiglu(work: &mut Work, x: &View, gate: &Projection, up: &Projection, accumulate: bool) -> Result {
    let out = &up.out;
    let [gate_bias, up_bias] = [gate, up].map(|one| one.bias.as_ref().map_or_else(zero, |bias| by_column(bias, out)));
    // The first product is kept in the output itself, unless that has contents to add to, or would round it.
    let gates = match out.dtype == F32 && !accumulate {
        true => out.clone(),
        false => View::scratch(work, F32, out.shape(), out.batch.count)?,
    };
    gemm(work, Product::new(F32, x, &gate.weights.transposed()), Formula::store(&gates))?;
    let formula = match accumulate {
        true => GATED.updating([read(&gates), Input::Value, gate_bias, up_bias], [out]),
        false => GATED.writing([read(&gates), Input::Value, gate_bias, up_bias, zero()], [out]),
    };
    gemm(work, Product::new(F32, x, &up.weights.transposed()), formula)
}
