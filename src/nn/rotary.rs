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
    export! {
        /// Rotary position embedding: turns each pair of a token's features by its position times a frequency.
        /// @param x A row for each token, with its heads end to end. A head has two features for each frequency.
        /// @throws `INVALID_ARGUMENT` if a row is not whole heads.
        /// @python none
        /// @see rotary
        /// @example
        /// const x = array(Float32Array.of(1, 0));
        /// await nn.rotary(device, x, array(Float32Array.of(Math.PI / 2)), array(Uint32Array.of(1)));
        /// console.log(await x.toArray()); // ≈ [0, 1]
        "rotary",
        [
            X.stored(Dtypes::SINGLES),
            FREQUENCIES,
            POSITIONS_OF_TOKENS,
            OUT.stored(Dtypes::SINGLES).or_first(),
            flag("interleaved")
        ],
        |work, values| plan(work, values, false),
        |_, values| check_heads("x", values)
    },
    export! {
        /// The gradient of `nn.rotary`: xGrad += grad, turned back by the same angles.
        /// @throws `INVALID_ARGUMENT` if a row is not whole heads.
        /// @python none
        /// @example
        /// const [grad, xGrad] = [array(Float32Array.of(0, 1)), zeros(2)];
        /// await nn.rotaryBackward(device, grad, array(Float32Array.of(Math.PI / 2)), array(Uint32Array.of(1)), xGrad);
        /// console.log(await xGrad.toArray()); // ≈ [1, 0]
        "rotaryBackward",
        [GRAD, FREQUENCIES, POSITIONS_OF_TOKENS, alike("xGrad").in_place(), flag("interleaved")],
        |work, values| plan(work, values, true),
        |_, values| check_heads("grad", values)
    },
];
