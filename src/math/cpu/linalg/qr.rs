//! Householder's QR factorisation, and products with its Q, which is kept as reflectors in LAPACK's format.

use std::ops::Range as Columns;

use numerics::MatMut;

use super::converged;
use super::lu::in_panels;
use super::matrix::{Field, Matrix};
use super::scaling::{Range, negated};
use crate::array::Band;
use crate::error::Result;
use crate::math::cpu::substitution::Triangle;

/// A second try is narrow, or a matrix with many faults would be factored again for each.
const WIDEST_RETRY: usize = 32;

/// The most that are applied at once.
const BLOCK: usize = 32;

/// Q = H₀H₁…, where Hₖ = I − τₖvₖvₖᴴ, and vₖ is column k of `vectors` below the diagonal, with a 1 on it.
pub struct Reflectors<T> {
    pub vectors: Matrix<T>,
    pub tau: Vec<T>,
}

impl<T: Field> Reflectors<T> {
    /// Applies some of them at once to `c`, which has only the rows that they reach.
    fn apply_block(&self, which: Columns<usize>, adjoint: bool, c: MatMut<T>) -> Result {
        let mut v = self.vectors.block(which.start..self.vectors.rows, which.clone())?;
        v.keep(Band::LOWER);
        (0..v.cols).for_each(|k| v[(k, k)] = T::one());
        let mut weighted = v.copy()?;
        weighted.change(|_, k, x| {
            x.conjugate() * if adjoint { self.tau[which.start + k].conjugate() } else { self.tau[which.start + k] }
        });
        let (mut overlaps, mut shares) = (Matrix::zeros(v.cols, v.cols)?, Matrix::zeros(v.cols, c.ncols())?);
        T::multiply(overlaps.as_mut(), false, T::one(), weighted.as_ref().transpose(), v.as_ref());
        T::multiply(shares.as_mut(), false, T::one(), weighted.as_ref().transpose(), c.as_ref());
        Triangle { is_lower: adjoint, is_unit: true }.solve(overlaps.as_ref(), shares.as_mut());
        T::multiply(c, true, -T::one(), v.as_ref(), shares.as_ref());
        Ok(())
    }

    /// If `c` `is_identity`, the columns that a reflector leaves alone are skipped.
    fn apply_some(&self, which: Columns<usize>, adjoint: bool, c: &mut Matrix<T>, is_identity: bool) -> Result {
        // Setting a block up costs as much as applying it to as many columns as it has.
        let block = c.cols.clamp(1, BLOCK);
        let blocks = if c.cols == 0 { 0 } else { which.len().div_ceil(block) };
        (0..blocks).try_for_each(|step| {
            let first = which.start + block * if adjoint { step } else { blocks - 1 - step };
            let reached = c.as_mut().get_mut(first.., if is_identity { first } else { 0 }..);
            self.apply_block(first..which.end.min(first + block), adjoint, reached)
        })
    }

    /// c ← Qc or Qᴴc, where c has been scaled to about 1.
    pub fn apply(&self, adjoint: bool, c: &mut Matrix<T>) -> Result {
        self.apply_some(0..self.tau.len(), adjoint, c, false)
    }

    /// The first columns of Q, at least as many as there are reflectors.
    pub fn columns(&self, cols: usize) -> Result<Matrix<T>> {
        let mut q = Matrix::identity(self.vectors.rows, cols)?;
        self.apply_some(0..self.tau.len(), false, &mut q, true).map(|()| q)
    }

    /// The first rows of R.
    pub fn triangle(&self, rows: usize) -> Result<Matrix<T>> {
        let mut r = self.vectors.block(0..rows, 0..self.vectors.cols)?;
        r.keep(Band::UPPER);
        Ok(r)
    }
}

/// R is the upper triangle of the reflectors' matrix. Its columns are scaled by the powers, which come second.
///
/// faer passes over a column of which little is left beside the rows that are done. It never does that to the first of a
/// panel, so where it has, narrower panels are tried.
pub fn factor<T: Field>(mut a: Matrix<T>) -> Result<(Reflectors<T>, Vec<i32>)> {
    let (powers, rows, cols) = (a.scale_columns(&[], Range::Unit), a.rows, a.cols);
    let mut q = Reflectors { vectors: a, tau: Vec::new() };
    in_panels(rows.min(cols), [cols, WIDEST_RETRY], &mut |first, width| {
        let (end, mut panel) = (first + width, q.vectors.block(first..rows, first..first + width)?);
        let mut blocks = Matrix::zeros(T::qr_block(panel.rows, width), width)?;
        if converged(T::qr(panel.as_mut(), blocks.as_mut()))? != Some(width) && width > 1 {
            return Ok(false);
        }
        q.tau.extend((0..width).map(|k| T::real(1.0 / blocks[(k % blocks.rows, k)].re())));
        q.vectors.set_block(first, first, &panel);
        let mut rest = q.vectors.block(0..rows, end..cols)?;
        q.apply_some(first..end, true, &mut rest, false)?;
        q.vectors.set_block(0, end, &rest);
        Ok(true)
    })?;
    Ok((q, powers))
}

/// Gives R its true size again.
pub fn restore<T: Field>(factors: &mut Matrix<T>, powers: &[i32]) {
    factors.scale_triangle(Band::UPPER, &negated(powers), 0);
}

/// Turns each row of R, and its column of Q the other way, so that R's diagonal is real, as in NumPy.
pub fn make_diagonal_real<T: Field>(q: &mut Matrix<T>, r: &mut Matrix<T>) {
    for k in 0..r.rows.min(r.cols) {
        let element = r[(k, k)].wide();
        let size = libm::hypot(element.re, element.im).copysign(element.re);
        if size != 0.0 {
            (k + 1..r.cols).for_each(|col| r[(k, col)] *= T::of(element.conj() / size));
            q.column_mut(k).iter_mut().for_each(|x| *x *= T::of(element / size));
            r[(k, k)] = T::real(size);
        }
    }
}
