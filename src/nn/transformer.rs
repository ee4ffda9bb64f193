//! Declares what a transformer needs besides projections. A vector is one token; a matrix has a row for each.

use super::params::*;
use crate::array::Dtype::F32;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::kernels::attention::{Attention, MAX_HEAD_SIZE};
use crate::kernels::rotary::rotary;
use crate::math::lines::{layer_norm, rms_norm};

const SINGLES: Dtypes = Dtypes::SINGLES;
const TOKENS: Param = X.stored(SINGLES);
const NORMED: Param = OUT.stored(SINGLES).or_first();
const WEIGHT: Param = array("weight", vector(N)).stored(SINGLES);

fn check_attention_heads([q, keys, _, _, head_size, ..]: &[Value; 7]) -> Result {
    let (q, keys, head_size) = (q.rows(), keys.view(), head_size.size());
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
    Ok(())
}

fn attention(work: &mut Work, [q, keys, values, positions, head_size, out, scale]: &[Value; 7]) -> Result {
    let ([keys, values, positions], head_size) = ([keys, values, positions].map(Value::view), head_size.size());
    let scale =
        if scale.is_absent() { Factor::real(F32, 1.0 / f64::from(head_size).sqrt()) } else { scale.scalar().clone() };
    Attention { q: &q.rows(), keys, values, positions, head_size, scale }.run(work, &out.rows())
}

fn check_rotary_heads([x, frequencies, ..]: &[Value; 5]) -> Result {
    let (x, head_size) = (x.rows(), 2 * frequencies.view().rows);
    ensure!(
        x.cols.is_multiple_of(head_size),
        "x must have whole heads of {head_size} in each row, to match frequencies; received rows of {}",
        x.cols
    );
    Ok(())
}

pub static OPERATIONS: &[Export] = &[
    export!(
        "rmsNorm",
        "out = weight · x / √(mean(x²) + epsilon), for each row. epsilon is 1e-5 by default. A row whose squares \
         overflow becomes NaN.",
        [TOKENS, WEIGHT, NORMED, EPSILON],
        |work, [x, weight, out, epsilon]| rms_norm(work, &x.rows(), weight.view(), epsilon.scalar(), &out.rows())
    ),
    export!(
        "layerNorm",
        "out = weight · (x − mean) / √(variance + epsilon) + bias, for each row. epsilon is 1e-5 by default. A row \
         whose variance overflows becomes NaN.",
        [TOKENS, WEIGHT, Param { name: "bias", ..WEIGHT }, NORMED, EPSILON],
        |work, [x, weight, bias, out, epsilon]| layer_norm(
            work,
            &x.rows(),
            weight.view(),
            bias.view(),
            epsilon.scalar(),
            &out.rows()
        )
    ),
    export!(
        "rotary",
        "Rotary position embedding. Row i holds heads of 2 · frequencies.length elements, and pair p of each turns \
         by positions[i] · frequencies[p] radians. A pair is element p of each half of the head, or two neighbours \
         if `interleaved`.",
        [TOKENS, array("frequencies", vector(K)), POSITIONS_OF_TOKENS, NORMED, flag("interleaved")],
        |work, [x, frequencies, positions, out, interleaved]| rotary(
            work,
            &x.rows(),
            frequencies.view(),
            positions.view(),
            &out.rows(),
            interleaved.is_set()
        ),
        check_rotary_heads
    ),
    export!(
        "attention",
        "Causal attention over a cache: row i of q attends to rows 0 to positions[i] of keys and values. Rows hold \
         heads end to end, and consecutive heads of q share each head of the cache. scale is 1/√headSize by \
         default. A position past the cache gives a row of NaN.",
        [
            alike("q").stored(SINGLES),
            array("keys", matrix(K, L)).stored(SINGLES),
            array("values", matrix(K, L)).stored(SINGLES),
            POSITIONS_OF_TOKENS,
            size("headSize", Size::Head),
            alike("out").stored(SINGLES).written(),
            scalar_param("scale", Range::Finite).option()
        ],
        attention,
        check_attention_heads
    ),
];
