//! The functions that work along an axis: reductions, running sums and sorts.

use super::call::{Call, Writes};
use super::tensor::{Shape, Tensor};
use crate::array::{Dtype, View, regroup};
use crate::error::Result;
use crate::kernels::scan::scan;
use crate::math::{lines, sorting, statistics, vectors};

/// The last of a shape's sizes.
const COLUMNS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Summary {
    Sum,
    Mean,
    Variance,
    Deviation,
    Norm,
    Value { greatest: bool },
    Position { greatest: bool },
}

/// Both arrays with the axis along their rows.
fn rows_along(axis: usize, x: &Tensor, out: &Tensor) -> [View; 2] {
    let [mut x, mut out] = [x, out].map(|tensor| tensor.view.along(axis));
    regroup(&mut [&mut x, &mut out]);
    [x, out]
}

fn check_ordered(x: &Tensor) -> Result {
    ensure!(!x.dtype().is_complex(), "complex numbers have no order: use re(), im() or abs() in an expression first");
    Ok(())
}

/// The type that sums of its elements are in.
fn summed(x: &Tensor) -> Dtype {
    x.dtype().widened(Dtype::F32)
}

pub fn summarise(call: &mut Call, summary: Summary) -> Result {
    let mut x = call.tensor("x")?;
    let shape = x.shape();
    let (axis, keeps_dims, ddof) = (call.argument().axis(shape)?, call.flag("keepDims")?, call.argument());
    let is_number = ddof.is_absent() || ddof.number().is_some_and(|ddof| ddof >= 0.0);
    ensure!(is_number, "ddof must be a number that is not negative; received {}", ddof.summary());
    let kept: &[u32] = if keeps_dims { &[1] } else { &[] };
    let result_shape = match axis {
        Some(axis) => shape.replacing(axis, kept)?,
        None => Shape::new(&kept.repeat(shape.rank)),
    };
    let (scalar, dtype) = match summary {
        Summary::Sum | Summary::Mean => (summed(&x), summed(&x)),
        Summary::Variance | Summary::Deviation | Summary::Norm => (summed(&x), summed(&x).real()),
        Summary::Value { .. } | Summary::Position { .. } => {
            check_ordered(&x)?;
            let length = axis.map_or(shape.len(), |axis| shape.sizes[axis].into());
            ensure!(length > 0, "there are no elements to choose from, in shape {shape}");
            let scalar = x.dtype().computed();
            (scalar, if matches!(summary, Summary::Value { .. }) { scalar } else { Dtype::U32 })
        }
    };
    let Some(out) = call.result(result_shape, dtype, Writes::Dense)? else { return Ok(()) };
    let work = &mut call.work;

    x = x.computed_in(work, scalar)?;
    if axis.is_none() {
        // Only a position depends on the order of the elements.
        if !x.view.runs_along_rows() && !matches!(summary, Summary::Position { .. }) {
            x.view = x.view.transposed();
        }
        x = x.flattened(work)?;
    }
    let (axis, mut reduced) = (axis.unwrap_or(COLUMNS), x.shape());
    reduced.sizes[axis] = 1;
    let [x, out] = &rows_along(axis, &x, &Tensor::dense(&out.view, reduced));
    match summary {
        Summary::Sum => lines::sums(work, x, out),
        Summary::Mean => statistics::means(work, x, out),
        Summary::Norm => vectors::norms(work, x, out),
        Summary::Value { greatest } => statistics::extremes(work, x, greatest, false, out),
        Summary::Position { greatest } => statistics::extremes(work, x, greatest, true, out),
        Summary::Variance | Summary::Deviation => {
            let freedom = (f64::from(x.cols) - ddof.number().unwrap_or(0.0)).max(0.0);
            statistics::spreads(work, x, freedom, summary == Summary::Deviation, out)
        }
    }
}

pub fn cumsum(call: &mut Call) -> Result {
    let x = call.tensor("x")?;
    let (axis, dtype) = (call.argument().axis(x.shape())?, summed(&x));
    let shape = if axis.is_some() { x.shape() } else { Shape::new(&[x.shape().len() as u32]) };
    let Some(out) = call.result(shape, dtype, Writes::AnyLayout)? else { return Ok(()) };
    let x = x.computed_in(&mut call.work, dtype)?;
    let x = if axis.is_some() { x } else { x.flattened(&mut call.work)? };
    let [x, out] = &rows_along(axis.unwrap_or(COLUMNS), &x, &out);
    scan(&mut call.work, x, out)
}

pub fn sort(call: &mut Call, wants_positions: bool) -> Result {
    let x = call.tensor("x")?;
    let axis = call.argument().axis(x.shape())?.unwrap_or(COLUMNS);
    check_ordered(&x)?;
    // Each element is sorted together with its position.
    let bytes = x.shape().len() * 2 * x.dtype().computed().bytes();
    crate::call::check_size(call.work.gpu, "the working copy of x", bytes)?;
    let dtype = if wants_positions { Dtype::U32 } else { x.dtype().computed() };
    let Some(out) = call.result(x.shape(), dtype, Writes::InPlace)? else { return Ok(()) };
    let [x, out] = &rows_along(axis, &x, &out);
    sorting::sort(&mut call.work, x, wants_positions, out)
}
