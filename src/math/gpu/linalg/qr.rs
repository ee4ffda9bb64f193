//! Householder's QR factorisation, and products with its Q, which is kept as reflectors in LAPACK's format.

use std::ops::Range as Columns;

use super::by_halves;
use super::elements::{apply, identity, product, room, spread, taken_from};
use super::scaling::{Range, Scaled};
use crate::array::{Band, Banded, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::formula::{Input, read};
use crate::kernels::linalg::{panels, small};
use crate::math::solve::solve;
use crate::shaders::linalg::formulas;
use crate::tuning::Choice;

/// Q = H₀H₁…, where Hₖ = I − τₖvₖvₖᴴ, and vₖ is column k of `vectors` below the diagonal, with a 1 on it.
pub struct Reflectors {
    pub vectors: View,
    pub tau: View,
}

/// How many are applied at once. The products grow quicker with that, and the triangular solve between them slower.
fn block(work: &Work, dtype: Dtype) -> u32 {
    work.tuning.choose(Choice::LinalgBlock, if dtype.is_double() { 128 } else { 256 })
}

impl Reflectors {
    /// Applies some of them at once, to the rows of `c` that they reach. Their product is I − V·(I + S)⁻¹·D·Vᴴ, where
    /// D is τ as a diagonal and S the part of D·VᴴV above the diagonal. Its adjoint takes conj(τ), and the part below.
    fn apply_block(&self, work: &mut Work, which: Columns<u32>, adjoint: bool, c: &View) -> Result {
        let stored = self.vectors.row_range(which.start..c.rows).column_range(which.clone());
        let (c, dtype, count) = (c.row_range(which.start..c.rows), c.dtype, stored.batch.count);
        let (v, weighted) = (room(work, dtype, stored.shape(), count)?, room(work, dtype, stored.shape(), count)?);
        let tau = self.tau.row_range(which).transposed().conjugated_if(adjoint);
        let inputs = [read(&stored), spread(&tau, &stored), Input::Row, Input::Column];
        apply(work, dtype, formulas::REFLECTOR_ELEMENT.writing(inputs, [&v, &weighted]))?;
        let overlaps = room(work, dtype, (v.cols, v.cols), count)?;
        product(work, &weighted.transposed(), &v, true, Formula::store(&overlaps))?;
        let shares = room(work, dtype, (v.cols, c.cols), c.batch.count)?;
        product(work, &weighted.transposed(), &c, true, Formula::store(&shares))?;
        let band = if adjoint { Band::LOWER } else { Band::UPPER };
        solve(work, &Banded { view: overlaps.unit_if(true), band }, &shares)?;
        product(work, &v, &shares, true, taken_from(&c))
    }

    /// If `c` `is_identity`, the columns that a reflector leaves alone are skipped.
    fn apply_all(&self, work: &mut Work, adjoint: bool, c: &View, is_identity: bool) -> Result {
        let (count, block) = (self.tau.rows, block(work, c.dtype));
        if count == 0 || c.is_empty() {
            return Ok(());
        }
        if small::takes(work, c.shape()) {
            return small::reflect(work, &self.vectors, &self.tau, adjoint, c);
        }
        let blocks = count.div_ceil(block);
        (0..blocks).try_for_each(|step| {
            let first = block * if adjoint { step } else { blocks - 1 - step };
            let reached = c.column_range(if is_identity { first } else { 0 }..c.cols);
            self.apply_block(work, first..count.min(first + block), adjoint, &reached)
        })
    }

    /// c ← Qc or Qᴴc, where c has been scaled to about 1.
    pub fn apply(&self, work: &mut Work, adjoint: bool, c: &View) -> Result {
        self.apply_all(work, adjoint, c, false)
    }

    /// out ← Qc or Qᴴc, for any c.
    pub fn multiply(&self, work: &mut Work, adjoint: bool, c: &View, out: &View) -> Result {
        let scaled = Scaled::by_column(work, c, Range::Unit, out.batch.count)?;
        self.apply(work, adjoint, &scaled.view)?;
        scaled.restore(work, Band::ALL, out)
    }

    /// The first columns of Q, at least as many as there are reflectors.
    pub fn columns(&self, work: &mut Work, cols: u32) -> Result<View> {
        let q = identity(work, self.vectors.dtype, (self.vectors.rows, cols), self.vectors.batch.count)?;
        self.apply_all(work, false, &q, true)?;
        Ok(q)
    }
}

/// R is the upper triangle of the first result, and each of its columns is scaled.
pub fn factor(work: &mut Work, a: &View) -> Result<(Scaled, Reflectors)> {
    let (steps, count) = (a.rows.min(a.cols), a.batch.count);
    let tau = View::scratch(work, a.dtype, (steps, 1), count)?;
    if small::takes(work, a.shape()) {
        let (view, power) =
            (room(work, a.dtype, a.shape(), count)?, View::scratch(work, Dtype::U32, (1, a.cols), count)?);
        small::qr(work, a, &view, &power, &tau)?;
        return Ok((Scaled { view: view.clone(), power }, Reflectors { vectors: view, tau }));
    }
    let scaled = Scaled::by_column(work, a, Range::Unit, count)?;
    let (qr, q) = (&scaled.view, Reflectors { vectors: scaled.view.clone(), tau });
    let widths = [panels::qr_width(work, a), block(work, a.dtype)];
    by_halves(work, 0..steps, widths, &|work, cols| panels::qr(work, qr, cols, &q.tau), &|work, done, next| {
        q.apply_block(work, done, true, &qr.column_range(next))
    })?;
    q.apply(work, true, &qr.column_range(steps..a.cols))?;
    Ok((scaled, q))
}

/// Makes the columns of a square matrix orthonormal, in order, changing each as little as the earlier ones allow. A
/// column of zeros gets a direction that is left over.
pub fn orthonormalise(work: &mut Work, a: &View, out: &View) -> Result {
    let (r, reflectors) = factor(work, a)?;
    let q = reflectors.columns(work, a.cols)?;
    apply(work, a.dtype, formulas::TURNED_LIKE.writing([spread(&r.view.diagonal().transposed(), &q), read(&q)], [out]))
}
