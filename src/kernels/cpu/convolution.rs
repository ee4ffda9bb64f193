//! Slides filters over pictures: as a matrix product if there are several outputs, and otherwise as a direct sum.

use std::ops::Range;

use super::Formula;
use super::gemm::{Product, gemm};
use super::map::copy_elements;
use super::scalar::{Scalar, for_dtype, for_wide};
use super::tasks::{CHANNEL, COLUMN, Convolution, PICTURE, ROW, SET, Slide};
use super::tiles::{TILE, Tile, each, run_of};
use crate::array::{Dtype, Tensor, View};
use crate::cpu::Work;
use crate::error::Result;

/// With fewer, copying each pixel's patch would take longer than the arithmetic.
const FEWEST_OUTPUTS: u32 = 4;
/// The patches that are copied at a time have about this many elements.
const PATCHES: u64 = 1 << 18;

impl Slide {
    /// Where a result's tap is, which may be beyond the edges.
    fn place(self, result: u32, tap: u32) -> i64 {
        i64::from(result) * i64::from(self.step) + i64::from(tap) * i64::from(self.dilation) - i64::from(self.before)
    }

    /// The results for which a tap is within a side of this length.
    fn reach(self, tap: u32, length: u32) -> Range<u32> {
        let first_from = |edge: i64| ((edge - self.place(0, tap)).max(0) as u64).div_ceil(self.step.into());
        let clamped = |edge: i64| first_from(edge).min(u32::MAX.into()) as u32;
        clamped(0)..clamped(length.into())
    }
}

/// A row-major copy.
fn copied(work: &mut Work, x: &Tensor, dtype: Dtype) -> Result<Tensor> {
    let copy = Tensor::scratch(work, dtype, &x.shape())?;
    copy_elements(work, x, &copy).map(|()| copy)
}

fn place_in(x: &Tensor, index: [i64; 5]) -> usize {
    x.axes.iter().zip(index).fold(x.start.origin, |place, ((_, stride), index)| place + index * stride) as usize
}

fn size(x: &Tensor, axis: usize) -> u32 {
    x.axes[axis].0
}

/// Each pixel's patch becomes a row, with zeros for what is beyond the edges.
fn by_product<T: Scalar>(
    work: &mut Work,
    &Convolution { x, filter, out, slides: [down, across] }: &Convolution,
) -> Result {
    let x = &copied(work, x, T::DTYPE)?;
    let (memory, channels) = (x.as_memory(), size(x, CHANNEL) as usize);
    let (source, results) = (memory.to_read(work)?.all::<T>(), out.grouped([0, SET]).expect("it is row-major"));
    for set in 0..size(out, SET) {
        let weights =
            copied(work, &filter.part(SET, set..set + 1), T::DTYPE)?.grouped([0, 1]).expect("it is row-major");
        let most = (PATCHES / u64::from(weights.cols)).clamp(1, results.rows.into()) as u32;
        let patches = View::scratch(work, T::DTYPE, (most, weights.cols), 1)?;
        for first in (0..results.rows).step_by(most as usize) {
            let (pixels, mut taps) =
                (first..results.rows.min(first + most), patches.to_write(work)?.all::<T>().chunks(channels));
            for pixel in pixels.clone() {
                let (line, col) = (pixel / size(out, COLUMN), pixel % size(out, COLUMN));
                let (picture, row) = (line / size(out, ROW), line % size(out, ROW));
                for i in (0..size(filter, ROW)).map(|tap| down.place(row, tap)) {
                    for (j, tap) in (0..size(filter, COLUMN)).map(|tap| across.place(col, tap)).zip(&mut taps) {
                        match (0..size(x, ROW).into()).contains(&i) && (0..size(x, COLUMN).into()).contains(&j) {
                            true => {
                                each(tap, [&source[place_in(x, [picture.into(), i, j, set.into(), 0])..]], |[one]| one)
                            }
                            false => tap.iter().for_each(|place| place.set(T::zero())),
                        }
                    }
                }
            }
            let own = results.block(first, set * weights.rows, pixels.len() as u32, weights.rows);
            let product = Product::new(T::DTYPE, &patches.row_range(0..own.rows), &weights.transposed());
            gemm(work, product, Formula::store(&own))?;
        }
    }
    Ok(())
}

/// In double precision. Terms beyond the edges are left out, and not taken as zeros, since zero times NaN is NaN.
fn directly<T: Scalar>(
    work: &mut Work,
    &Convolution { x, filter, out, slides: [down, across] }: &Convolution,
) -> Result {
    // With the columns as the last axis, SIMD can take several results at once.
    let by_columns =
        |x: &Tensor| Tensor { axes: [PICTURE, ROW, SET, CHANNEL, COLUMN].map(|axis| x.axes[axis]).into(), ..x.clone() };
    let (lines, taps) = (copied(work, &by_columns(x), T::DTYPE)?, copied(work, &by_columns(filter), T::DTYPE)?);
    let (memories, results) =
        ([&lines, &taps].map(Tensor::as_memory), out.grouped([COLUMN, SET]).expect("it is row-major").transposed());
    let (source, weights) = (memories[0].to_read(work)?.all::<T>(), memories[1].to_read(work)?.all::<T>());
    let (target, mut room) = (results.to_replace(work)?, vec![T::zero(); TILE as usize]);
    for tile in (0..results.batch.count).flat_map(|line| Tile::whole(line, &results).cut(1, TILE)) {
        let (picture, row) = (tile.matrix / size(out, ROW), tile.matrix % size(out, ROW));
        let (set, output) = (tile.row / size(out, CHANNEL), tile.row % size(out, CHANNEL));
        room[..tile.len()].fill(T::zero());
        let sums = run_of(&mut room);
        for tap_row in (0..size(filter, ROW)).filter(|&tap| (0..size(x, ROW).into()).contains(&down.place(row, tap))) {
            for tap in 0..size(filter, COLUMN) {
                let reach = across.reach(tap, size(x, COLUMN));
                let (first, end) = (reach.start.max(tile.col), reach.end.min(tile.col + tile.cols));
                for channel in (0..i64::from(size(x, CHANNEL))).filter(|_| first < end) {
                    let weight = weights
                        [place_in(&taps, [output.into(), tap_row.into(), set.into(), channel, tap.into()])]
                    .get();
                    let start =
                        [picture.into(), down.place(row, tap_row), set.into(), channel, across.place(first, tap)];
                    let (terms, own) = (
                        &source[place_in(&lines, start)..],
                        &sums[(first - tile.col) as usize..(end - tile.col) as usize],
                    );
                    match across.step as usize {
                        1 => each(own, [own, terms], |[sum, term]| sum + weight * term),
                        step => own
                            .iter()
                            .zip(terms.iter().step_by(step))
                            .for_each(|(sum, term)| sum.set(sum.get() + weight * term.get())),
                    }
                }
            }
        }
        target.store(tile, sums);
    }
    Ok(())
}

impl Convolution<'_> {
    pub fn run(&self, work: &mut Work) -> Result {
        match size(self.out, CHANNEL) >= FEWEST_OUTPUTS {
            true => for_dtype!(self.out.dtype(), by_product(work, self)),
            false => for_wide!(self.out.dtype(), directly(work, self)),
        }
    }
}
