//! The singular value decomposition A = U·diag(S)·Vᴴ. AᴴA is never formed, which would lose the small values.

use super::eigen::store_values;
use super::elements::{apply, copy_band, identity, replace_failed, room, zero_below};
use super::qr::{self, orthonormalise};
use super::scaling::Scaled;
use super::tridiagonal::Tridiagonal;
use crate::array::{Band, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::linalg::condense::{WorkingCopy, condense};
use crate::kernels::linalg::small;
use crate::shaders::linalg::formulas;

/// Where the results go. U and V have their vectors as columns: none, min(m, n) of them, or all.
pub struct Svd<'a> {
    pub u: &'a View,
    pub values: &'a View,
    pub v: &'a View,
    /// A line along the shorter side that is not finite, or min(m, n) + 1 if the method did not converge. The results
    /// are then NaN.
    pub info: &'a View,
}

impl Svd<'_> {
    /// The values descend.
    pub fn of(&self, work: &mut Work, a: &View) -> Result {
        if a.rows < a.cols {
            return Svd { u: self.v, v: self.u, ..*self }.of(work, &a.adjoint());
        }
        if a.rows > a.cols {
            return self.of_tall(work, a);
        }
        if a.rows == 1 || small::takes(work, a.shape()) { self.of_small(work, a) } else { self.of_large(work, a) }
    }

    /// That of R, where A = QR.
    fn of_tall(&self, work: &mut Work, a: &View) -> Result {
        let (n, count) = (a.cols, a.batch.count);
        let (factors, q) = qr::factor(work, a)?;
        let r = room(work, a.dtype, (n, n), count)?;
        Scaled { view: factors.view.row_range(0..n), ..factors }.restore(work, Band::UPPER, &r)?;
        zero_below(work, &r)?;
        if self.u.is_empty() {
            return self.of(work, &r);
        }
        let u = identity(work, a.dtype, self.u.shape(), count)?;
        Svd { u: &u.block(0, 0, n, n), ..*self }.of(work, &r)?;
        q.apply(work, false, &u)?;
        replace_failed(work, &u, self.info, f64::NAN, self.u)
    }

    fn of_small(&self, work: &mut Work, a: &View) -> Result {
        if self.u.is_empty() {
            return small::jacobi(work, a, self.values, self.v, Some(self.u), self.info);
        }
        let left = room(work, a.dtype, a.shape(), a.batch.count)?;
        small::jacobi(work, a, self.values, self.v, Some(&left), self.info)?;
        orthonormalise(work, &left, self.u)
    }

    /// A bidiagonal matrix has the singular values that are the upper half of the eigenvalues of a tridiagonal one of
    /// twice the order (Golub and Kahan's), and each of those eigenvectors has the elements of v and u in turns.
    fn of_large(&self, work: &mut Work, a: &View) -> Result {
        let (n, count, real) = (a.rows, a.batch.count, a.dtype.real());
        let Scaled { view, power } = Scaled::if_finite(work, a, self.info)?;
        let adjoint = room(work, a.dtype, a.shape(), count)?;
        copy_band(work, &view.adjoint(), Band::ALL, &adjoint)?;
        let tridiagonal = Tridiagonal::new(work, real, 2 * n, count)?;
        let copies = [WorkingCopy::new(work, adjoint)?, WorkingCopy::new(work, view)?];
        condense(work, &copies, &a.absent(real), &tridiagonal.couplings())?;
        let wanted = if self.u.is_empty() && self.v.is_empty() { n..n } else { n..2 * n };
        let found = tridiagonal.solve(work, wanted, self.info, n + 1)?;
        let values = tridiagonal.diagonal().row_range(n..2 * n).upside_down();
        apply(work, real, formulas::NOT_NEGATIVE.updating([], [&values]))?;
        store_values(work, &values, &power, self.info, self.values)?;
        for (copy, out, first, skipped) in [(&copies[0], self.u, 1, 0), (&copies[1], self.v, 0, 1)] {
            if out.is_empty() {
                continue;
            }
            let descending = found.row_range(first..found.rows).transposed().upside_down().transposed();
            // Where σ is near 0, the vectors of σ and −σ mix, and their halves are no longer orthogonal.
            let vectors = room(work, real, (n, n), count)?;
            orthonormalise(
                work,
                &descending.arranged((n, n), (2 * descending.row_stride, descending.col_stride)),
                &vectors,
            )?;
            copy.reflect(work, skipped, &vectors, self.info, out)?;
        }
        Ok(())
    }
}

/// The same with Vᴴ in place of V. Its transpose is written first, which is conj(V).
pub fn decompose(work: &mut Work, a: &View, [u, values, vh]: [&View; 3], info: &View) -> Result {
    Svd { u, values, v: &vh.transposed(), info }.of(work, a)?;
    if a.dtype.is_complex() { copy_band(work, &vh.conjugated_if(true), Band::ALL, vh) } else { Ok(()) }
}
