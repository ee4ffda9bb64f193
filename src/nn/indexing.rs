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
    export! {
        /// Looks up rows of a table, such as the embeddings of tokens: out[i] = table[indices[i]].
        /// @param table A matrix; or a vector, whose elements then count as its rows.
        /// @param indices A vector of row numbers. 2³² − 1 stands for none, and gives zeros.
        /// @param out A row for each index.
        /// @throws `OUT_OF_RANGE` if any other index is past the table's rows.
        /// @python np.take, torch.nn.functional.embedding
        /// @see take
        /// @example
        /// const [table, out] = [array([[1, 2], [3, 4]], { dtype: Float32Array }), zeros([3, 2])];
        /// await nn.gather(device, table, array(Uint32Array.of(1, 1, 0)), out);
        /// console.log(await out.toArray()); // → [[3, 4], [3, 4], [1, 2]]
        "gather",
        [alike("table").stored(TABLES), INDICES, array("out", GATHERED).stored(Dtypes::REALS).written()],
        |work, [table, indices, out]| {
            let bounds = Bounds::or_none("gather: the index", table.view().rows);
            gather(work, table.view(), indices.view(), bounds, &as_rows_of(table, out))
        }
    },
    export! {
        /// Writes rows into a table: table[indices[i]] = x[i].
        /// @param x A row for each index.
        /// @param indices A vector of row numbers. Repeated ones act in order, and 2³² − 1, which stands for none, does
        ///   nothing.
        /// @param table A matrix; or a vector, whose elements then count as its rows.
        /// @option accumulate Adds the rows instead. Many with one index are summed as by `segmentSum`, so the result
        ///   repeats bit for bit, but may round unlike a plain loop's.
        /// @throws `OUT_OF_RANGE` if any other index is past the table's rows.
        /// @python np.put, np.add.at
        /// @see segmentSum
        /// @example
        /// const table = zeros(3);
        /// await nn.scatter(
        ///   device, array(Float32Array.of(1, 2, 4)), array(Uint32Array.of(2, 0, 2)), table, { accumulate: true },
        /// );
        /// console.log(await table.toArray()); // → [2, 0, 5]
        "scatter",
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
    },
];
