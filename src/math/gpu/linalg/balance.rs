//! LU for square matrices whose rows and columns may be in any units. Partial pivoting compares the elements of different
//! rows, so those must be of one scale first. The columns are evened too, so that the pivots can be compared.
//!
//! A matrix that is not tame gets the best of three scalings. Each ends by evening the rows and then the columns, which
//! leaves no element above 2. So the one with the greatest sum of powers leaves the greatest determinant, and is taken as the
//! best conditioned. They start from:
//!
//! 1. the matrix as it is, which undoes any scaling of the rows;
//! 2. its columns evened, which undoes any of those;
//! 3. the scaling that brings the exponents of all elements but zeros nearest to 0 (Curtis and Reid's). That undoes both at
//!    once even in a sparse matrix, but tiny elements can mislead it.

use super::elements::{any_bits, apply, copy_band, fill_with, room, search, spread, word, words};
use super::scaling::{Range, Scaled, powers_of_rows, rescale_twice, summarise_powers};
use super::triangles::Triangles;
use super::{lu, trust};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, read};
use crate::kernels::linalg::{Rescale, panels, small};
use crate::kernels::reduce::{Reduction, Terms, reduce};
use crate::kernels::status::unless_set;
use crate::kernels::tasks::BALANCING_SWEEPS;
use crate::math::conventions::LOST_MULTIPLIER;
use crate::shaders::linalg::{MEAN_LEVELS, balance, formulas};

/// The factors of a matrix whose element (i, j) was multiplied by 2^(powers[0, i] + powers[1, j]).
pub struct Balanced {
    pub factors: View,
    pub powers: View,
    pub pivots: View,
}

fn vector(powers: &View, row: u32) -> View {
    powers.row_range(row..row + 1).transposed()
}

/// Moves the powers of the rows, and then those of the columns, towards making each line's mean exponent 0.
fn centre(work: &mut Work, [a, turned]: [&View; 2], [rows, columns]: [&View; 2], sweep: u32) -> Result {
    let reduction = search(Reduction::merged(&MEAN_LEVELS, a.dtype, Dtype::U32x2));
    for (lines, own, others) in [(a, rows, columns), (turned, columns, rows)] {
        let formula = balance::CENTRING_POWER.updating([Input::Value, word(sweep as i32)], [own]);
        reduce(work, reduction, &Terms::with_vector(lines, others), &formula)?;
    }
    Ok(())
}

/// `spare` is memory of a's shape.
fn choose_powers(work: &mut Work, a: &View, spare: &View, out: &View) -> Result {
    // With a copy in the other layout, columns lie along memory as rows do, and take one dispatch where they took two.
    let copy = if a.runs_along_rows() { spare.transposed() } else { spare.clone() };
    copy_band(work, a, Band::ALL, &copy)?;
    let (a, turned) = &if a.runs_along_rows() { (a.clone(), copy.transposed()) } else { (copy, a.transposed()) };
    let (real, count) = (a.dtype.real(), a.batch.count);
    // For each candidate: the powers of the rows, and those of the columns.
    let all = View::scratch(work, Dtype::U32, (6, a.rows), count)?;
    let [rows, columns] = [0, 1].map(|side| [0, 2, 4].map(|candidate| vector(&all, candidate + side)));
    let even =
        |work: &mut Work, lines: &View, given: &View, own: &View| powers_of_rows(work, lines, given, Range::Unit, own);
    fill_with(work, &all, 0.0)?;
    even(work, a, &columns[0], &rows[0])?;
    even(work, turned, &rows[1], &columns[1])?;
    let (ranges, is_tame) = (summarise_powers(work, &all)?, words(work, count)?);
    let [of_rows, of_columns] = [0, 3].map(|at| ranges.row_range(at..at + 1));
    apply(work, real, balance::TAME_POWER.writing([spread(&of_rows, out), Input::Row], [out]))?;
    apply(work, real, balance::TAMENESS.writing([read(&of_rows), read(&of_columns)], [&is_tame]))?;

    unless_set(work, &is_tame, &|work| {
        (0..BALANCING_SWEEPS).try_for_each(|sweep| centre(work, [a, turned], [&rows[2], &columns[2]], sweep))?;
        (1..3).try_for_each(|at| even(work, a, &columns[at], &rows[at]))?;
        [0, 2].into_iter().try_for_each(|at| even(work, turned, &rows[at], &columns[at]))?;
        let sums = summarise_powers(work, &all.arranged((3, 2 * a.rows), (2 * all.row_stride, 1)))?;
        let [first, second, third] = [0, 2, 4].map(|at| read(&all.row_range(at..at + 2)));
        let [of_first, of_second, of_third] = [0, 1, 2].map(|at| spread(&sums.row_range(at..at + 1), out));
        apply(work, real, balance::BEST_POWER.writing([first, second, third, of_first, of_second, of_third], [out]))
    })
}

impl Balanced {
    /// If it `judges`, a pivot that is only rounding error fails as one of zero does.
    pub fn factor(work: &mut Work, a: &View, judges: bool, info: &View) -> Result<Self> {
        let pivots = View::scratch(work, Dtype::U32, (a.rows, 1), a.batch.count)?;
        Self::factor_with(work, a, pivots, judges, info)
    }

    fn factor_with(work: &mut Work, a: &View, pivots: View, judges: bool, info: &View) -> Result<Self> {
        let factors = room(work, a.dtype, a.shape(), a.batch.count)?;
        let powers = View::scratch(work, Dtype::U32, (2, a.rows), a.batch.count)?;
        if small::takes(work, a.shape()) {
            small::careful_lu(work, a, [&factors, &powers, &pivots, info], judges)?;
            return Ok(Self { factors, powers, pivots });
        }
        choose_powers(work, a, &factors, &powers)?;
        let shifts = [(&vector(&powers, 0), Rescale::Multiply), (&powers.row_range(1..2), Rescale::Multiply)];
        rescale_twice(work, a, Band::ALL, shifts, &factors)?;
        lu::factor_in_place(work, &factors, &pivots, info)?;
        if judges {
            trust::check_lu(work, &factors, info)?;
        }
        Ok(Self { factors, powers, pivots })
    }

    pub fn triangles(&self) -> Triangles {
        let scaled = Scaled { view: self.factors.clone(), power: vector(&self.powers, 1) };
        Triangles { row_powers: vector(&self.powers, 0), ..lu::triangles(&scaled, &self.pivots) }
    }
}

/// out ← the factors of A itself, with the pivots that balancing it gives
pub fn factor_into(work: &mut Work, a: &View, out: &View, pivots: &View, info: &View) -> Result {
    if small::takes(work, a.shape()) {
        return small::careful_lu(work, a, [out, &a.absent(Dtype::U32), pivots, info], true);
    }
    let Balanced { factors, powers, .. } = Balanced::factor_with(work, a, pivots.clone(), true, info)?;
    let of_rows = vector(&powers, 0);
    panels::exchange(work, &of_rows, pivots, 0..a.rows, false)?;
    let (own, of_pivot) = (|| spread(&of_rows, a), || spread(&of_rows.transposed(), a));
    let inputs = [read(&factors), Input::Row, Input::Column, own(), of_pivot(), spread(&powers.row_range(1..2), a)];
    apply(work, a.dtype, balance::UNBALANCED.writing(inputs, [out]))?;
    let losses = |flags: &View| {
        balance::LOSS_OF.writing([read(&factors), Input::Row, Input::Column, own(), of_pivot()], [flags])
    };
    let code = word((a.rows + LOST_MULTIPLIER) as i32);
    any_bits(work, a, &losses, &formulas::WITH_FAILURE.updating([Input::Value, code], [info]))
}
