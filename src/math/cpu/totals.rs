//! The functions of vectors.rs that need a reduction of their own.

pub use super::statistics::norms;
use super::statistics::sums;
use crate::array::{Dtype, View};
use crate::cpu::Work;
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::evaluator::Steps;
use crate::kernels::reduce::Terms;
use crate::kernels::scalar::C64;
use crate::kernels::tiles::{TILE, Tile, run_of};

pub fn wide_dot(work: &mut Work, x: &View, y: &View, out: &View) -> Result {
    let (row, mut steps) = (x.transposed(), Steps::new(Dtype::F64));
    let (first, second) = (steps.load(&row), steps.load(&y.transposed()));
    steps.apply("*", first, second);
    sums(work, &Terms { a: (&row).into(), steps }, out)
}

pub fn narrowed_dot(work: &mut Work, first: &Factor, x: &View, y: &View, out: &View) -> Result {
    let sum = View::scratch(work, Dtype::F64, (1, 1), 1)?;
    wide_dot(work, x, y, &sum)?;
    let total = first.value(work)? + Factor::OnGpu(sum).value(work)?;
    out.to_replace(work).map(|out| out.set(0, 0, 0, total.re))
}

pub fn sums_of_magnitudes(work: &mut Work, x: &View, out: &View) -> Result {
    let mut steps = Steps::new(x.dtype);
    let mut magnitude = |part: &View| {
        let loaded = steps.load(part);
        steps.apply("abs", loaded, loaded)
    };
    if x.dtype.is_complex() {
        let [re, im] = x.parts().each_ref().map(magnitude);
        steps.apply("+", re, im);
    } else {
        magnitude(x);
    }
    sums(work, &Terms { a: x.into(), steps }, out)
}

pub fn iamax(work: &mut Work, x: &View, out: &View) -> Result {
    let row = x.transposed();
    let (source, mut room) = (row.to_read(work)?, vec![C64::ZERO; row.cols.min(TILE) as usize]);
    // NaN never beats this. Where the sum of the parts overflows, its half ranks it.
    let (mut best, mut position) = ((-1.0, 0.0), if x.is_empty() { u32::MAX } else { 0 });
    for tile in Tile::whole(0, &row).tiles(false) {
        for (at, element) in (tile.col..).zip(source.get(tile, run_of(&mut room))) {
            let rank = (element.get().l1_norm(), element.get().scale(0.5).l1_norm());
            if rank.0 > best.0 || rank.0 == f64::INFINITY && rank > best {
                (best, position) = (rank, at);
            }
        }
    }
    out.to_replace(work).map(|out| out.set(0, 0, 0, f64::from(position)))
}
