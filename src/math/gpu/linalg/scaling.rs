//! Scales matrices by powers of two, which is exact, so that nothing overflows or underflows inside a factorisation.

use super::elements::{
    Sought, apply_to, find, largest, largest_of_rows, replace_failed, room, search, spread, word, words,
};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, read};
use crate::kernels::linalg::Rescale;
use crate::kernels::reduce::{Reduction, Terms, keep, reduce};
use crate::shaders::linalg::{LEVELS, POWERS, formulas, levels};

/// Where the largest element is brought.
#[derive(Clone, Copy)]
pub enum Range {
    /// To between 1 and 2, for methods that square the elements.
    Unit,
    /// Up to 1, but down only as far as it must go, which keeps the small elements of a graded matrix.
    Roomy,
    /// The same by an even power, whose square root is exact.
    RoomyEven,
}

/// A row-major copy in scratch memory that is 2^power times the true matrix.
#[derive(Clone)]
pub struct Scaled {
    pub view: View,
    /// One for each matrix, or a row with one for each column.
    pub power: View,
}

/// The power of a scale, which is one number, a row or a column; and what to do with that scale.
pub type Shift<'a> = (&'a View, Rescale);

/// out ← x after both shifts, within the band. They are made at once, so nothing overflows between them.
pub fn rescale_twice(work: &mut Work, x: &View, band: Band, [first, second]: [Shift; 2], out: &View) -> Result {
    let inputs = [read(x), spread(first.0, x), word(first.1 as i32), spread(second.0, x), word(second.1 as i32)];
    apply_to(work, x.dtype, band, formulas::RESCALED.writing(inputs, [out]))
}

pub fn rescale(work: &mut Work, x: &View, band: Band, shift: Shift, out: &View) -> Result {
    rescale_twice(work, x, band, [shift, (shift.0, Rescale::Not)], out)
}

/// out ← for each row of `a`, the power that brings it into the range once its columns are scaled by the vector
/// `powers`, which may be absent. Only exponents are added, so nothing overflows.
pub fn powers_of_rows(work: &mut Work, a: &View, powers: &View, range: Range, out: &View) -> Result {
    let terms = if powers.is_empty() { Terms::pairs(a, powers) } else { Terms::with_vector(a, powers) };
    let formula = levels::POWER_FOR_LEVEL.writing([Input::Value, word(range as i32)], [out]);
    reduce(work, search(Reduction::merged(&LEVELS, a.dtype, Dtype::U32)), &terms, &formula)
}

/// For each row of powers: the least, the greatest and their sum, as one element.
pub fn summarise_powers(work: &mut Work, powers: &View) -> Result<View> {
    let totals = View::scratch(work, Dtype::U32x4, (powers.rows, 1), powers.batch.count)?;
    reduce(work, search(Reduction::merged(&POWERS, Dtype::F32, Dtype::U32x4)), &Terms::of(powers), &keep(&totals))?;
    Ok(totals)
}

impl Scaled {
    fn new(work: &mut Work, a: &View, band: Band, power: View, count: u32) -> Result<Self> {
        let view = room(work, a.dtype, a.shape(), count)?;
        rescale(work, a, band, (&power, Rescale::Multiply), &view)?;
        Ok(Self { view, power })
    }

    /// By the largest of `sizes`, a vector.
    fn by_sizes(work: &mut Work, a: &View, band: Band, sizes: &View, range: Range) -> Result<Self> {
        let power = words(work, a.batch.count)?;
        let formula = formulas::SCALING_POWER.writing([Input::Value, word(range as i32)], [&power]);
        largest(work, &sizes.transposed(), Band::ALL, &formula)?;
        Self::new(work, a, band, power, a.batch.count)
    }

    /// Only the band is read and copied.
    pub fn whole(work: &mut Work, a: &View, band: Band, range: Range) -> Result<Self> {
        let sizes = largest_of_rows(work, a, band)?;
        Self::by_sizes(work, a, band, &sizes, range)
    }

    /// Each column by a power of its own. There are `count` copies, if `a` is shared by a batch.
    pub fn by_column(work: &mut Work, a: &View, range: Range, count: u32) -> Result<Self> {
        let power = View::scratch(work, Dtype::U32, (a.cols, 1), a.batch.count)?;
        let formula = formulas::SCALING_POWER.writing([Input::Value, word(range as i32)], [&power]);
        largest(work, &a.transposed(), Band::ALL, &formula)?;
        Self::new(work, a, Band::ALL, power.transposed(), count)
    }

    /// The same for `a` with each row scaled by its element of `row_powers`, which may be absent.
    pub fn by_column_after(work: &mut Work, a: &View, row_powers: &View, range: Range, count: u32) -> Result<Self> {
        let power = View::scratch(work, Dtype::U32, (a.cols, 1), count)?;
        powers_of_rows(work, &a.transposed(), row_powers, range, &power)?;
        let (view, power) = (room(work, a.dtype, a.shape(), count)?, power.transposed());
        let of_rows = if row_powers.is_empty() { (&power, Rescale::Not) } else { (row_powers, Rescale::Multiply) };
        rescale_twice(work, a, Band::ALL, [(&power, Rescale::Multiply), of_rows], &view)?;
        Ok(Self { view, power })
    }

    /// In `Range::Unit`. A matrix that is not finite fails at its first such column, and its copy has zeros.
    pub fn if_finite(work: &mut Work, a: &View, info: &View) -> Result<Self> {
        let sizes = largest_of_rows(work, &a.transposed(), Band::ALL)?;
        find(work, Sought::NotFinite, &sizes, &keep(info))?;
        let scaled = Self::by_sizes(work, a, Band::ALL, &sizes, Range::Unit)?;
        replace_failed(work, &scaled.view, info, 0.0, &scaled.view)?;
        Ok(scaled)
    }

    /// Stores the band at its true size.
    pub fn restore(&self, work: &mut Work, band: Band, out: &View) -> Result {
        rescale(work, &self.view, band, (&self.power, Rescale::Divide), out)
    }

    /// Stores LU or QR factors, of which only the upper triangle has the matrix's scale.
    pub fn restore_factors(&self, work: &mut Work, out: &View) -> Result {
        self.restore(work, Band::UPPER, out)?;
        rescale(work, &self.view, Band::BELOW, (&self.power, Rescale::Not), out)
    }
}
