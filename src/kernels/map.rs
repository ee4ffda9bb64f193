//! Applies a formula to every element of a matrix, or of a band of it.

use super::formula::{read, scalar};
use super::{Factor, Formula};
use crate::array::{Band, Dtype, Tensor, View, for_elements};
use crate::engine::Work;
use crate::error::Result;
use crate::shaders::Source;
use crate::shaders::formulas::moves::SAME;

/// In f32 operations for an element. A formula that costs more gets one element to a thread; see `Map::of_cost`.
pub const MOST_COST_IN_PACKS: u32 = 400;

/// The settings of a map. `map` serves where the usual ones do. The processor needs only the first two.
pub struct Map {
    /// The type that the formula computes in.
    pub scalar: Dtype,
    pub band: Band,
    /// The elements that each thread takes.
    pub pack: u32,
    /// The files that the formula calls into, besides the arithmetic of `scalar`.
    pub sources: &'static [&'static Source],
    /// The formula's work for an element in f32 operations, where it is more than a few products.
    pub cost: u32,
    /// A row that the formula looks things up in, with `load_table(0u, j)`.
    pub table: Option<View>,
}

pub fn map(work: &mut Work, scalar: Dtype, formula: Formula) -> Result {
    Map::new(scalar).run(work, formula)
}

impl Map {
    /// Of every element, in packs of 16 bytes, which is the widest single access.
    pub fn new(scalar: Dtype) -> Self {
        Self { scalar, band: Band::ALL, pack: (16 / scalar.bytes().max(4)) as u32, sources: &[], cost: 0, table: None }
    }

    /// A pack repeats the formula's code, and its wide accesses gain nothing once arithmetic sets the speed.
    pub fn of_cost(scalar: Dtype, cost: u32, sources: &'static [&'static Source]) -> Self {
        let pack = if cost > MOST_COST_IN_PACKS { 1 } else { 4 };
        Self { pack, sources, cost, ..Self::new(scalar) }
    }

    pub fn run(mut self, work: &mut Work, mut formula: Formula) -> Result {
        if !formula.output().view.runs_along_rows() {
            formula.transpose();
            self.band = self.band.transposed();
        }
        if self.band == Band::ALL && formula.output().view.rows > 1 {
            formula.flatten();
        }
        self.along_rows(work, formula)
    }
}

/// Copies bit for bit, or converts between the formats of f32.
pub fn copy(work: &mut Work, from: &View, to: &View) -> Result {
    if from.dtype != to.dtype || from.dtype.is_narrow() || from.structure.is_special() {
        return map(work, from.dtype.computed(), SAME.writing([read(from)], [to]));
    }
    map(work, from.dtype.as_words(), SAME.writing([read(&from.as_words())], [&to.as_words()]))
}

/// The same for arrays of one shape, of any rank.
pub fn copy_elements(work: &mut Work, from: &Tensor, to: &Tensor) -> Result {
    let views = for_elements(&[to.clone(), from.clone()]);
    copy(work, &views[1], &views[0])
}

pub fn fill(work: &mut Work, out: &View, value: &Factor) -> Result {
    map(work, out.dtype.computed(), SAME.writing([scalar(value)], [out]))
}

/// A plain copy in scratch memory, in the same layout, whose lines start on whole packs.
pub fn duplicate(work: &mut Work, view: &View) -> Result<View> {
    if !view.runs_along_rows() && view.cols > 1 {
        return Ok(duplicate(work, &view.transposed())?.transposed());
    }
    let padded = view.cols.next_multiple_of(if view.cols > 16 { 4 } else { 1 });
    let twin =
        View::scratch(work, view.dtype, (view.rows, padded), view.batch.count)?.block(0, 0, view.rows, view.cols);
    copy(work, view, &twin)?;
    Ok(twin)
}
