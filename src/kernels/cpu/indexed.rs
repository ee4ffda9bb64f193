//! Checks indices, and gathers and scatters rows by them.

use std::cell::Cell;

use super::Bounds;
use super::elements::Elements;
use super::scalar::{Scalar, for_dtype};
use super::sums::Sum;
use super::tiles::{Run, TILE, Tile, run_of};
use crate::array::{Dtype, View};
use crate::cpu::{Work, filled};
use crate::error::Result;

/// Gives `visit` each tile of a view with its elements.
fn for_each_tile(elements: Elements, visit: &mut dyn FnMut(Tile, &mut [f64])) {
    let (view, mut room) = (elements.view, vec![0.0; elements.view.len().min(TILE.into()) as usize]);
    for tile in (0..view.batch.count).flat_map(|matrix| Tile::whole(matrix, view).tiles(false)) {
        elements.load(tile, run_of(&mut room));
        visit(tile, &mut room[..tile.len()]);
    }
}

impl Bounds {
    /// None for an index that stands for none, or is out of range, which is reported.
    #[inline]
    pub fn checked(self, work: &mut Work, index: f64) -> Option<u32> {
        let index = index as u32;
        if index >= self.count && !(self.allows_none && index == u32::MAX) {
            work.report(&|| self.refusal(index.into(), 0.0));
        }
        (index < self.count).then_some(index)
    }

    pub fn check(self, work: &mut Work, indices: &View) -> Result {
        let indices = indices.to_read(work)?;
        for_each_tile(indices, &mut |_, some| some.iter().for_each(|&index| _ = self.checked(work, index)));
        Ok(())
    }

    /// The indices that numbers stand for. If it `wraps`, negative ones count from the end.
    pub fn indices_of(self, work: &mut Work, numbers: &View, wraps: bool) -> Result<View> {
        if numbers.dtype == Dtype::U32 {
            return Ok(numbers.clone());
        }
        let (out, count) =
            (View::scratch(work, Dtype::U32, numbers.shape(), numbers.batch.count)?, f64::from(self.count));
        let (given, target, lowest) = (numbers.to_read(work)?, out.to_replace(work)?, if wraps { -count } else { 0.0 });
        for_each_tile(given, &mut |tile, some| {
            for number in some.iter_mut() {
                if number.fract() != 0.0 || !(lowest..count).contains(number) {
                    work.report(&|| self.refusal(*number, lowest));
                    *number = 0.0;
                }
                *number += if *number < 0.0 { count } else { 0.0 };
            }
            target.store(tile, run_of(some));
        });
        Ok(out)
    }
}

fn gather_as<T: Scalar>(work: &mut Work, [table, indices, out]: [&View; 3], bounds: Bounds) -> Result {
    // A long row that has one index is moved whole.
    let moves_rows = indices.cols == 1 && out.cols >= 8 && !table.crosses_rows() || table.dtype.has_blocks();
    let spread = indices.broadcast(out.shape());
    let (source, picks, target) = (table.to_read(work)?, spread.to_read(work)?, out.to_replace(work)?);
    let (size, height) = (out.len().min(TILE.into()) as usize, if moves_rows { 1 } else { TILE / out.cols.min(TILE) });
    let (mut places, values) = (vec![0.0; size], vec![Cell::new(T::zero()); size]);
    for tile in (0..out.batch.count).flat_map(|matrix| Tile::whole(matrix, out).cut(height, TILE)) {
        if moves_rows {
            match bounds.checked(work, picks.at(tile.matrix, tile.row, 0)) {
                Some(row) => source.load(Tile { row, ..tile }, &values),
                None => values.iter().for_each(|value| value.set(T::zero())),
            }
        } else {
            let places = picks.get(tile, run_of(&mut places));
            for ((place, value), col) in places.iter().zip(&values).zip((tile.col..tile.col + tile.cols).cycle()) {
                value.set(bounds.checked(work, place.get()).map_or(T::zero(), |row| source.at(tile.matrix, row, col)));
            }
        }
        target.store(tile, &values);
    }
    Ok(())
}

/// `indices` has one for each row of `out`, or one for each element. `bounds` are those of the table's rows. An index that
/// stands for none gives zeros.
pub fn gather(work: &mut Work, table: &View, indices: &View, bounds: Bounds, out: &View) -> Result {
    if out.is_empty() { Ok(()) } else { for_dtype!(out.dtype, gather_as(work, [table, indices, out], bounds)) }
}

/// Gives `visit` each piece of a row of x whose index is in range: where it goes in the table, and its elements.
fn for_each_piece(
    work: &mut Work,
    [x, indices]: [&View; 2],
    bounds: Bounds,
    visit: &mut dyn FnMut(Tile, Run<f64>),
) -> Result {
    let (source, picks, mut spare) =
        (x.to_read(work)?, indices.to_read(work)?, vec![0.0; x.len().min(TILE.into()) as usize]);
    for_each_tile(picks, &mut |picked, places| {
        for tile in (Tile { cols: x.cols, ..picked }).tiles(false) {
            let pieces = source.get(tile, run_of(&mut spare)).chunks_exact(tile.cols as usize);
            for (piece, &place) in pieces.zip(&places[(tile.row - picked.row) as usize..]) {
                bounds.checked(work, place).inspect(|&row| visit(Tile { row, rows: 1, ..tile }, piece));
            }
        }
    });
    Ok(())
}

/// All are real. Each sum is rounded once.
pub fn scatter(work: &mut Work, x: &View, indices: &View, bounds: Bounds, table: &View, accumulate: bool) -> Result {
    if x.is_empty() {
        return Ok(());
    }
    let target = table.to_update(work)?;
    if !accumulate {
        return for_each_piece(work, [x, indices], bounds, &mut |tile, piece| target.store(tile, piece));
    }
    // Each row of the table that is met gets the next row of `sums`.
    const NO_SUMS: u32 = u32::MAX;
    let (width, mut slots, mut used) = (x.cols as usize, filled(table.rows as usize, NO_SUMS)?, 0);
    let mut sums = filled(table.rows.min(x.rows) as usize * width, Sum::default())?;
    for_each_piece(work, [x, indices], bounds, &mut |tile, piece| {
        let slot = &mut slots[tile.row as usize];
        if *slot == NO_SUMS {
            (*slot, used) = (used, used + 1);
        }
        sums[*slot as usize * width + tile.col as usize..]
            .iter_mut()
            .zip(piece)
            .for_each(|(sum, term)| sum.add(term.get()));
    })?;
    let mut values = target.new_row()?;
    for (row, &slot) in (0..).zip(&slots).filter(|(_, slot)| **slot != NO_SUMS) {
        target.load_row((0, row), &mut values);
        for (value, sum) in values.iter_mut().zip(&mut sums[slot as usize * width..]) {
            sum.add(*value);
            *value = if table.dtype == Dtype::U32 { sum.low_word().into() } else { sum.over(1.0) };
        }
        target.store_row((0, row), &mut values);
    }
    Ok(())
}
