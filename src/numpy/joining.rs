//! Makes arrays from parts of others.

use super::call::{Call, Writes};
use super::tensor::Tensor;
use crate::array::{Dtype, regroup};
use crate::error::Result;
use crate::kernels::indexed::gather;
use crate::kernels::indices::Bounds;
use crate::math::expression::convert;

/// Takes the axis, the count of arrays, which is at least 1, and each of them.
pub fn concat(call: &mut Call) -> Result {
    let (axis, count) = (call.argument(), call.count().unwrap_or(0));
    let parts = (0..count).map(|at| call.tensor(&format!("list[{at}]"))).collect::<Result<Vec<_>>>()?;
    let first = parts[0].shape();
    let axis = axis.axis(first)?.unwrap_or(3 - first.rank);
    let (mut shape, mut dtype, mut length) = (first, parts[0].dtype().computed(), 0u32);
    for (at, part) in parts.iter().enumerate() {
        shape.sizes[axis] = part.shape().sizes[axis];
        ensure!(
            part.shape() == shape,
            "shapes may differ only along axis {}, but list[0] has {first} and list[{at}] has {}",
            axis + first.rank - 3,
            part.shape()
        );
        dtype = if part.dtype() == dtype { dtype } else { dtype.widened(part.dtype()) };
        length = length.saturating_add(shape.sizes[axis]);
    }
    shape.sizes[axis] = length;
    let Some(Tensor { view: mut rest, .. }) = call.result(shape, dtype, Writes::AnyLayout)? else { return Ok(()) };
    let mut axes = rest.axes();
    for part in parts.iter().filter(|part| !part.view.is_empty()) {
        axes[axis].0 = part.shape().sizes[axis];
        convert(&mut call.work, &part.view, &rest.with_axes(axes))?;
        rest.origin += i64::from(axes[axis].0) * axes[axis].1;
    }
    Ok(())
}

pub fn take(call: &mut Call) -> Result {
    let (mut x, indices) = (call.tensor("x")?, call.tensor("indices")?);
    ensure!(!indices.dtype().is_complex(), "indices must be whole numbers; received a {}", indices.dtype().name());
    let axis = call.argument().axis(x.shape())?;
    if axis.is_none() {
        x = x.flattened(&mut call.work)?;
    }
    let (axis, dtype) = (axis.unwrap_or(2), x.dtype().computed());
    let shape = x.shape().replacing(axis, indices.shape().as_slice())?;
    ensure!(shape.len() == 0 || x.shape().sizes[axis] > 0, "there are no elements to take, in shape {}", x.shape());
    let Some(out) = call.result(shape, dtype, Writes::Dense)? else { return Ok(()) };

    let (work, mut picked) = (&mut call.work, x.shape());
    let bounds = Bounds { subject: "take: the index", count: picked.sizes[axis], allows_none: false };
    let indices = match indices.flattened(work)? {
        integers if integers.dtype() == Dtype::U32 => integers.view,
        numbers => {
            let doubles = numbers.computed_in(work, Dtype::F64)?;
            bounds.indices_of(work, &doubles.view)?
        }
    };
    picked.sizes[axis] = indices.cols;
    let [mut table, mut out] = [x, Tensor::dense(&out.view, picked)].map(|tensor| tensor.view.along(axis));
    regroup(&mut [&mut out, &mut table]);
    gather(work, &table.transposed(), &indices.transposed(), bounds, &out.transposed())
}
