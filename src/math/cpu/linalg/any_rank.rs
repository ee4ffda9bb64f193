//! `lstsq`, `pinv` and `matrixRank`. Unless the matrix is wide, QR first makes it a triangle. If that is clearly of full
//! rank, substitution gives the answer. Only otherwise is its SVD needed.

use super::matrix::{Field, Matrix};
use super::qr::{self, Reflectors};
use super::scaling::{Range, is_level, negated};
use super::spectra::{Spectrum, svd};
use super::{Status, for_each_matrix, served_by, shortest};
use crate::array::{Dtype, View};
use crate::cpu::Work;
use crate::error::Result;
use crate::kernels::scalar::for_wide;
use crate::math::conventions::{MARGIN, Wanted, default_rcond};
use crate::math::cpu::substitution::Triangle;

fn frobenius_norm<T: Field>(a: &Matrix<T>) -> f64 {
    a.elements.iter().map(|x| x.wide().norm_sqr()).sum::<f64>().sqrt()
}

/// Whether it is certain that no singular value of a triangle is below `rcond` times the largest.
fn has_full_rank<T: Field>(r: &Matrix<T>, rcond: f64) -> Result<bool> {
    let mut inverse = Matrix::identity(r.rows, r.rows)?;
    Triangle::UPPER.solve(r.as_ref(), inverse.as_mut());
    Ok(frobenius_norm(r) * frobenius_norm(&inverse) < MARGIN / rcond)
}

/// A matrix, as far as it has been taken apart.
struct System<T> {
    q: Option<Reflectors<T>>,
    /// R, or without Q the matrix itself. Its columns are scaled by `powers`.
    core: Matrix<T>,
    powers: Vec<i32>,
    /// That of `core`, unless its rank is clearly full. The values that do not count are zeros.
    spectrum: Option<Spectrum<T>>,
}

impl<T: Field> System<T> {
    fn new(mut a: Matrix<T>, view: &View, rcond: Option<f64>, wants_vectors: bool) -> Result<Self> {
        let mut levels = a.levels_of_columns(&[]);
        let highest = levels.iter().copied().max().unwrap_or(0);
        // A column of zeros has no scale of its own. It gets the least power, so that noise in its unknown stays small.
        levels.iter_mut().filter(|level| rcond.is_some() || !is_level(**level)).for_each(|level| *level = highest);
        let powers: Vec<i32> = levels.into_iter().map(|level| Range::Unit.power_for(level)).collect();
        a.scale(&[], &powers, 0);
        let (usual, mut q) = (default_rcond(view), None);
        if a.rows >= a.cols {
            let (reflectors, own_powers) = qr::factor(a)?;
            a = reflectors.triangle(powers.len())?;
            qr::restore(&mut a, &own_powers);
            q = Some(reflectors);
        }
        if q.is_some() && has_full_rank(&a, rcond.unwrap_or(0.0).max(usual))? {
            return Ok(Self { q, core: a, powers, spectrum: None });
        }
        let mut spectrum = svd(a.copy()?, [if wants_vectors { a.rows } else { 0 }; 2])?;
        let cutoff = spectrum.values[0] * rcond.unwrap_or(usual);
        spectrum.values.iter_mut().filter(|value| **value <= cutoff).for_each(|value| *value = 0.0);
        Ok(Self { q, core: a, powers, spectrum: Some(spectrum) })
    }

    fn rank(&self) -> usize {
        self.spectrum
            .as_ref()
            .map_or(self.core.rows, |spectrum| spectrum.values.iter().filter(|&&value| value != 0.0).count())
    }

    fn status(&self) -> Status {
        self.spectrum.as_ref().map_or(0, |spectrum| spectrum.status)
    }

    /// For right-hand sides that have been multiplied by Qᴴ, and whose columns were scaled by `of_sides`.
    fn solve(&self, mut b: Matrix<T>, of_sides: &[i32], dtype: Dtype) -> Result<Matrix<T>> {
        if let Some(spectrum @ Spectrum { values, left, right, .. }) = &self.spectrum {
            let mut c = left.adjoint()?.times(&b)?;
            c.change(|row, _, x| if values[row] == 0.0 { T::zero() } else { T::of(x.wide() / values[row]) });
            b = right.times(&c)?;
            if spectrum.status == 0 && self.powers.iter().any(|&power| power != self.powers[0]) {
                shortest::shorten(spectrum, &self.powers, dtype, &c, &mut b)?;
            }
        } else {
            Triangle::UPPER.solve(self.core.as_ref(), b.as_mut());
        }
        b.scale(&self.powers, &negated(of_sides), 0);
        Ok(b)
    }
}

fn find<T: Field>(work: &mut Work, a: &View, rcond: Option<f64>, wanted: Wanted, info: &View, out: &View) -> Result {
    for_each_matrix(work, a, info, &|work, matrix| {
        let wants_vectors = !matches!(wanted, Wanted::Rank) && !out.is_empty();
        let system = System::<T>::new(Matrix::read(work, a, matrix)?, a, rcond, wants_vectors)?;
        let order = system.core.rows;
        for matrix in served_by(a, matrix, out).filter(|_| !out.is_empty()) {
            let (sides, powers) = match (wanted, &system.q) {
                (Wanted::Rank, _) => {
                    out.to_replace(work)?.set(matrix, 0, 0, system.rank() as f64);
                    continue;
                }
                (Wanted::Inverse, Some(q)) => (q.columns(order)?.adjoint()?, Vec::new()),
                (Wanted::Inverse, None) => (Matrix::identity(order, order)?, Vec::new()),
                (Wanted::Solution(b), q) => {
                    let mut sides = Matrix::read(work, b, matrix)?;
                    let powers = sides.scale_columns(&[], Range::Unit);
                    q.as_ref().map_or(Ok(()), |q| q.apply(true, &mut sides))?;
                    (sides.block(0..order, 0..sides.cols)?, powers)
                }
            };
            system.solve(sides, &powers, a.dtype)?.write(work, out, matrix)?;
        }
        Ok(system.status())
    })
}

/// A singular value counts if it is more than `rcond` times the largest. Without `rcond`, each column is brought to one
/// size first, so that its unit has no say. `out` may be empty.
pub fn of_any_rank(work: &mut Work, a: &View, rcond: Option<f64>, wanted: Wanted, info: &View, out: &View) -> Result {
    for_wide!(a.dtype, find(work, a, rcond, wanted, info, out))
}
