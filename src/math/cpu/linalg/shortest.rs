//! Moves a solution that is the shortest in scaled unknowns, without changing its fit, to the shortest in the caller's own.

use super::cholesky;
use super::matrix::{Field, Matrix};
use super::scaling::{Range, digits_of, level, negated};
use super::spectra::Spectrum;
use super::triangles::Triangles;
use crate::array::Dtype;
use crate::error::Result;
use crate::math::conventions::{GRAM_RAISE, PROJECTION_ROUNDS};

/// Columns of about one size, and the factors of their Gram matrix.
struct Basis<T> {
    columns: Matrix<T>,
    powers: Vec<i32>,
    gram: Triangles<T>,
}

impl<T: Field> Basis<T> {
    /// Of the vectors with each row scaled by its power. None if their Gram matrix cannot be factored.
    fn new(vectors: &Matrix<T>, of_rows: &[i32]) -> Result<Option<Self>> {
        let mut columns = vectors.copy()?;
        let (powers, mut gram) = (columns.scale_columns(of_rows, Range::Unit), columns.adjoint()?.times(&columns)?);
        let factor = T::real(1.0 + GRAM_RAISE * (gram.rows + 1) as f64 * f64::EPSILON);
        (0..gram.rows)
            .for_each(|at| gram[(at, at)] = if gram[(at, at)].is_zero() { T::one() } else { gram[(at, at)] * factor });
        let (gram, status) = cholesky::factor(gram)?;
        Ok((status == 0).then_some(Self { columns, powers, gram }))
    }
}

/// Takes from x what it has along the null space.
fn leave_null_space<T: Field>(mut null: Matrix<T>, noise: i32, powers: &[i32], x: &mut Matrix<T>) -> Result {
    // A column's scale could make much of an element that is within the error of its vector.
    null.change(|_, _, element| if level(element) >= noise { element } else { T::zero() });
    let Some(basis) = Basis::new(&null, powers)? else { return Ok(()) };
    let adjoint = basis.columns.adjoint()?;
    for _ in 0..PROJECTION_ROUNDS {
        let mut own = x.copy()?;
        let (of_columns, mut z) = (own.scale_columns(powers, Range::Unit), adjoint.times(&own)?);
        basis.gram.solve(&mut z, false);
        z.scale(&basis.powers, &negated(&of_columns), 0);
        x.add_product(-1.0, &null, &z);
    }
    Ok(())
}

/// For a wide matrix, whose null space is not at hand: builds x afresh from its rows, so that rowsᴴx is still c.
fn enter_row_space<T: Field>(rows: &Matrix<T>, powers: &[i32], c: &Matrix<T>, x: &mut Matrix<T>) -> Result {
    let (inverses, adjoint) = (negated(powers), rows.adjoint()?);
    let Some(basis) = Basis::new(rows, &inverses)? else { return Ok(()) };
    let rest = |x: &Matrix<T>| {
        let mut rest = c.copy()?;
        rest.add_product(-1.0, &adjoint, x);
        Result::Ok(rest)
    };
    x.elements.fill(T::zero());
    for _ in 0..PROJECTION_ROUNDS {
        let mut z = rest(x)?;
        let of_columns = z.scale_columns(&basis.powers, Range::Unit);
        basis.gram.solve(&mut z, false);
        let mut step = basis.columns.times(&z)?;
        step.scale(&inverses, &negated(&of_columns), 0);
        x.change(|row, col, element| element + step[(row, col)]);
    }
    // Whatever is still missing of the fit is made up as in the scaled unknowns.
    rest(x).map(|rest| x.add_product(1.0, rows, &rest))
}

/// x is V·c, where the spectrum is that of A · diag(2^powers), with zeros for the values that do not count.
pub fn shorten<T: Field>(
    Spectrum { values, right: v, .. }: &Spectrum<T>,
    powers: &[i32],
    dtype: Dtype,
    c: &Matrix<T>,
    x: &mut Matrix<T>,
) -> Result {
    let rank = values.iter().filter(|&&value| value != 0.0).count();
    if rank == 0 || rank == v.rows {
        return Ok(());
    }
    if v.rows > v.cols {
        return enter_row_space(&v.block(0..v.rows, 0..rank)?, powers, &c.block(0..rank, 0..c.cols)?, x);
    }
    // As in shaders/linalg/shortest.wgsl: a few roundings times the condition number, and never much.
    let noise = (level(values[0] / values[rank - 1]) + 5 - digits_of(dtype).0).min(-8);
    leave_null_space(v.block(0..v.rows, rank..v.cols)?, noise, powers, x)
}
