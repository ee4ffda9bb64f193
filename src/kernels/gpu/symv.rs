//! Multiplies a symmetric or Hermitian matrix by a vector, reading one triangle.

use super::Formula;
use super::binder::Launch;
use super::reduce::{Reduction, Terms, reduce};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::{BAND, SYMV};
use crate::tuning::Choice;

const TILE: u32 = 128;

/// `stored` is the part of `a` that exists. The formula takes each element of the product.
pub fn symv(work: &mut Work, a: &View, stored: Band, x: &View, formula: &Formula) -> Result {
    let n = a.rows;
    // A plain reduction reads each stored element twice. The tiled kernel reads it once, which only pays
    // where memory sets the speed: for a large, full triangle of f32.
    let may_tile = a.dtype == Dtype::F32 && stored.width() >= u64::from(n) && work.tuning.threads >= 2 * TILE;
    let tiled =
        may_tile && work.tuning.choose(Choice::SymvTiled, (n >= work.tuning.profile.symv_tiles_from).into()) != 0;
    if !tiled {
        let terms = Terms { band: stored.mirrored(), ..Terms::with_vector(&a.mirrored(stored).hermitian_if(true), x) };
        return reduce(work, Reduction::products(a.dtype), &terms, formula);
    }
    let (a, stored) = if a.runs_along_rows() { (a.clone(), stored) } else { (a.transposed(), stored.transposed()) };
    let tiles = n.div_ceil(TILE);
    let partials = View::scratch(work, Dtype::F32, (tiles, n), formula.batch_count())?;
    Launch::new("symv", Dtype::F32, 4, &[&BAND, &SYMV])
        .lean(true)
        .constant("THREADS", 2 * TILE)
        .region((n, n), stored)
        .read("a", &a, true)
        .read("x", &x.transposed(), false)
        .write("partials", &partials, false)
        .run(work, u64::from(tiles).pow(2), u64::from(TILE * TILE) * 16)?;
    reduce(work, Reduction::elements(Dtype::F32), &Terms::of(&partials.transposed()), formula)
}
