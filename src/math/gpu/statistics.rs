//! Summaries of each row of a matrix. Every `out` has an element for each row.

use crate::array::Dtype::{F32, F32x2, F64, U32x4};
use crate::array::{Dtype, Tensor, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, integer};
use crate::kernels::map::copy;
use crate::kernels::reduce::{Reduction, Terms, keep, reduce};
use crate::kernels::{Factor, Formula};
use crate::math::expression::{Expression, code_of};
use crate::shaders::formulas::arithmetic::QUOTIENT_BY_REAL;
use crate::shaders::reductions::{self, extreme, means_f32, means_f64, scaled_moments};

pub fn sums(work: &mut Work, x: &Terms, out: &View) -> Result {
    if x.scalar() == x.dtype() {
        return reduce(work, Reduction::elements(x.dtype()), x, &Formula::store(out));
    }
    reduce(
        work,
        Reduction::new([&reductions::REAL_SUM, &reductions::REAL_ELEMENTS], x.scalar(), x.dtype()),
        x,
        &keep(out),
    )
}

fn wide_sum(scalar: Dtype) -> Reduction {
    Reduction::new([&reductions::MEANS_F64, &reductions::WIDE_ELEMENTS], scalar, U32x4)
}

pub fn means(work: &mut Work, x: &Terms, out: &View) -> Result {
    if out.dtype.is_complex() && x.computed.is_none() {
        return x.a.view.parts().iter().zip(&out.parts()).try_for_each(|(x, out)| means(work, &Terms::of(x), out));
    }
    let count = Input::Scalar(Factor::real(out.dtype.real(), x.a.shape().1.into()));
    let (reduction, formula) = match out.dtype {
        F32 => (
            Reduction::merged(&reductions::MEANS_F32, x.scalar(), F32x2),
            means_f32::MEAN_OF.writing([Input::Value, count], [out]),
        ),
        F64 => (wide_sum(x.scalar()), means_f64::MEAN_OF.writing([Input::Value, count], [out])),
        complex => (Reduction::elements(complex), QUOTIENT_BY_REAL.writing([Input::Value, count], [out])),
    };
    reduce(work, reduction, x, &formula)
}

/// The sum of squared deviations from the mean, divided by `freedom`; or if `is_root`, the square root of that.
pub fn spreads(work: &mut Work, x: &View, freedom: f64, is_root: bool, out: &View) -> Result {
    if x.dtype.is_complex() {
        return complex_spreads(work, x, freedom, is_root, out);
    }
    let inputs = [Input::Value, Input::Scalar(Factor::real(out.dtype, freedom)), integer(is_root.into())];
    // In f32 memory sets the speed, so it is read only once.
    if out.dtype == F32 {
        let reduction = Reduction::new([&reductions::MOMENTS, &reductions::SCALED_MOMENTS], F32, U32x4);
        return reduce(
            work,
            reduction,
            &Terms::pairs(x, &x.firsts()),
            &scaled_moments::SPREAD_OF.writing(inputs, [out]),
        );
    }
    let centres = View::scratch(work, U32x4, (x.rows, 1), out.batch.count)?;
    let of_mean = [Input::Value, Input::Scalar(Factor::real(F64, x.cols.into()))];
    reduce(work, wide_sum(F64), &Terms::of(x), &means_f64::CENTRE_OF.writing(of_mean, [&centres]))?;
    let reduction = Reduction::new([&reductions::MEANS_F64, &reductions::SQUARED_DISTANCES], F64, U32x4);
    reduce(
        work,
        reduction,
        &Terms::pairs(x, &centres.broadcast(x.shape())),
        &means_f64::SPREAD_OF.writing(inputs, [out]),
    )
}

fn complex_spreads(work: &mut Work, x: &View, freedom: f64, is_root: bool, out: &View) -> Result {
    let both = View::scratch(work, out.dtype, (out.rows, 2), 1)?;
    let [of_re, of_im] = [0, 1].map(|part| both.column_range(part..part + 1));
    let mut sum = Expression::new(out.dtype, Tensor::from(&of_re).shape());
    for (part, spread) in x.parts().iter().zip([&of_re, &of_im]) {
        spreads(work, part, freedom, is_root, spread)?;
        sum.push_array(&spread.into());
    }
    sum.apply(code_of(if is_root { "hypot" } else { "+" }))?;
    sum.store(work, &(&of_re).into())?;
    // `out` may have folds, which only a view knows.
    copy(work, &of_re, out)
}

/// The greatest element or the least, or else its first position. NaN beats every number.
pub fn extremes(work: &mut Work, x: &Terms, greatest: bool, wants_position: bool, out: &View) -> Result {
    let sources = [&reductions::EXTREME, if greatest { &reductions::GREATEST } else { &reductions::LEAST }];
    let result = if wants_position { &extreme::EXTREME_POSITION } else { &extreme::EXTREME_VALUE };
    let reduction = Reduction::new(sources, x.scalar(), U32x4);
    reduce(work, reduction, x, &result.writing([Input::Value], [out]))
}
