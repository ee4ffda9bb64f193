//! The linear layers of a network: weights · x + bias, in f32, where x has a column for each token.

use crate::array::Dtype::{F32, F32x2};
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, read};
use crate::kernels::gemm::{Product, gemm};
use crate::kernels::reduce::{Reduction, Terms, reduce};
use crate::kernels::{Factor, Formula, Operand};
use crate::shaders::formulas::activations::{AFFINE, GATED, GATED_PAIR};
use crate::shaders::reductions::TWO_PRODUCTS;

/// The parts of stacks that a dispatch's parameters have room for.
const MAX_STACKED_PARTS: u32 = 12;

/// `bias` and `out` have a column for each of x.
pub struct Projection {
    pub weights: View,
    pub bias: Option<View>,
    pub out: View,
}

fn zero() -> Input {
    Input::Scalar(Factor::real(F32, 0.0))
}

fn stack(group: &[Projection], part: fn(&Projection) -> Option<&View>) -> Option<Operand> {
    let views: Vec<View> = group.iter().filter_map(part).cloned().collect();
    (!views.is_empty()).then(|| Operand::stack(&views))
}

fn multiply(work: &mut Work, weights: Operand, x: &View, formula: Formula) -> Result {
    match x.cols {
        1 => reduce(work, Reduction::products(F32), &Terms::with_vector(weights, x), &formula),
        _ => gemm(work, Product::new(F32, weights, x), formula),
    }
}

/// Makes several projections of one x, as many in each dispatch as it has bindings for. Either all have a
/// bias or none. With `accumulate` they are added to their outputs.
pub fn project(work: &mut Work, x: &View, projections: &[Projection], accumulate: bool) -> Result {
    // x takes a binding, and so do the sums of a long product, and a status.
    let taken = 1 + u32::from(x.rows > work.tuning.longest_run()) + u32::from(work.status.is_some());
    let free = work.gpu.limits.max_storage_buffers_per_shader_stage.min(MAX_STACKED_PARTS + 1) - taken;
    let each = if projections.iter().any(|one| one.bias.is_some()) { 3 } else { 2 };
    for group in projections.chunks((free / each).max(1) as usize) {
        let (Some(weights), Some(out)) = (stack(group, |one| Some(&one.weights)), stack(group, |one| Some(&one.out)))
        else {
            continue;
        };
        let bias = stack(group, |one| one.bias.as_ref()).map_or_else(zero, Input::Read);
        let formula = match accumulate {
            true => AFFINE.updating([Input::Value, bias], [out]),
            false => AFFINE.writing([Input::Value, bias, zero()], [out]),
        };
        multiply(work, weights, x, formula)?;
    }
    Ok(())
}

/// `up.out` ← silu(gate's projection) · up's, or with `accumulate` that is added to it.
pub fn swiglu(work: &mut Work, x: &View, gate: &Projection, up: &Projection, accumulate: bool) -> Result {
    let ([gate_bias, up_bias], out) = ([gate, up].map(|one| one.bias.as_ref().map_or_else(zero, read)), &up.out);
    if x.cols == 1 {
        let terms = Terms { c: (&up.weights).into(), ..Terms::with_vector(&gate.weights, x) };
        let formula = match accumulate {
            true => GATED_PAIR.updating([Input::Value, gate_bias, up_bias], [out]),
            false => GATED_PAIR.writing([Input::Value, gate_bias, up_bias, zero()], [out]),
        };
        return reduce(work, Reduction::merged(&TWO_PRODUCTS, F32, F32x2), &terms, &formula);
    }
    // The first product is kept in the output itself, unless that has contents to add to, or would round it.
    let gates = match out.dtype == F32 && !accumulate {
        true => out.clone(),
        false => View::scratch(work, F32, (x.cols, gate.weights.rows), out.batch.count)?.transposed(),
    };
    multiply(work, (&gate.weights).into(), x, Formula::store(&gates))?;
    let formula = match accumulate {
        true => GATED.updating([read(&gates), Input::Value, gate_bias, up_bias], [out]),
        false => GATED.writing([read(&gates), Input::Value, gate_bias, up_bias, zero()], [out]),
    };
    multiply(work, (&up.weights).into(), x, formula)
}
