//! Moves rows or elements by their positions.

use super::call::{Call, Shape, Tensor};
use super::operation::*;
use crate::array::Dtype::{self, F32, F64};
use crate::array::View;
use crate::error::Result;
use crate::kernels::indexed::{gather, scatter};

const TABLES: &[Dtype] = &[F32, F64, Dtype::Bf16, Dtype::U32, Dtype::Q8, Dtype::Q4];

/// The argument `name`, with a row for each index. A single row of a matrix may be a vector.
fn picked(call: &Call, name: &str) -> Result<View> {
    let (table, count, rows): (_, _, &Tensor) = (call.tensor("table"), call.view("indices").rows, call.tensor(name));
    let basis = "table and indices";
    Ok(match (table.is_vector, rows.is_vector && count == 1) {
        (true, _) => rows.expect(name, Shape::Vector(count), basis)?.view.clone(),
        (false, true) => rows.expect(name, Shape::Vector(table.view.cols), basis)?.rows(),
        (false, false) => rows.expect(name, Shape::Matrix(count, table.view.cols), basis)?.rows(),
    })
}

pub static OPERATIONS: &[Operation] = &[
    Operation {
        name: "gather",
        doc: doc!(
            "out[i] = table[indices[i]]: rows of a matrix, or elements of a vector. An index out of range gives zeros."
        ),
        params: &[array("table").of(TABLES), integers("indices"), OUT.of(REALS)],
        in_place: false,
        plan: |work, call| {
            call.check_type("out")?;
            gather(work, call.view("table"), call.view("indices"), &picked(call, "out")?)
        },
    },
    Operation {
        name: "scatter",
        doc: doc!(
            "table[indices[i]] = x[i], or += with `accumulate`: rows of a matrix, or elements of a vector. \
              Repeated indices act in order, and one out of range does nothing."
        ),
        params: &[X.of(REALS), integers("indices"), array("table").of(REALS).written(), flag("accumulate")],
        in_place: false,
        plan: |work, call| {
            call.check_type("table")?;
            scatter(work, &picked(call, "x")?, call.view("indices"), call.view("table"), call.flag("accumulate"))
        },
    },
];
