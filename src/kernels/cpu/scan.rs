//! Running sums or products along each row. They are kept in double precision.

use super::scalar::{Scalar, for_wide};
use super::tiles::{TILE, Tile, run_of};
use crate::array::View;
use crate::cpu::Work;
use crate::error::Result;

fn run<T: Scalar>(work: &mut Work, x: &View, multiplies: bool, out: &View) -> Result {
    let (terms, target) = (x.to_read(work)?, out.to_replace(work)?);
    let (mut room, mut totals) =
        (vec![T::zero(); out.len().min(TILE.into()) as usize], vec![T::zero(); out.rows.min(TILE) as usize]);
    for tile in (0..out.batch.count).flat_map(|matrix| Tile::whole(matrix, out).tiles(x.crosses_rows())) {
        terms.load(tile, run_of(&mut room));
        for (row, total) in room[..tile.len()].chunks_exact_mut(tile.cols as usize).zip(&mut totals) {
            for (col, element) in (tile.col..).zip(row) {
                *total = match (col, multiplies) {
                    (0, _) => *element,
                    (_, true) => *total * *element,
                    (_, false) => *total + *element,
                };
                *element = *total;
            }
        }
        target.store(tile, run_of(&mut room));
    }
    Ok(())
}

/// outᵢⱼ ← xᵢ₀ + … + xᵢⱼ. `out` may be exactly `x`.
pub fn scan(work: &mut Work, x: &View, multiplies: bool, out: &View) -> Result {
    for_wide!(out.dtype, run(work, x, multiplies, out))
}
