//! For functions that read one triangle of a matrix, where the caller has not said which.

use super::matrix::{Field, Matrix};
use super::scaling::{is_level, level};
use crate::array::Dtype;
use crate::error::Result;

/// Whether it has numbers below its diagonal, and above.
pub fn sides<T: Field>(a: &Matrix<T>) -> (bool, bool) {
    let has_any = |part: &[T]| part.iter().any(|x| !x.is_zero());
    ((0..a.cols).any(|col| has_any(&a.column(col)[col + 1..])), (0..a.cols).any(|col| has_any(&a.column(col)[..col])))
}

/// The matrix, or its adjoint if only its upper triangle has numbers; and whether both have.
pub fn as_lower<T: Field>(a: Matrix<T>) -> Result<(Matrix<T>, bool)> {
    match sides(&a) {
        (false, true) => Ok((a.adjoint()?, false)),
        (has_below, has_above) => Ok((a, has_below && has_above)),
    }
}

/// The same, with whether it is neither Hermitian nor one triangle of such a matrix. An asymmetry is measured beside the
/// diagonal, or else beside the largest element.
pub fn as_hermitian<T: Field>(a: Matrix<T>, dtype: Dtype, goes_by_diagonal: bool) -> Result<(Matrix<T>, bool)> {
    // As in shaders/linalg/survey.wgsl.
    let bits = if dtype.is_double() { 21 } else { 11 };
    let (a, has_both) = as_lower(a)?;
    let largest = a.levels_of_columns(&[]).into_iter().max();
    let own = |at: usize| {
        if goes_by_diagonal { Some(level(a[(at, at)])) } else { largest }.filter(|&level| is_level(level)).unwrap_or(0)
    };
    let differs = |row: usize, col: usize| {
        let (below, gap) = (a[(row, col)], a[(row, col)] - a[(col, row)].conjugate());
        // A number that is not finite fails later, with a message of its own.
        !gap.is_zero()
            && below.size().is_finite()
            && (!gap.size().is_finite() || level(gap) > level(below).max((own(row) + own(col)) / 2) - bits)
    };
    let is_misshapen =
        (0..a.cols).any(|col| (col..if has_both { a.rows } else { col + 1 }).any(|row| differs(row, col)));
    Ok((a, is_misshapen))
}
