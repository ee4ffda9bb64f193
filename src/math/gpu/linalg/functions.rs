//! The primitives of `linalg`. Where one `surveys`, it looks at both triangles to find the one with the numbers. Otherwise
//! it reads the lower.

use super::balance::{self, Balanced};
use super::elements::{room, zero_below};
use super::scaling::Scaled;
use super::survey::{Expected, Survey, Yardstick};
use super::triangles::Triangles;
use super::{cholesky, eigen, lu, qr};
use crate::array::{Band, Banded, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::math::expression::convert;

pub use super::any_rank::find as of_any_rank;
pub use super::cholesky::factor_into as cholesky;
pub use super::lu::determinant;
pub use super::svd::decompose as svd;

fn on_lower(
    work: &mut Work,
    a: &View,
    expected: Option<Expected>,
    info: &View,
    plan: &dyn Fn(&mut Work, &View) -> Result,
) -> Result {
    let Some(expected) = expected else { return plan(work, a) };
    let survey = Survey::of(work, a, expected, Yardstick::LargestElement)?;
    plan(work, &survey.matrix)?;
    survey.conclude(work, info)
}

pub fn lu(work: &mut Work, a: &View, out: &View, pivots: &View, info: &View) -> Result {
    let factor_into = if a.rows == a.cols { balance::factor_into } else { lu::factor_into };
    factor_into(work, a, out, pivots, info)
}

pub fn qr(work: &mut Work, a: &View, q: &View, r: &View) -> Result {
    let (factors, reflectors) = qr::factor(work, a)?;
    Scaled { view: factors.view.row_range(0..r.rows), ..factors }.restore(work, Band::UPPER, r)?;
    zero_below(work, r)?;
    let columns = reflectors.columns(work, r.rows)?;
    convert(work, &columns, q)
}

pub fn eigh(work: &mut Work, a: &View, surveys: bool, [values, vectors]: [&View; 2], info: &View) -> Result {
    on_lower(work, a, surveys.then_some(Expected::Symmetric), info, &|work, a| {
        eigen::eigh(work, &Banded { view: a.clone(), band: Band::LOWER }, values, vectors, info)
    })
}

pub fn eig(_: &mut Work, _: &View, _: [&View; 2], _: &View) -> Result {
    unreachable!("JavaScript gives this to the processor")
}

pub fn solve(work: &mut Work, a: &View, [b, x]: [&View; 2], info: &View) -> Result {
    Balanced::factor(work, a, true, info)?.triangles().solve(work, b, x)
}

pub fn invert(work: &mut Work, a: &View, out: &View, info: &View) -> Result {
    Balanced::factor(work, a, true, info)?.triangles().invert(work, out)
}

/// Without a `band`, it surveys. A unit diagonal is stated by the view.
pub fn solve_triangular(work: &mut Work, a: &View, band: Option<Band>, [b, x]: [&View; 2], info: &View) -> Result {
    if let Some(band) = band {
        return Triangles::given(work, &Banded { view: a.clone(), band }, info)?.solve(work, b, x);
    }
    let survey = Survey::of(work, &a.unit_if(false), Expected::Triangular, Yardstick::Diagonal)?;
    let upper = Banded { view: survey.matrix.unit_if(a.structure.unit), band: Band::UPPER };
    let upper = Triangles::given(work, &upper, info)?;
    if !x.is_empty() {
        let reordered = room(work, x.dtype, x.shape(), x.batch.count)?;
        survey.reorder(work, b, &reordered)?;
        upper.solve(work, &reordered, &reordered)?;
        survey.reorder(work, &reordered, x)?;
    }
    survey.conclude(work, info)
}

pub fn cholesky_solve(work: &mut Work, l: &View, surveys: bool, [b, x]: [&View; 2], info: &View) -> Result {
    on_lower(work, l, surveys.then_some(Expected::Factor), info, &|work, l| {
        cholesky::given(work, l, info)?.solve(work, b, x)
    })
}

pub fn lu_solve(work: &mut Work, [factors, pivots]: [&View; 2], [b, x]: [&View; 2], info: &View) -> Result {
    lu::given(work, factors, pivots, info)?.solve(work, b, x)
}
