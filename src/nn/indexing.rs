//! Declares the operations that move rows or elements by their positions.

use super::params::*;
use crate::array::{Dtype, View};
use crate::kernels::Bounds;
use crate::kernels::indexed::{gather, scatter};

const INDICES: Param = integers("indices", vector(K));
const TABLES: Dtypes = Dtypes::WEIGHTS.and(Dtype::F64).and(Dtype::U32);
const GATHERED: Shape = Shape::Custom(Classes::Either, |values, _| picked(&values[0], &values[1], &values[2]));
const SCATTERED: Shape = Shape::Custom(Classes::Either, |values, _| picked(&values[2], &values[1], &values[0]));

/// The shape of `rows`, which has a row of the table for each index. A single row of a matrix may be a vector.
fn picked(table: &Value, indices: &Value, rows: &Value) -> (Dimensions, &'static str) {
    let (count, length) = (indices.view().rows, table.view().cols);
    let dimensions = match (table.array().is_vector, rows.array().is_vector && count == 1) {
        (true, _) => Dimensions::Vector(count),
        (false, true) => Dimensions::Vector(length),
        (false, false) => Dimensions::Matrix(count, length),
    };
    (dimensions, "table and indices")
}

/// The elements of a vector table count as rows of one.
fn as_rows_of(table: &Value, rows: &Value) -> View {
    if table.array().is_vector { rows.view().clone() } else { rows.rows() }
}

pub static OPERATIONS: &[Export] = &[
    export!(
        "gather",
        "out[i] = table[indices[i]]: rows of a matrix, or elements of a vector. The index 4294967295 stands for none, \
         and gives zeros.",
        [alike("table").stored(TABLES), INDICES, array("out", GATHERED).stored(Dtypes::REALS).written()],
        |work, [table, indices, out]| {
            let bounds = Bounds::or_none("gather: the index", table.view().rows);
            gather(work, table.view(), indices.view(), bounds, &as_rows_of(table, out))
        }
    ),
    export!(
        "scatter",
        "table[indices[i]] = x[i], or += with `accumulate`: rows of a matrix, or elements of a vector. Repeated \
         indices act in order, and 4294967295, which stands for none, does nothing.",
        [
            array("x", SCATTERED).stored(Dtypes::REALS),
            INDICES,
            alike("table").stored(Dtypes::REALS).written(),
            flag("accumulate")
        ],
        |work, [x, indices, table, accumulate]| scatter(
            work,
            &as_rows_of(table, x),
            indices.view(),
            Bounds::or_none("scatter: the index", table.view().rows),
            table.view(),
            accumulate.is_set()
        )
    ),
];
