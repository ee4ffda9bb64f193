//! Declares the operations that pick positions in a line by their values.

use super::params::*;
use crate::array::View;
use crate::error::Result;
use crate::kernels::reduce::Terms;
use crate::math::choosing::top_k;
use crate::math::random::sample;
use crate::math::statistics::extremes;

const POSITIONS: Param = integers("out", vector(M)).written();

/// topK's outputs: k is the length of a row of `values`, which may be no longer than one of x.
const TOP: Shape = Shape::Custom(Classes::Either, |values, _| {
    let [x, values, ..] = values else { unreachable!("these are topK's") };
    (x.array().with_row_length(values.rows().cols.min(x.rows().cols)), "x, or shorter")
});

fn check_has_choices(name: &str, value: &Value, lines: &View) -> Result {
    ensure!(
        lines.cols > 0 || lines.rows == 0,
        "{name} must have elements to choose from; received {}",
        value.array().dimensions().describe()
    );
    Ok(())
}

pub static OPERATIONS: &[Export] = &[
    export! {
        /// The position of the largest element of each line.
        ///
        /// The lowest position wins a tie, and NaN counts as the largest.
        /// @param out A vector with an element for each line.
        /// @throws `INVALID_ARGUMENT` if the lines have no elements.
        /// @python np.argmax
        /// @see argmax
        /// @example
        /// const out = zeros(2, { dtype: Uint32Array });
        /// await nn.argmax(device, array([[1, 9], [5, 2]], { dtype: Float32Array }), out);
        /// console.log(await out.toArray()); // → [1, 0]
        "argmax",
        [along_axis("x"), POSITIONS, axis()],
        |work, [x, out, axis]| extremes(work, &Terms::of(&x.lines(axis)), true, true, &out.for_lines_of(x)),
        |_, [x, _, axis]| check_has_choices("x", x, &x.lines(axis))
    },
    export! {
        /// The k largest elements of a vector, or of each row, and their positions.
        ///
        /// The lowest position comes first in a tie, and NaN counts as the largest.
        /// @param x A vector, or a matrix.
        /// @param values The shape of x, with rows of k. It gets those elements, from the largest on.
        /// @param indices The same shape, for their positions.
        /// @python torch.topk
        /// @see topK
        /// @example
        /// const [values, indices] = [zeros(2), zeros(2, { dtype: Uint32Array })];
        /// await nn.topK(device, array(Float32Array.of(5, 1, 9)), values, indices);
        /// console.log(await values.toArray(), await indices.toArray()); // → [9, 5] [2, 0]
        "topK",
        [X, array("values", TOP).written(), integers("indices", TOP).written()],
        |work, [x, values, indices]| top_k(work, &x.rows(), &values.rows(), &indices.rows())
    },
    export! {
        /// Draws a position by chance from softmax(logits / temperature), as a language model picks its next token.
        /// @param logits A vector of scores, or a matrix with those in each row. −∞ masks one.
        /// @param out A vector with an element for each row. A row with NaN, or with every score masked, gives 2³² − 1.
        /// @option temperature By default 1. With 0 it picks the largest.
        /// @throws `INVALID_ARGUMENT` if the rows have no elements.
        /// @python torch.multinomial
        /// @example
        /// const [seed, out] = [array(Uint32Array.of(42)), zeros(1, { dtype: Uint32Array })];
        /// await nn.sample(device, array(Float32Array.of(-Infinity, 3, -Infinity)), seed, out);
        /// console.log(await out.item()); // → 1
        "sample",
        [
            alike("logits"),
            integers("seed", Shape::Single("a single seed")).written(),
            POSITIONS,
            scalar_param("temperature", Range::NotNegative).option_or(&1.0)
        ],
        |work, [logits, seed, out, temperature]| sample(
            work,
            &logits.rows(),
            temperature.scalar(),
            seed.view(),
            out.view()
        ),
        |_, [logits, ..]| check_has_choices("logits", logits, &logits.rows())
    },
];
