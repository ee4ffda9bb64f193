//! The decompositions of a Hermitian matrix into eigenvectors, and of any into singular vectors. A failure's results are NaN.

use super::matrix::{Field, Matrix};
use super::scaling::{Range, scaled};
use super::{Status, converged, first_of, qr};
use crate::array::Band;
use crate::error::Result;

/// A matrix that is this much taller than it is wide has a QR factorisation first, which leaves less to do.
const TALL: f64 = 1.5;

/// A matrix of vectors that is not wanted has no columns.
pub struct Spectrum<T> {
    pub values: Vec<f64>,
    pub left: Matrix<T>,
    pub right: Matrix<T>,
    pub status: Status,
}

/// The first column that has NaN or infinity.
pub fn check_finite<T: Field>(a: &Matrix<T>) -> Status {
    first_of(a.cols, |col| a.column(col).iter().any(|x| !x.size().is_finite()))
}

/// Fills in the values and the vectors of a matrix, and says whether it has converged.
type Decompose<'a, T> = dyn Fn(Matrix<T>, &mut [T], &mut Spectrum<T>) -> Result<bool> + 'a;

impl<T: Field> Spectrum<T> {
    /// `decompose` gets the matrix scaled to about 1, unless it is not finite, and says whether it converged.
    fn of(mut a: Matrix<T>, [left, right]: [usize; 2], decompose: &Decompose<T>) -> Result<Self> {
        let (status, power, mut values) = (check_finite(&a), a.scale_whole(Range::Unit), vec![T::zero(); a.cols]);
        let (left, right) = (Matrix::identity(a.rows, left)?, Matrix::zeros(a.cols, right)?);
        let mut this = Self { values: Vec::new(), left, right, status };
        if status == 0 && !decompose(a, &mut values, &mut this)? {
            this.status = values.len() as Status + 1;
        }
        if this.status != 0 {
            [&mut values, &mut this.left.elements, &mut this.right.elements]
                .into_iter()
                .for_each(|all| all.fill(T::real(f64::NAN)));
        }
        this.values = values.iter().map(|value| scaled(value.re(), -power)).collect();
        Ok(this)
    }
}

/// Reads the lower triangle. The values ascend, and the vectors are `left`.
pub fn eigh<T: Field>(mut a: Matrix<T>, wants_vectors: bool) -> Result<Spectrum<T>> {
    a.keep(Band::LOWER);
    (0..a.rows).for_each(|at| a[(at, at)] = T::real(a[(at, at)].re()));
    let vectors = if wants_vectors { a.rows } else { 0 };
    Spectrum::of(a, [vectors, 0], &|a, values, found| {
        // For two rows faer has a formula, in which a tiny element of a diagonal matrix is lost beside a large one.
        if a.rows == 2 && a[(1, 0)].is_zero() {
            values.copy_from_slice(&[a[(0, 0)], a[(1, 1)]]);
            if values[0].re() > values[1].re() {
                values.reverse();
                found.left.change(|_, _, x| T::one() - x);
            }
            return Ok(true);
        }
        Ok(converged(T::eigh(a.as_ref(), values, wants_vectors.then(|| found.left.as_mut())))?.is_some())
    })
}

/// `counts` are those of the vectors: none, min(m, n) or all. The values descend.
pub fn svd<T: Field>(a: Matrix<T>, counts @ [left, right]: [usize; 2]) -> Result<Spectrum<T>> {
    if a.rows < a.cols {
        let Spectrum { values, left, right, status } = svd(a.adjoint()?, [right, left])?;
        return Ok(Spectrum { values, left: right, right: left, status });
    }
    Spectrum::of(a, counts, &|a, values, found| {
        let mut decompose = |a: &Matrix<T>, u_cols: usize| {
            let u = (left > 0).then(|| found.left.as_mut().get_mut(..a.rows, ..u_cols));
            converged(T::svd(a.as_ref(), values, u, (right > 0).then(|| found.right.as_mut())))
                .map(|done| done.is_some())
        };
        if (a.rows as f64) < TALL * a.cols as f64 {
            return decompose(&a, left);
        }
        let (q, powers) = qr::factor(a)?;
        let mut r = q.triangle(q.tau.len())?;
        qr::restore(&mut r, &powers);
        let has_converged = decompose(&r, r.cols)?;
        q.apply(false, &mut found.left).map(|()| has_converged)
    })
}
