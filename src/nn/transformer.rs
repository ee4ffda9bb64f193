//! What a transformer needs besides projections. A vector is one token; a matrix has a row for each.

use super::call::{Call, Shape};
use super::operation::*;
use crate::array::Dtype::{C64, F32};
use crate::error::Result;
use crate::gpu::{Work, sources};
use crate::kernels::attention::{Attention, MAX_HEAD_SIZE};
use crate::kernels::formula::{Arg, Factor, Formula, read, scalar, write};
use crate::kernels::reduce::{Reduction, Terms, reduce_and_spread};
use crate::kernels::rotary::rotary;

sources! {
    NORMS = "formulas/norms.wgsl";
    MOMENTS = "reductions/moments.wgsl";
}

const TOKENS: Param = X.of(SINGLES);
const NORMED: Param = OUT.of(SINGLES).or_first();
const WEIGHT: Param = vector("weight").of(SINGLES);
const EPSILON: Param = factor("epsilon").named();

/// Applies a function of x, the vectors named, the row's total, its length and epsilon.
fn normalise(work: &mut Work, call: &Call, reduction: Reduction, function: &'static str, vectors: &[&str]) -> Result {
    let x = call.first().rows();
    let mut args = vec![read(&x)];
    for name in vectors {
        args.push(read(&call.shaped(name, Shape::Vector(x.cols), "x")?.rows().broadcast(x.shape())));
    }
    let (length, epsilon) = (Factor::real(F32, x.cols.into()), call.bounded("epsilon", 1e-5, None)?);
    args.extend([Arg::Value, scalar(&length), scalar(&epsilon), write(&call.alike("out")?.rows())]);
    reduce_and_spread(work, reduction, &Terms::pairs(&x, &x), Formula::new(&NORMS, function, args))
}

fn attention(work: &mut Work, call: &Call) -> Result {
    let (q, keys, head_size) = (call.first().rows(), call.view("keys"), call.whole("headSize").unwrap_or(0));
    let sized = (1..=MAX_HEAD_SIZE).contains(&head_size) && head_size.is_multiple_of(4);
    ensure!(sized, "headSize must be a multiple of 4, up to {MAX_HEAD_SIZE}; received {head_size}");
    let whole_heads = keys.cols > 0 && keys.cols.is_multiple_of(head_size);
    ensure!(whole_heads, "keys must have whole heads of {head_size} in each row; received rows of {}", keys.cols);
    ensure!(
        q.cols.is_multiple_of(keys.cols),
        "q must have a multiple of {} in each row, to match keys; received {}",
        keys.cols,
        q.cols
    );
    Attention {
        values: &call.shaped("values", call.tensor("keys").shape(), "keys")?.view,
        positions: &call.shaped("positions", Shape::Vector(q.rows), "q")?.view,
        scale: call.factor("scale", 1.0 / f64::from(head_size).sqrt()),
        q: &q,
        keys,
        head_size,
    }
    .run(work, &call.alike("out")?.rows())
}

pub static OPERATIONS: &[Operation] = &[
    Operation {
        name: "rmsNorm",
        doc: doc!(
            "out = weight · x / √(mean(x²) + epsilon), for each row. epsilon is 1e-5 by default. A row whose squares overflow becomes NaN."
        ),
        params: &[TOKENS, WEIGHT, NORMED, EPSILON],
        in_place: true,
        plan: |work, call| normalise(work, call, Reduction::products(F32), "rms_norm", &["weight"]),
    },
    Operation {
        name: "layerNorm",
        doc: doc!(
            "out = weight · (x − mean) / √(variance + epsilon) + bias, for each row. epsilon is 1e-5 by default. \
                   A row whose variance overflows becomes NaN."
        ),
        params: &[TOKENS, WEIGHT, vector("bias").of(SINGLES), NORMED, EPSILON],
        in_place: true,
        plan: |work, call| {
            normalise(work, call, Reduction::merged(&MOMENTS, F32, C64), "layer_norm", &["weight", "bias"])
        },
    },
    Operation {
        name: "rotary",
        doc: doc!(
            "Rotary position embedding. Row i holds heads of 2 · frequencies.length elements, and pair p of each turns by \
                   positions[i] · frequencies[p] radians. A pair is element p of each half of the head, or two neighbours if `interleaved`."
        ),
        params: &[TOKENS, vector("frequencies"), integers("positions"), NORMED, flag("interleaved")],
        in_place: true,
        plan: |work, call| {
            let (x, frequencies) = (call.first().rows(), call.view("frequencies"));
            let head_size = 2 * frequencies.rows;
            ensure!(
                x.cols.is_multiple_of(head_size),
                "x must have whole heads of {head_size} in each row, to match frequencies; received rows of {}",
                x.cols
            );
            let positions = &call.shaped("positions", Shape::Vector(x.rows), "x")?.view;
            rotary(work, &x, frequencies, positions, &call.alike("out")?.rows(), call.flag("interleaved"))
        },
    },
    Operation {
        name: "attention",
        doc: doc!(
            "Causal attention over a cache: row i of q attends to rows 0 to positions[i] of keys and values. Rows hold heads \
                   end to end, and consecutive heads of q share each head of the cache. scale is 1/√headSize by default. \
                   A position past the cache gives a row of NaN."
        ),
        params: &[
            array("q").of(SINGLES),
            matrix("keys").of(SINGLES),
            matrix("values").of(SINGLES),
            integers("positions"),
            param("headSize", Kind::Whole),
            OUT.of(SINGLES),
            factor("scale").named(),
        ],
        in_place: false,
        plan: attention,
    },
];
