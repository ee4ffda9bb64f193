//! Declares matrix products and projections.

use super::params::*;
use crate::call::Array;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::math::products::gemm;
use crate::math::projections::{self, Projection};

const WEIGHTS: Shape = Shape::Custom(Classes::Matrix, |values, item| {
    (Dimensions::Matrix(outputs_of(values, item), values[0].rows().cols), "x")
});
const OUTS: Shape = Shape::Custom(Classes::Either, |values, item| {
    (values[0].array().with_row_length(outputs_of(values, item)), "x and weights")
});
const BIASES: Shape =
    Shape::Custom(Classes::Vector, |values, item| (Dimensions::Vector(outputs_of(values, item)), "weights"));

fn check_lists([_, weights, outs, biases, _, swiglu]: &[Value; 6]) -> Result {
    let [count, outs, biases] = [weights, outs, biases].map(|list| list.arrays().len());
    if swiglu.is_set() {
        ensure!((count, outs) == (2, 1), "swiglu needs two weights and one out; received {count} and {outs}");
    } else {
        ensure!(outs == count, "out must be a list of {count}, to match weights; received {outs}");
    }
    ensure!(biases == 0 || biases == count, "bias must be a list of {count}, to match weights; received {biases}");
    Ok(())
}

/// How many outputs a projection of `linear` has. Under swiglu, both have as many as the first.
fn outputs_of(values: &[Value], item: usize) -> u32 {
    let [_, weights, .., swiglu] = values else { unreachable!("these are linear's") };
    weights.arrays()[if swiglu.is_set() { 0 } else { item }].view.rows
}

fn linear(work: &mut Work, [x, weights, outs, biases, accumulate, swiglu]: &[Value; 6]) -> Result {
    let (x, outs) = (x.rows().transposed(), outs.arrays());
    let projection = |(at, weights): (usize, &Array)| {
        let out = outs[at % outs.len()].rows().transposed();
        let bias = biases.arrays().get(at).map(|bias| bias.view.broadcast(out.shape()));
        Projection { weights: weights.view.clone(), bias, out }
    };
    let all: Vec<_> = weights.arrays().iter().enumerate().map(projection).filter(|one| !one.out.is_empty()).collect();
    match &all[..] {
        [gate, up] if swiglu.is_set() => projections::swiglu(work, &x, gate, up, accumulate.is_set()),
        _ => projections::project(work, &x, &all, accumulate.is_set()),
    }
}

pub static OPERATIONS: &[Export] = &[
    export!(
        "matmul",
        "out = a · b, with either transposed first. With `accumulate` the product is added to out.",
        [
            array("a", Shape::after(Switch::TransA, M, K)).stored(Dtypes::FLOATS),
            array("b", Shape::after(Switch::TransB, K, N)).stored(Dtypes::FLOATS),
            array("out", matrix(M, N)).stored(Dtypes::FLOATS).written(),
            flag("transA").sets(Switch::TransA),
            flag("transB").sets(Switch::TransB),
            flag("accumulate")
        ],
        |work, [a, b, out, trans_a, trans_b, accumulate]| {
            let turned = |matrix: &Value, trans: &Value| {
                if trans.is_set() { matrix.view().transposed() } else { matrix.view().clone() }
            };
            let (one, kept) = (Factor::real(a.dtype(), 1.0), Factor::real(a.dtype(), accumulate.is_set().into()));
            gemm(work, &one, &turned(a, trans_a), &turned(b, trans_b), &kept, &out.banded())
        }
    ),
    export!(
        "linear",
        "out = weights · x + bias for a vector x, and a row of out for each row of a matrix x. Sums are f32. With \
         lists of weights, outs and biases it makes several projections of x. `accumulate` adds to out. With \
         `swiglu`, weights and bias are pairs [gate, up], and the one out is silu(gate) · up.",
        [
            X.stored(Dtypes::SINGLES),
            array("weights", WEIGHTS).stored(Dtypes::WEIGHTS).listed(),
            array("out", OUTS).stored(Dtypes::SINGLES).written().listed(),
            array("bias", BIASES).stored(Dtypes::SINGLES).listed().option(),
            flag("accumulate"),
            flag("swiglu")
        ],
        linear,
        check_lists
    ),
];
