//! Declares rotary position embedding and its gradient. A vector is one token; a matrix has a row for each.

use super::params::*;
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::tasks::Rotary;

const FREQUENCIES: Param = array("frequencies", vector(K));

fn check_heads(name: &str, [x, frequencies, ..]: &[Value; 5]) -> Result {
    let (x, head_size) = (x.rows(), 2 * frequencies.view().rows);
    ensure!(
        x.cols.is_multiple_of(head_size),
        "{name} must have whole heads of {head_size} in each row, to match frequencies; received rows of {}",
        x.cols
    );
    Ok(())
}

fn plan(work: &mut Work, [x, frequencies, positions, out, interleaved]: &[Value; 5], is_backward: bool) -> Result {
    let (frequencies, positions, interleaved) = (frequencies.view(), positions.view(), interleaved.is_set());
    Rotary { frequencies, positions, interleaved, is_backward }.run(work, &x.rows(), &out.rows())
}

pub static OPERATIONS: &[Export] = &[
    export!(
        "rotary",
        "Rotary position embedding. Row i holds heads of 2 · frequencies.length elements, and pair p of each turns \
         by positions[i] · frequencies[p] radians. A pair is element p of each half of the head, or two neighbours \
         if `interleaved`.",
        [
            X.stored(Dtypes::SINGLES),
            FREQUENCIES,
            POSITIONS_OF_TOKENS,
            OUT.stored(Dtypes::SINGLES).or_first(),
            flag("interleaved")
        ],
        |work, values| plan(work, values, false),
        |_, values| check_heads("x", values)
    ),
    export!(
        "rotaryBackward",
        "xGrad += grad, turned back by the angles of `rotary`.",
        [GRAD, FREQUENCIES, POSITIONS_OF_TOKENS, alike("xGrad").in_place(), flag("interleaved")],
        |work, values| plan(work, values, true),
        |_, values| check_heads("grad", values)
    ),
];
