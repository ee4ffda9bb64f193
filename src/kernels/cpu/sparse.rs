//! Multiplies by a sparse matrix, a row at a time. Sums are in double precision.

use super::map::copy;
use super::scalar::{C64, Scalar, for_dtype};
use super::tasks::Sparse;
use super::tiles::{TILE, Tile, run_of};
use crate::array::View;
use crate::cpu::Work;
use crate::error::Result;

/// The view itself if it has this type, or else a copy.
fn stored_as<T: Scalar>(work: &mut Work, view: &View) -> Result<View> {
    if view.dtype == T::DTYPE {
        return Ok(view.clone());
    }
    let twin = View::scratch(work, T::DTYPE, view.shape(), view.batch.count)?;
    copy(work, view, &twin).map(|()| twin)
}

fn run<T: Scalar>(work: &mut Work, matrix: &Sparse, x: &View, out: &View) -> Result {
    let (values, x) = (stored_as::<T>(work, matrix.values)?, stored_as::<T>(work, x)?);
    let mut words =
        |view| View::to_read(view, work).map(|all| all.all::<u32>().get(view.origin as usize..).unwrap_or(&[]));
    let (starts, columns, places) =
        (words(matrix.starts)?, words(matrix.columns)?, matrix.places.map(words).transpose()?);
    let (entries, factors) = (values.to_read(work)?.all::<T>(), x.to_read(work)?.all::<T>());
    let (target, mut sums) = (out.to_replace(work)?, vec![T::zero(); out.len().min(TILE.into()) as usize]);
    let place_of = |first: i64, index: u32, stride: i64| (first as isize + index as isize * stride as isize) as usize;
    for tile in (0..out.batch.count).flat_map(|matrix| Tile::whole(matrix, out).tiles(false)) {
        let origin = x.origin + i64::from(tile.matrix) * x.batch.stride;
        for (row, own) in (tile.row as usize..).zip(sums[..tile.len()].chunks_exact_mut(tile.cols as usize)) {
            let (first, end) = (starts[row].get(), starts[row + 1].get());
            for (col, sum) in (tile.col..).zip(own) {
                let (top, mut total) = (origin + i64::from(col) * x.col_stride, C64::ZERO);
                for (entry, column) in (first..).zip(&columns[first as usize..end as usize]) {
                    let entry = places.map_or(entry, |places| places[entry as usize].get());
                    let value = entries[place_of(values.origin, entry, values.row_stride)].get();
                    total += (value * factors[place_of(top, column.get(), x.row_stride)].get()).wide();
                }
                *sum = T::of(total);
            }
        }
        target.store(tile, run_of(&mut sums));
    }
    Ok(())
}

impl Sparse<'_> {
    pub fn multiply(&self, work: &mut Work, x: &View, out: &View) -> Result {
        for_dtype!(out.dtype, run(work, self, x, out))
    }
}
