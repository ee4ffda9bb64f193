//! Goes along the rows of a matrix, or of an expression, for the functions that make one number of each.

use super::Operand;
use super::evaluator::{Evaluator, Steps};
use super::scalar::{Complex, Real, Scalar};
use super::sums::{LANES, Sum};
use super::tiles::{Run, TILE, Tile, each, run_of};
use crate::array::{Dtype, View};
use crate::cpu::Work;
use crate::error::Result;

/// Tiles that are added up plainly before their sums go into exact ones.
const TILES_AT_A_TIME: u32 = 64;
const STORED_TOGETHER: u32 = 4;

/// The elements to reduce.
#[derive(Clone)]
pub struct Terms {
    /// It tells the shape and which way memory runs.
    pub a: Operand,
    pub steps: Steps,
}

impl Terms {
    pub fn of(a: &View) -> Self {
        let mut steps = Steps::new(a.dtype.widened(Dtype::F32));
        steps.load(a);
        Self { a: a.into(), steps }
    }

    /// The real and the imaginary parts of complex terms, or else the terms themselves.
    pub fn parts(&self) -> Vec<Self> {
        let part = |name| {
            let mut part = self.clone();
            part.steps.apply(name, self.steps.last(), self.steps.last());
            part
        };
        if self.steps.is_complex() { vec![part("re"), part("im")] } else { vec![self.clone()] }
    }
}

/// Real terms, in rows that are called lines here. A *strip* is a tile of some whole lines.
pub struct Lines<'a, R> {
    terms: &'a Terms,
    evaluator: Evaluator<'a, R>,
}

impl<'a, R: Real> Lines<'a, R>
where
    Complex<R>: Scalar,
{
    pub fn new(work: &mut Work, terms: &'a Terms) -> Result<Self> {
        Ok(Self { terms, evaluator: Evaluator::new(work, &terms.steps, terms.a.view.len())? })
    }

    /// Gives `visit` each line's terms in order, a run at a time, with the line's place in the strip and the run's in the line.
    pub fn visit(&self, strip: Tile, visit: &mut dyn FnMut(usize, u32, Run<R>)) {
        for tile in strip.tiles(self.terms.a.view.crosses_rows()) {
            let runs = self.evaluator.run(tile, None).chunks_exact(tile.cols as usize);
            ((tile.row - strip.row) as usize..).zip(runs).for_each(|(line, run)| visit(line, tile.col, run));
        }
    }

    /// For `is_careful`, see `Sum::add_run`.
    pub fn sums(&self, work: &mut Work, strip: Tile, is_careful: bool) -> Result<Vec<Sum>> {
        let mut sums = vec![Sum::default(); strip.rows as usize];
        if strip.rows > 1 && (self.terms.a.view.crosses_rows() || (strip.cols as usize) < LANES) {
            let turned = self.terms.steps.transposed();
            add_across(
                &Evaluator::<R>::new(work, &turned, strip.len() as u64)?,
                strip.transposed(),
                is_careful,
                &mut sums,
            );
        } else {
            self.visit(strip, &mut |line, _, run| sums[line].add_run(run, is_careful));
        }
        Ok(sums)
    }
}

/// For lines that lie side by side, as the columns of `strip`. SIMD then adds to several of them at once.
fn add_across<R: Real>(evaluator: &Evaluator<R>, strip: Tile, is_careful: bool, sums: &mut [Sum])
where
    Complex<R>: Scalar,
{
    let height = (TILE / strip.cols).min(strip.rows).max(1);
    let mut room = vec![R::zero(); (height * strip.cols) as usize];
    let mut add = |terms: Run<R>| {
        for row in terms.chunks_exact(strip.cols as usize) {
            sums.iter_mut().zip(row).for_each(|(sum, term)| sum.add(term.get().re()));
        }
    };
    for group in strip.cut(height * TILES_AT_A_TIME, strip.cols) {
        room.fill(R::zero());
        let quick = run_of(&mut room);
        let mut tiles = group.cut(height, strip.cols).filter(|_| !is_careful);
        while let Some(tile) = tiles.next() {
            // Terms that are in an array as they are can be added from several tiles in one loop.
            let stored = |at: u32| evaluator.stored(Tile { row: tile.row + at * height, ..tile });
            let has_more = tile.row + STORED_TOGETHER * height <= group.row + group.rows;
            let own = &quick[..tile.len()];
            if let Some([Some(a), Some(b), Some(c), Some(d)]) = has_more.then(|| [0, 1, 2, 3].map(stored)) {
                each(own, [own, a, b, c, d], |[sum, a, b, c, d]| sum + ((a + b) + (c + d)));
                tiles.nth(STORED_TOGETHER as usize - 2);
            } else {
                each(own, [own, evaluator.run(tile, None)], |[sum, term]| sum + term);
            }
        }
        match !is_careful && quick.iter().all(|sum| sum.get().is_finite()) {
            true => add(quick),
            false => group.cut(height, strip.cols).for_each(|tile| add(evaluator.run(tile, None))),
        }
    }
}

/// Stores what `totals` gives for each strip of the terms. `out` has an element for each line.
pub fn reduce(
    work: &mut Work,
    terms: &Terms,
    out: &View,
    totals: &dyn Fn(&mut Work, Tile) -> Result<Vec<f64>>,
) -> Result {
    let row = out.transposed();
    let target = row.to_replace(work)?;
    for matrix in 0..out.batch.count {
        for first in (0..out.rows).step_by(TILE as usize) {
            let strip = Tile { row: first, rows: TILE.min(out.rows - first), ..Tile::whole(matrix, &terms.a.view) };
            target.store(Tile::of_row(matrix, 0, first..first + strip.rows), run_of(&mut totals(work, strip)?));
        }
    }
    Ok(())
}
