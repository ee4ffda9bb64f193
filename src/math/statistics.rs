//! Summaries of each row of a matrix. Every `out` has an element for each row.

use super::expression::{Expression, code_of};
use crate::array::Dtype::{F32, F32x2, F64, U32x4};
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::kernels::formula::{Input, integer, read};
use crate::kernels::reduce::{Reduction, Terms, reduce};
use crate::shaders::reductions::{self, extreme, means_f32, means_f64, scaled_moments};

pub fn means(work: &mut Work, x: &View, out: &View) -> Result {
    if out.dtype.is_complex() {
        return x.parts().iter().zip(&out.parts()).try_for_each(|(x, out)| means(work, x, out));
    }
    let count = Input::Scalar(Factor::real(out.dtype, x.cols.into()));
    let (reduction, formula) = match out.dtype {
        F32 => (
            Reduction::merged(&reductions::MEANS_F32, F32, F32x2),
            means_f32::MEAN_OF.writing([Input::Value, count], [out]),
        ),
        _ => (
            Reduction::new([&reductions::MEANS_F64, &reductions::ELEMENTS], F64, U32x4),
            means_f64::MEAN_OF.writing([Input::Value, count, integer(false.into())], [out]),
        ),
    };
    reduce(work, reduction, &Terms::of(x), &formula)
}

/// The sum of squared deviations from the mean, divided by `freedom`; or if `is_root`, the square root of that.
pub fn spreads(work: &mut Work, x: &View, freedom: f64, is_root: bool, out: &View) -> Result {
    if x.dtype.is_complex() {
        let mut both = Expression::new(out.dtype, out.batch.count, out.shape());
        for part in x.parts() {
            let spread = View::scratch(work, out.dtype, out.shape(), out.batch.count)?;
            spreads(work, &part, freedom, is_root, &spread)?;
            both.push(read(&spread), out.dtype);
        }
        both.apply(work, code_of(if is_root { "hypot" } else { "+" }))?;
        return both.store(work, 0, out);
    }
    let inputs = [Input::Value, Input::Scalar(Factor::real(out.dtype, freedom)), integer(is_root.into())];
    // In f32 memory sets the speed, so it is read only once.
    if out.dtype == F32 {
        let firsts = x.arranged(x.shape(), (x.row_stride, 0));
        let reduction = Reduction::new([&reductions::MOMENTS, &reductions::SCALED_MOMENTS], F32, U32x4);
        return reduce(work, reduction, &Terms::pairs(x, &firsts), &scaled_moments::SPREAD_OF.writing(inputs, [out]));
    }
    let centres = View::scratch(work, F64, (x.rows, 1), out.batch.count)?;
    means(work, x, &centres)?;
    let reduction = Reduction::new([&reductions::MEANS_F64, &reductions::SQUARED_DISTANCES], F64, U32x4);
    reduce(work, reduction, &Terms::pairs(x, &centres.broadcast(x.shape())), &means_f64::MEAN_OF.writing(inputs, [out]))
}

/// The greatest element or the least, or else its first position. NaN beats every number.
pub fn extremes(work: &mut Work, x: &View, greatest: bool, wants_position: bool, out: &View) -> Result {
    let sources = [&reductions::EXTREME, if greatest { &reductions::GREATEST } else { &reductions::LEAST }];
    let result = if wants_position { &extreme::EXTREME_POSITION } else { &extreme::EXTREME_VALUE };
    let reduction = Reduction::new(sources, x.dtype.computed(), U32x4);
    reduce(work, reduction, &Terms::of(x), &result.writing([Input::Value], [out]))
}
