//! Multiplies a matrix by a vector.

use super::Formula;
use super::gemm::{Product, gemm};
use super::map::map;
use super::scalar::{Scalar, for_wide};
use super::tiles::{Tile, run_of};
use crate::array::{Band, Banded, View};
use crate::cpu::Work;
use crate::error::Result;
use crate::kernels::elements::Elements;

/// Σ aᵢⱼxⱼ over the elements that row i has in the band. `spare` has room for a row.
pub fn row_product<T: Scalar>(a: Elements, band: Band, (matrix, row): (u32, u32), x: &[T], spare: &mut [T]) -> T {
    let cols = band.columns(row, a.view.cols);
    if cols.is_empty() {
        return T::zero();
    }
    let terms = a.get(Tile::of_row(matrix, row, cols.clone()), run_of(spare)).iter().zip(&x[cols.start as usize..]);
    terms.fold(T::zero(), |sum, (element, &factor)| sum + element.get() * factor)
}

fn within_band<T: Scalar>(work: &mut Work, Banded { view, band }: &Banded, x: &View, formula: &Formula) -> Result {
    let values = View::scratch(work, T::DTYPE, (view.rows, 1), 1)?;
    let (a, vector, target) = (view.to_read(work)?, x.to_read(work)?.to_vec::<T>(0)?, values.to_replace(work)?);
    let mut spare = a.new_row()?;
    (0..view.rows).for_each(|row| target.set(0, row, 0, row_product(a, *band, (0, row), &vector, &mut spare)));
    map(work, x.dtype, formula.clone().given(&values))
}

/// Gives each element of Ax to the formula.
pub fn multiply(work: &mut Work, a: &Banded, x: &View, formula: &Formula) -> Result {
    if a.band == Band::ALL {
        return gemm(work, Product::new(x.dtype, &a.view, x), formula.clone());
    }
    for_wide!(x.dtype, within_band(work, a, x, formula))
}

/// The same for a symmetric or Hermitian matrix, of which the part `stored` exists.
pub fn symv(work: &mut Work, a: &View, stored: Band, x: &View, formula: &Formula) -> Result {
    multiply(work, &Banded { view: a.mirrored(stored).hermitian_if(true), band: stored.mirrored() }, x, formula)
}
