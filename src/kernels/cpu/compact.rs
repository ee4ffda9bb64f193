//! Keeps the elements of a row whose mask is not 0.

use super::scalar::{Scalar, for_dtype};
use super::tiles::{TILE, Tile, run_of};
use crate::array::View;
use crate::cpu::Work;
use crate::error::Result;

fn run<T: Scalar>(work: &mut Work, [x, mask, out, count]: [&View; 4]) -> Result {
    let (source, tests, target) = (x.to_read(work)?, mask.to_read(work)?, out.to_write(work)?);
    let (mut values, mut flags, mut kept) = (vec![T::zero(); TILE as usize], vec![0.0; TILE as usize], 0);
    for tile in Tile::whole(0, mask).tiles(false) {
        source.load(tile, run_of(&mut values));
        let mut found = 0;
        for (at, flag) in tests.get::<f64>(tile, run_of(&mut flags)).iter().enumerate() {
            values[found as usize] = values[at];
            found += u32::from(flag.get() != 0.0);
        }
        target.store(Tile::of_row(0, 0, kept..kept + found), run_of(&mut values));
        kept += found;
    }
    count.to_replace(work)?.set(0, 0, 0, f64::from(kept));
    Ok(())
}

/// All are single rows with some elements. `count` gets how many are kept, and the rest of `out` stays as it is.
pub fn compact(work: &mut Work, x: &View, mask: &View, out: &View, count: &View) -> Result {
    for_dtype!(out.dtype, run(work, [x, mask, out, count]))
}
