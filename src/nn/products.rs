//! Matrix products and projections.

use super::call::{Call, Shape, Tensor};
use super::operation::*;
use crate::array::Dtype::{self, F32};
use crate::array::View;
use crate::error::Result;
use crate::gpu::{Work, sources};
use crate::kernels::Operand;
use crate::kernels::formula::{ACTIVATIONS, Arg, Factor, Formula, scalar};
use crate::kernels::gemm::{Product, gemm};
use crate::kernels::reduce::{Reduction, Terms, reduce};

sources! {
    TWO_PRODUCTS = "reductions/two_products.wgsl";
}

pub const WEIGHTS: &[Dtype] = &[F32, Dtype::Bf16, Dtype::Q8, Dtype::Q4];

pub static OPERATIONS: &[Operation] = &[
    Operation {
        name: "matmul",
        doc: doc!("out = a · b, with either transposed first. With `accumulate` the product is added to out."),
        params: &[
            matrix("a"),
            matrix("b"),
            matrix("out").written(),
            flag("transA"),
            flag("transB"),
            flag("accumulate"),
        ],
        in_place: false,
        plan: |work, call| {
            let turned =
                |name, flag| if call.flag(flag) { call.view(name).transposed() } else { call.view(name).clone() };
            let (a, b) = (turned("a", "transA"), turned("b", "transB"));
            call.shaped(
                "b",
                if call.flag("transB") { Shape::Matrix(b.cols, a.cols) } else { Shape::Matrix(a.cols, b.cols) },
                "a",
            )?;
            let out = &call.shaped("out", Shape::Matrix(a.rows, b.cols), "a and b")?.view;
            let kept = Factor::real(F32, call.flag("accumulate").into());
            gemm(work, Product::new(F32, &a, &b), Formula::blend(&Factor::real(F32, 1.0), &kept, out))
        },
    },
    Operation {
        name: "linear",
        doc: doc!(
            "out = weights · x + bias for a vector x, and a row of out for each row of a matrix x. Sums are f32. \
              With lists of weights, outs and biases it makes several projections of x. `accumulate` adds to out. \
              With `swiglu`, weights and bias are pairs [gate, up], and the one out is silu(gate) · up."
        ),
        params: &[
            X.of(SINGLES),
            matrix("weights").of(WEIGHTS).listed(),
            OUT.of(SINGLES).listed(),
            vector("bias").of(SINGLES).listed().named(),
            flag("accumulate"),
            flag("swiglu"),
        ],
        in_place: false,
        plan: linear,
    },
];

/// One projection, with a column of `out` and `bias` for each row of x.
struct Projection {
    weights: View,
    bias: Option<View>,
    out: View,
}

fn projections(call: &Call) -> Result<Vec<Projection>> {
    let (x, weights, outs, biases) = (call.first(), call.list("weights"), call.list("out"), call.list("bias"));
    let (count, swiglu, inputs) = (weights.len(), call.flag("swiglu"), x.rows());
    ensure!(
        !swiglu || (count, outs.len()) == (2, 1),
        "swiglu needs two weights and one out; received {count} and {}",
        outs.len()
    );
    ensure!(swiglu || outs.len() == count, "out must be a list of {count}, to match weights; received {}", outs.len());
    ensure!(
        biases.is_empty() || biases.len() == count,
        "bias must be a list of {count}, to match weights; received {}",
        biases.len()
    );
    let check = |(at, tensor): (usize, &Tensor)| {
        let name = |list: &str| if count > 1 { format!("{list}[{at}]") } else { list.into() };
        let rows = weights[if swiglu { 0 } else { at }].view.rows;
        let weights = tensor.expect(&name("weights"), Shape::Matrix(rows, inputs.cols), "x")?.view.clone();
        let out =
            outs[at % outs.len()].expect(&name("out"), x.with_row_length(rows), "x and weights")?.rows().transposed();
        let bias = biases.get(at).map(|bias| bias.expect(&name("bias"), Shape::Vector(rows), "weights")).transpose()?;
        Ok(Projection { weights, bias: bias.map(|bias| bias.view.broadcast(out.shape())), out })
    };
    weights.iter().enumerate().map(check).collect()
}

fn linear(work: &mut Work, call: &Call) -> Result {
    let (mut all, x) = (projections(call)?, call.first().rows().transposed());
    all.retain(|projection| !projection.out.is_empty());
    let zero = || scalar(&Factor::real(F32, 0.0));
    let stack = |group: &[Projection], part: fn(&Projection) -> Option<&View>| {
        let views: Vec<View> = group.iter().filter_map(part).cloned().collect();
        (!views.is_empty()).then(|| Operand::stack(&views))
    };
    let bias = |group: &[Projection]| stack(group, |one| one.bias.as_ref()).map_or_else(zero, Arg::Read);
    let finish = |function, mut args: Vec<Arg>, group: &[Projection]| {
        let out = stack(group, |one| Some(&one.out));
        args.extend((!call.flag("accumulate")).then(zero));
        args.extend(out.map(if call.flag("accumulate") { Arg::Update } else { Arg::Write }));
        Formula::new(&ACTIVATIONS, function, args)
    };
    let project = |work: &mut Work, group: &[Projection], formula: Formula| {
        let Some(weights) = stack(group, |one| Some(&one.weights)) else { return Ok(()) };
        match x.cols {
            1 => reduce(work, Reduction::products(F32), &Terms::with_vector(weights, &x), &formula),
            _ => gemm(work, Product::new(F32, weights, &x), formula),
        }
    };

    if let ([gate, up], true) = (&all[..], call.flag("swiglu")) {
        let biases = [bias(&all[..1]), bias(&all[1..])];
        if x.cols == 1 {
            let terms = Terms { c: (&up.weights).into(), ..Terms::with_vector(&gate.weights, &x) };
            let formula = finish("gated_pair", [&[Arg::Value][..], &biases].concat(), &all[1..]);
            return reduce(work, Reduction::merged(&TWO_PRODUCTS, F32, Dtype::C32), &terms, &formula);
        }
        // The gates wait in out itself, unless it has something to keep or would round them.
        let gates = match up.out.dtype == F32 && !call.flag("accumulate") {
            true => up.out.clone(),
            false => View::scratch(work, F32, x.cols, gate.weights.rows)?.transposed(),
        };
        project(work, &all[..1], Formula::store(&gates))?;
        let args = [&[Arg::Read((&gates).into()), Arg::Value][..], &biases].concat();
        return project(work, &all[1..], finish("gated", args, &all[1..]));
    }
    // x takes one binding, the sums of a long product another, and the parameters hold 12 parts.
    let taken = 1 + usize::from(x.rows > work.gpu.longest_run());
    let bindings = work.gpu.limits.max_storage_buffers_per_shader_stage.min(13) as usize - taken;
    for group in all.chunks((bindings / (2 + call.list("bias").len().min(1))).max(1)) {
        project(work, group, finish("affine", vec![Arg::Value, bias(group)], group))?;
    }
    Ok(())
}
