//! The eigenvalues and eigenvectors of a Hermitian matrix.

use super::elements::{apply_to, replace_failed, room, spread};
use super::qr::Reflectors;
use super::scaling::{Scaled, rescale};
use super::tridiagonal::Tridiagonal;
use crate::array::{Band, Banded, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::linalg::condense::{WorkingCopy, condense};
use crate::kernels::linalg::{Rescale, small};
use crate::math::expression::convert;
use crate::shaders::formulas::arithmetic;

impl WorkingCopy {
    pub(super) fn new(work: &mut Work, matrix: View) -> Result<Self> {
        Ok(Self { reflectors: View::scratch(work, matrix.dtype, (matrix.rows, 2), matrix.batch.count)?, matrix })
    }

    /// out ← Qx for a real x, once the matrix has been condensed. Q leaves the first `skipped` rows alone.
    pub(super) fn reflect(&self, work: &mut Work, skipped: u32, x: &View, info: &View, out: &View) -> Result {
        let (dtype, n) = (self.matrix.dtype, self.matrix.rows);
        let (rows, reflectors) =
            (self.matrix.block(0, skipped, n - skipped, n - skipped), self.reflectors.row_range(0..n - skipped));
        apply_to(
            work,
            dtype,
            Band::ABOVE,
            arithmetic::PRODUCT.updating([spread(&reflectors.column_range(1..2), &rows)], [&rows]),
        )?;
        let mut vectors = x.clone();
        if dtype.is_complex() {
            vectors = room(work, dtype, x.shape(), x.batch.count)?;
            convert(work, x, &vectors)?;
        }
        let q = Reflectors { vectors: rows.transposed(), tau: reflectors.column_range(0..1) };
        q.apply(work, false, &vectors.row_range(skipped..n))?;
        replace_failed(work, &vectors, info, f64::NAN, out)
    }
}

/// Stores values that were found for a scaled matrix, or NaN if that has failed.
pub(super) fn store_values(work: &mut Work, values: &View, power: &View, info: &View, out: &View) -> Result {
    replace_failed(work, values, info, f64::NAN, values)?;
    rescale(work, values, Band::ALL, (power, Rescale::Divide), out)
}

/// `a` is one triangle. The values ascend, and the vectors are columns. `info` is a column that is not finite, or n + 1
/// if the method did not converge; the results are then NaN.
pub fn eigh(work: &mut Work, a: &Banded, values: &View, vectors: &View, info: &View) -> Result {
    let (whole, n) = (a.view.mirrored(a.band).hermitian_if(true), a.view.rows);
    if n == 1 || small::takes(work, whole.shape()) {
        return small::jacobi(work, &whole, values, vectors, None, info);
    }
    let Scaled { view, power } = Scaled::if_finite(work, &whole, info)?;
    let tridiagonal = Tridiagonal::new(work, values.dtype, n, whole.batch.count)?;
    let copies = [WorkingCopy::new(work, view)?];
    condense(work, &copies, &tridiagonal.diagonal(), &tridiagonal.couplings())?;
    let found = tridiagonal.solve(work, 0..vectors.cols, info, n + 1)?;
    store_values(work, &tridiagonal.diagonal(), &power, info, values)?;
    if vectors.is_empty() {
        return Ok(());
    }
    copies[0].reflect(work, 1, &found, info, vectors)
}
