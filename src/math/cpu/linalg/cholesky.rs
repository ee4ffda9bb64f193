//! Cholesky's factorisation A = LLᴴ. Only lower triangles are read.

use super::matrix::{Field, Matrix};
use super::scaling::Range;
use super::triangles::{Form, Triangles};
use super::{Status, converged};
use crate::array::Band;
use crate::error::Result;

/// L has zeros above.
pub fn factor<T: Field>(mut a: Matrix<T>) -> Result<(Triangles<T>, Status)> {
    a.keep(Band::LOWER);
    (0..a.rows).for_each(|at| a[(at, at)] = T::real(a[(at, at)].re()));
    // An even power has an exact square root.
    let power = a.power_for(Range::Roomy) & !1;
    a.scale(&[], &[], power);
    let failed = converged(T::cholesky(a.as_mut()))?.flatten();
    a.keep(Band::LOWER);
    Ok((Triangles::new(a, Form::Cholesky, Vec::new(), power), failed.map_or(0, |column| column as Status + 1)))
}

/// The L of the matrix itself, from what `factor` gave.
pub fn restored<T: Field>(Triangles { mut factors, of_rows, .. }: Triangles<T>) -> Matrix<T> {
    factors.scale(&[], &[], -of_rows[0] / 2);
    factors
}
