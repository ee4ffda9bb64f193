//! Between a matrix and a vector with an element for each of its rows or columns.

use super::call::{Call, Shape};
use super::operation::*;
use crate::array::Dtype::F32;
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Arg, Factor, Formula, MOVES, read, update, write};
use crate::kernels::map::{copy, fill, map};
use crate::kernels::reduce::{Reduction, Terms, reduce};

const BIASED: &[Param] = &[matrix("x"), vector("bias"), matrix("out").written().or_first()];
const BIAS_GRADIENT: &[Param] = &[matrix("grad"), vector("biasGrad").written()];

/// `turn` makes the bias run down the rows.
fn add_bias(work: &mut Work, call: &Call, turn: fn(&View) -> View) -> Result {
    let (x, out) = (turn(call.view("x")), turn(&call.alike("out")?.view));
    let bias = call.shaped("bias", Shape::Vector(x.rows), "x")?.view.broadcast(x.shape());
    map(work, F32, Formula::new(&MOVES, "add", [read(&x), read(&bias), write(&out)]))
}

fn add_row_sums(work: &mut Work, call: &Call, grad: &View) -> Result {
    let sums = &call.shaped("biasGrad", Shape::Vector(grad.rows), "grad")?.view;
    reduce(work, Reduction::elements(F32), &Terms::of(grad), &Formula::new(&MOVES, "add", [Arg::Value, update(sums)]))
}

pub static OPERATIONS: &[Operation] = &[
    Operation {
        name: "padRows",
        doc: doc!("Each row of x, then zeros up to `out.cols`."),
        params: &[matrix("x"), matrix("out").written()],
        in_place: true,
        plan: |work, call| {
            let x = call.view("x");
            let wide = Shape::Matrix(x.rows, x.cols.max(call.view("out").cols));
            let out = &call.shaped("out", wide, "x, or wider")?.view;
            copy(work, x, &out.block(0, 0, x.rows, x.cols))?;
            fill(work, &out.block(0, x.cols, x.rows, out.cols - x.cols), &Factor::real(F32, 0.0))
        },
    },
    Operation {
        name: "rowSum",
        doc: doc!("out[i] = Σⱼ x[i, j]."),
        params: &[matrix("x"), vector("out").written()],
        in_place: false,
        plan: |work, call| {
            let x = call.view("x");
            let out = &call.shaped("out", Shape::Vector(x.rows), "x")?.view;
            reduce(work, Reduction::elements(F32), &Terms::of(x), &Formula::store(out))
        },
    },
    Operation {
        name: "addBias",
        doc: doc!("out[i, j] = x[i, j] + bias[i]."),
        params: BIASED,
        in_place: true,
        plan: |work, call| add_bias(work, call, View::clone),
    },
    Operation {
        name: "addRowBias",
        doc: doc!("out[i, j] = x[i, j] + bias[j]."),
        params: BIASED,
        in_place: true,
        plan: |work, call| add_bias(work, call, View::transposed),
    },
    Operation {
        name: "addBiasBackward",
        doc: doc!("Adds the sum of each row of grad to biasGrad."),
        params: BIAS_GRADIENT,
        in_place: false,
        plan: |work, call| add_row_sums(work, call, call.view("grad")),
    },
    Operation {
        name: "addRowBiasBackward",
        doc: doc!("Adds the sum of each column of grad to biasGrad."),
        params: BIAS_GRADIENT,
        in_place: false,
        plan: |work, call| add_row_sums(work, call, &call.view("grad").transposed()),
    },
];
