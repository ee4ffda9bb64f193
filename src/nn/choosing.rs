//! Picks positions in a line by their values.

use super::call::{Call, Shape};
use super::operation::*;
use crate::array::Dtype::{C64, F32, F64, U32};
use crate::array::View;
use crate::error::Result;
use crate::gpu::{Work, sources};
use crate::kernels::formula::{Arg, Factor, Formula, read, scalar, update, write};
use crate::kernels::map::map;
use crate::kernels::reduce::{Reduction, Terms, reduce};
use crate::kernels::sort::{KEYS, sort};

sources! {
    LARGEST = "reductions/largest.wgsl";
    DRAWN = "reductions/drawn.wgsl";
    SAMPLING = "formulas/sampling.wgsl";
}

/// The vector that takes a position for each row of `lines`.
fn positions<'a>(call: &'a Call, lines: &View) -> Result<&'a View> {
    let name = call.operation.params[0].name;
    let out = &call.shaped("out", Shape::Vector(lines.rows), name)?.view;
    ensure!(
        lines.cols > 0 || lines.rows == 0,
        "{name} must have elements to choose from; received {}",
        call.first().shape().describe()
    );
    Ok(out)
}

fn argmax(work: &mut Work, call: &Call) -> Result {
    let lines = call.lines("x")?;
    let formula = Formula::new(&LARGEST, "position", [Arg::Value, write(positions(call, &lines)?)]);
    reduce(work, Reduction::merged(&LARGEST, F32, F64), &Terms::of(&lines), &formula)
}

fn sample(work: &mut Work, call: &Call) -> Result {
    let (logits, seed) = (call.first().rows(), &call.shaped("seed", Shape::Vector(1), "a single seed")?.view);
    let temperature = call.bounded("temperature", 1.0, None)?;
    let formula = Formula::new(&DRAWN, "drawn", [Arg::Value, write(positions(call, &logits)?)]);
    let noise = View::scratch(work, F32, logits.rows, logits.cols)?;
    let args = [Arg::Row, Arg::Column, scalar(&Factor::OnGpu(seed.clone())), scalar(&temperature), write(&noise)];
    map(work, F32, Formula::new(&SAMPLING, "noise", args))?;
    map(work, F32, Formula::new(&SAMPLING, "next_seed", [update(seed)]))?;
    reduce(work, Reduction::merged(&DRAWN, F32, C64), &Terms::pairs(&logits, &noise), &formula)
}

pub static OPERATIONS: &[Operation] = &[
    Operation {
        name: "argmax",
        doc: doc!(
            "The position of the largest element of each row (`axis: 1`, the default) or column (`axis: 0`). \
                   The lowest position wins a tie, and NaN counts as the smallest."
        ),
        params: &[X, integers("out").written(), AXIS],
        in_place: false,
        plan: argmax,
    },
    Operation {
        name: "topK",
        doc: doc!(
            "The k largest elements of a vector, or of each row, in descending order with their positions, where k is the \
                   length of a row of values. The lowest position comes first in a tie, and NaN last."
        ),
        params: &[X, array("values").written(), array("indices").of(&[U32]).written()],
        in_place: false,
        plan: |work, call| {
            let x = call.first().rows();
            let k = call.tensor("values").rows().cols.min(x.cols);
            let [values, indices] =
                ["values", "indices"].map(|name| call.shaped(name, call.first().with_row_length(k), "x, or shorter"));
            let outputs = [write(&values?.rows().retyped(U32)), write(&indices?.rows())];
            if k == 0 {
                return Ok(());
            }
            let keys = View::scratch(work, F64, x.rows, x.cols)?;
            map(work, F32, Formula::new(&KEYS, "descending_key", [read(&x), Arg::Column, write(&keys)]))?;
            let best = sort(work, keys, k)?;
            map(work, F32, Formula::new(&KEYS, "descending_entry", [&[read(&best)][..], &outputs].concat()))
        },
    },
    Operation {
        name: "sample",
        doc: doc!(
            "Draws a position from softmax(logits / temperature), for a vector or for each row. The one element of seed decides \
                   the draw, and each call moves it on. temperature is 1 by default, and 0 picks the largest. −∞ masks an entry. \
                   A row with NaN, or with every entry masked, gives 4294967295."
        ),
        params: &[
            array("logits"),
            integers("seed").written(),
            integers("out").written(),
            factor("temperature").named(),
        ],
        in_place: false,
        plan: sample,
    },
];
