//! Summaries of each row of a matrix. Every `out` has an element for each row.

use crate::array::Dtype::{F32, U32x4};
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::kernels::formula::Input;
use crate::kernels::reduce::{Reduction, Terms, reduce};
use crate::shaders::formulas::arithmetic::QUOTIENT_BY_REAL;
use crate::shaders::reductions::{self, extreme, shifted_moments, squared_distances};

pub fn means(work: &mut Work, x: &View, out: &View) -> Result {
    let count = Input::Scalar(Factor::real(out.dtype.real(), x.cols.into()));
    reduce(work, Reduction::elements(out.dtype), &Terms::of(x), &QUOTIENT_BY_REAL.writing([Input::Value, count], [out]))
}

/// The sum of squared deviations from the mean, divided by `freedom`.
pub fn variances(work: &mut Work, x: &View, freedom: f64, out: &View) -> Result {
    let (scalar, inputs) = (x.dtype.computed(), [Input::Value, Input::Scalar(Factor::real(out.dtype, freedom))]);
    // In f32 memory sets the speed, so it is read only once.
    if scalar == F32 {
        let firsts = x.arranged(x.shape(), (x.row_stride, 0));
        let sources = [&reductions::MOMENTS, &reductions::SHIFTED_MOMENTS];
        let formula = shifted_moments::VARIANCE_OF.writing(inputs, [out]);
        return reduce(work, Reduction::new(sources, scalar, U32x4), &Terms::pairs(x, &firsts), &formula);
    }
    let centres = View::scratch(work, scalar, (x.rows, 1), out.batch.count)?;
    means(work, x, &centres)?;
    let sources = [&reductions::REAL_SUM, &reductions::SQUARED_DISTANCES];
    let terms = Terms::pairs(x, &centres.broadcast(x.shape()));
    let formula = squared_distances::DIVIDED_TOTAL.writing(inputs, [out]);
    reduce(work, Reduction::new(sources, scalar, out.dtype), &terms, &formula)
}

/// The greatest element or the least, or else its first position. NaN beats every number.
pub fn extremes(work: &mut Work, x: &View, greatest: bool, wants_position: bool, out: &View) -> Result {
    let sources = [&reductions::EXTREME, if greatest { &reductions::GREATEST } else { &reductions::LEAST }];
    let result = if wants_position { &extreme::EXTREME_POSITION } else { &extreme::EXTREME_VALUE };
    let reduction = Reduction::new(sources, x.dtype.computed(), U32x4);
    reduce(work, reduction, &Terms::of(x), &result.writing([Input::Value], [out]))
}
