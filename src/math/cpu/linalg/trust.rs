//! Tells a pivot that is only rounding error from one that is merely small, by the GPU's estimate.

use numerics::MatRef;

use super::Status;
use super::matrix::{Field, Matrix};
use super::scaling::{digits_of, is_level, level};
use super::triangles::Form;
use crate::array::Dtype;
use crate::error::Result;
use crate::math::cpu::substitution::Triangle;

/// As in shaders/linalg/trust.wgsl.
const TRUSTED_BITS: i32 = 3;

/// Σⱼ |uₘⱼxⱼ|² for each row m up to k of an upper triangle, where Ux = eₖ. The later rows have only zeros.
fn squares_along<T: Field>(upper: MatRef<T>, is_unit: bool, k: usize) -> Result<Vec<f64>> {
    let (upper, mut x) = (upper.get(..k + 1, ..k + 1), Matrix::zeros(k + 1, 1)?);
    x[(k, 0)] = T::one();
    Triangle { is_lower: false, is_unit }.solve(upper, x.as_mut());
    let element = |row: usize, col: usize| if is_unit && row == col { T::one() } else { upper[(row, col)] };
    Ok((0..=k).map(|row| (row..=k).map(|col| (element(row, col) * x[(col, 0)]).wide().norm_sqr()).sum()).collect())
}

/// The column of the weakest pivot, if elimination in `dtype` would leave only noise in it. Cholesky's L has zeros above.
pub fn check<T: Field>(factors: &Matrix<T>, form: Form, dtype: Dtype) -> Result<Status> {
    let is_cholesky = matches!(form, Form::Cholesky);
    let sizes = if is_cholesky { factors.levels_of_rows(&[]) } else { Vec::new() };
    let size = |k: usize| sizes.get(k).copied().filter(|&level| is_level(level)).unwrap_or(0);
    let weakness = |&k: &usize| size(k) + (k + 1).ilog2() as i32 / 2 - level(factors[(k, k)]);
    let k = (0..factors.rows).max_by_key(weakness).unwrap_or(0);
    let down = squares_along(factors.as_ref().transpose(), !is_cholesky, k)?;
    let along = if is_cholesky { down.clone() } else { squares_along(factors.as_ref(), false, k)? };
    let variance: f64 = down.iter().zip(along).map(|(down, along)| down * along).sum();
    let growth = if is_cholesky { ((k + 1) / 4).max(1).ilog2() as i32 } else { 0 };
    let is_noise = variance >= libm::scalbn(1.0, 2 * (digits_of(dtype).0 - TRUSTED_BITS) - growth);
    Ok(if is_noise { k as Status + 1 } else { 0 })
}
