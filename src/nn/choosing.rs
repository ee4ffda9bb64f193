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
    export!(
        "argmax",
        "The position of the largest element of each line along `axis`, by default the last. The lowest position wins \
         a tie, and NaN counts as the largest.",
        [along_axis("x"), POSITIONS, axis()],
        |work, [x, out, axis]| extremes(work, &Terms::of(&x.lines(axis)), true, true, &out.for_lines_of(x)),
        |_, [x, _, axis]| check_has_choices("x", x, &x.lines(axis))
    ),
    export!(
        "topK",
        "The k largest elements of a vector, or of each row, in descending order with their positions, where k is \
         the length of a row of values. The lowest position comes first in a tie, and NaN counts as the largest.",
        [X, array("values", TOP).written(), integers("indices", TOP).written()],
        |work, [x, values, indices]| top_k(work, &x.rows(), &values.rows(), &indices.rows())
    ),
    export!(
        "sample",
        "Draws a position from softmax(logits / temperature), for a vector or for each row. The one element of seed \
         decides the draw, and each call moves it on. temperature is 1 by default, and 0 picks the largest. −∞ \
         masks an entry. A row with NaN, or with every entry masked, gives 4294967295.",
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
    ),
];
