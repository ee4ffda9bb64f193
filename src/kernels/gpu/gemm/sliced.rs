//! Computes large f64 products from exact integer products (Ozaki's second scheme), which a GPU does far faster than it
//! emulates binary64. The rows of a and the columns of b, their *lines*, are scaled and rounded to integers. A *slice* is the
//! matrix of their residues for one modulus. The slices are multiplied as one batch, and each element is rebuilt from its
//! remainders. shaders/sliced/finish.wgsl has the error bound.

use std::ops::Range;

use super::launch::launch;
use super::slicing::{MODULUS_COUNT, SLICES, STRETCH, Slicing};
use super::tiling::{ProductSize, Tiling};
use super::{Product, add_up_pieces};
use crate::array::{Band, Banded, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::formula::Input;
use crate::kernels::gpu::binder::Launch;
use crate::shaders::sliced::{FINISH, MODULI, PACKED_DIGITS, PEAKS, REBUILD, SCALES, SLICE, remainders};
use crate::shaders::{BAND, Source};
use crate::tuning::PackedDot;

/// The most threads that share a line, to find its peaks.
const MOST_LANES: u32 = 32;
/// The workgroups that finish a product are small, so that they spread evenly over the cores where only some have terms to sum.
const FINISHING_TILE: (u32, u32) = (4, 32);
/// What multiplying two words of four residues costs, in f32 operations, unless it is one instruction.
const COST_OF_EMULATED_DOT: u64 = 24;

/// The magnitudes of a piece of 4^h terms count in units of 2^(MAGNITUDE_BITS − h). Most are then a few units, and the bound
/// of shaders/sliced/finish.wgsl is met by a sum of ENOUGH · 2^h, which fits a byte. Complex ones have twice that unit.
const MAGNITUDE_BITS: u32 = 55;
const ENOUGH: u32 = 4;

fn spans(range: Range<u32>, length: u32) -> impl Iterator<Item = Range<u32>> {
    range.clone().step_by(length as usize).map(move |start| start..range.end.min(start + length))
}

fn count(range: &Range<u32>) -> u32 {
    range.end - range.start
}

fn covers(outer: &Range<u32>, inner: &Range<u32>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// The columns that these rows have in the band.
fn reach(rows: &Range<u32>, band: Band, cols: u32) -> Range<u32> {
    let clamp = |column: i64| column.clamp(0, cols.into()) as u32;
    clamp(i64::from(rows.start) + band.lowest)..clamp(i64::from(rows.end) + band.highest)
}

/// `count` matrices end to end at the start of scratch memory, with rows that start on whole packs.
fn within(room: &View, dtype: Dtype, count: u32, (rows, cols): (u32, u32)) -> View {
    let padded = cols.next_multiple_of(4);
    let mut view = room.with_axes([(count, i64::from(rows) * i64::from(padded)), (rows, padded.into()), (cols, 1)]);
    view.dtype = dtype;
    view
}

/// A product on its way, with the scratch memory that all its panels use in turn.
struct Sliced<'a> {
    slicing: &'a Slicing,
    product: &'a Product,
    slices: [View; 2],
    /// These two share a buffer, as finishing may have no binding to spare.
    remainders: View,
    peaks: View,
    /// Empty if all pieces go at once.
    carried: View,
}

/// The terms that are done at once: a panel of the product, and a piece of k for each slot.
#[derive(Default)]
struct Step {
    rows: Range<u32>,
    cols: Range<u32>,
    /// The lines of a and of b whose slices are in scratch memory.
    sliced: [Range<u32>; 2],
    first_k: u32,
    is_first: bool,
    is_last: bool,
}

impl Slicing {
    pub fn multiply(&self, work: &mut Work, product: &Product, formula: Formula) -> Result {
        let run = |work: &mut Work, formula: &Formula| Sliced::new(work, self, product)?.run(work, formula);
        if self.slots == 1 { run(work, &formula) } else { add_up_pieces(work, product, self.slots, formula, &run) }
    }
}

impl<'a> Sliced<'a> {
    fn new(work: &mut Work, slicing: &'a Slicing, product: &'a Product) -> Result<Self> {
        let (&Slicing { parts, panel: (height, width), lines, piece, slots, matrices, .. }, scalar) =
            (slicing, product.scalar);
        let (words, all) = (slicing.words(), matrices * slots * SLICES);
        let [down, across] = [lines.0, lines.1 * parts].map(|lines| lines.next_multiple_of(4));
        let mut room = |length: u32| View::scratch(work, Dtype::U32, (length, 1), 1);
        let slices = [room(all * words * down)?, room(all * words * across)?];
        let (before_peaks, peak_rows) =
            (all * height * (width * parts).div_ceil(4), slots * (1 + piece.div_ceil(STRETCH)));
        let remainders = room(before_peaks + matrices * peak_rows * (down + across))?;
        let peaks = within(
            &remainders.row_range(before_peaks..remainders.rows),
            Dtype::U32,
            matrices,
            (peak_rows, down + lines.1),
        );
        let carried = match piece * slots < product.depth() {
            true => View::scratch(work, scalar, (slots * height, width), matrices)?,
            false => remainders.absent(scalar),
        };
        Ok(Self { slicing, product, slices, remainders, peaks, carried })
    }

    fn run(&self, work: &mut Work, formula: &Formula) -> Result {
        let (&Product { band, a_band, .. }, (m, n)) = (self.product, self.product.shape());
        let Slicing { parts, panel, piece, slots, .. } = *self.slicing;
        let (a, b) = (&self.product.a.view, &self.product.b.view.transposed());
        let (a, b) = (Banded { view: a.clone(), band: a_band }, Banded::whole(b));
        let is_gram = parts == 1 && a_band == Band::ALL && a.view.coincides(&b.view);
        let is_gram = is_gram && !a.view.structure.is_special() && !b.view.structure.is_special();
        let mut step = Step::default();
        for rows in spans(0..m, panel.0) {
            let ks = reach(&rows, a_band, self.product.depth());
            for cols in spans(reach(&rows, band, n), panel.1) {
                for Range { start: first_k, end } in spans(ks.clone(), piece * slots) {
                    let sliced = if first_k == step.first_k { step.sliced } else { Default::default() };
                    let (is_first, is_last) = (first_k == ks.start, end == ks.end);
                    step = Step { rows: rows.clone(), cols: cols.clone(), sliced, first_k, is_first, is_last };
                    self.slice(work, &a, 0, &mut step)?;
                    // In XᵀX, the lines of b are those of a.
                    let of_b = usize::from(!is_gram || !covers(&step.sliced[0], &cols));
                    if of_b == 1 {
                        self.slice(work, &b, 1, &mut step)?;
                    }
                    self.multiply_slices(work, of_b, &step)?;
                    self.finish(work, of_b, &step, formula)?;
                }
            }
        }
        Ok(())
    }

    /// The column of `peaks` for a line of an operand: 0 for a, or 1 for b.
    fn place_of_peaks(&self, which: usize, step: &Step, line: u32) -> u32 {
        which as u32 * self.slicing.lines.0 + line - step.sliced[which].start
    }

    /// h, where a piece has about 4^h real terms.
    fn root_bits(&self) -> u32 {
        (self.slicing.piece * self.slicing.parts).ilog2() / 2
    }

    fn launch<'b>(&self, variant: &'static str, threads: u32, source: &'static Source, step: &Step) -> Launch<'b> {
        let mut launch = Launch::new(variant, self.product.scalar, 1, &[&BAND, &MODULI, &SCALES, source]);
        launch.constant("THREADS", threads).constant("STRETCH", STRETCH).constant("MODULUS_COUNT", MODULUS_COUNT);
        launch.param("first_k", step.first_k).param("piece", self.slicing.piece);
        launch
    }

    /// Finds the peaks and the slices of one operand, which has a row for each line, unless an earlier step has.
    fn slice(&self, work: &mut Work, operand: &Banded, which: usize, step: &mut Step) -> Result {
        let Slicing { digits, parts, lines: most, piece, slots, matrices, .. } = *self.slicing;
        let (needed, most) = [(&step.rows, most.0), (&step.cols, most.1)][which];
        if covers(&step.sliced[which], needed) {
            return Ok(());
        }
        step.sliced[which] = needed.start..operand.view.rows.min(needed.start + most);
        let (lines, threads) = (&step.sliced[which], work.tuning.threads);
        let peaks = self.peaks.block(0, self.place_of_peaks(which, step, lines.start), self.peaks.rows, count(lines));
        let begin = |variant, source| {
            let mut launch = self.launch(variant, threads, source, step);
            launch.region((lines.end, operand.view.cols), operand.band).param("first_line", lines.start);
            launch.read("a", &operand.view, false);
            launch
        };
        let lanes = piece.div_ceil(STRETCH).next_power_of_two().min(MOST_LANES);
        begin("peaks", &PEAKS)
            .flag("UNROLLED", work.tuning.unrolls())
            .param("lanes", lanes)
            .write("peaks", &peaks, false)
            .run(
                work,
                (count(lines).div_ceil(threads / lanes) * slots).into(),
                u64::from(threads * piece / lanes) * 128,
            )?;

        let doubled = u32::from(which == 1 && parts == 2);
        let shape = (slots * SLICES * self.slicing.words(), count(lines) << doubled);
        begin("slice", &SLICE)
            .constant("PER_WORD", digits.per_word)
            .param("lines", shape.1)
            .param("words", self.slicing.words())
            .param("slots", slots)
            .param("doubled", doubled)
            .param("magnitude_bits", MAGNITUDE_BITS + parts - 1 - self.root_bits())
            .read("peaks", &peaks, false)
            .write("digits", &within(&self.slices[which], Dtype::U32, matrices, shape), false)
            .run(
                work,
                (slots * self.slicing.words() * shape.1).div_ceil(threads).into(),
                u64::from(threads * digits.per_word) * 512,
            )
    }

    fn multiply_slices(&self, work: &mut Work, of_b: usize, Step { rows, cols, sliced, .. }: &Step) -> Result {
        let Slicing { digits, parts, slots, matrices, .. } = *self.slicing;
        let (batch_count, is_packed) = (matrices * slots * SLICES, digits.per_word > 1);
        // Whole words of remainders are quicker to store, so the padding is multiplied too.
        let shape = (count(rows), (count(cols) * parts).next_multiple_of(4));
        let scalar = if is_packed { Dtype::U32 } else { Dtype::F32 };
        let slices = |which: usize, first: u32, each: u32, lines: u32| {
            let padded = (count(&sliced[which]) * each).next_multiple_of(4);
            let all = within(&self.slices[which], scalar, batch_count, (self.slicing.words(), padded));
            all.block(0, (first - sliced[which].start) * each, self.slicing.words(), lines)
        };
        let (a, b) = (slices(0, rows.start, 1, shape.0), slices(of_b, cols.start, parts, shape.1));
        let mut product = Product::new(scalar, &a.transposed(), &b);
        product.sources = if is_packed { const { &[&MODULI, &PACKED_DIGITS] } } else { const { &[&MODULI] } };
        if is_packed && work.tuning.packed_dot != PackedDot::Native {
            product.term_cost = COST_OF_EMULATED_DOT;
        }
        if parts == 1 {
            product.band = self.product.band.seen_from(rows.start, cols.start, shape);
        }
        let formula =
            remainders::REMAINDER.writing([Input::Value], [&within(&self.remainders, Dtype::Byte, batch_count, shape)]);
        let size = ProductSize { scalar, shape, depth: self.slicing.words(), batch_count, may_split: false };
        // Statuses for each matrix do not fit this batch, which only writes scratch.
        let statuses = work.status.take_if(|words| words.count > 1);
        let launched = launch(work, &product, &Tiling::choose(&work.tuning, &size), &formula, None);
        work.status = work.status.take().or(statuses);
        launched
    }

    /// Rebuilds the sums, and carries them on or gives them to the formula.
    fn finish(&self, work: &mut Work, of_b: usize, step: &Step, formula: &Formula) -> Result {
        let (Step { rows, cols, .. }, product) = (step, self.product);
        let Slicing { parts, piece, slots, matrices, .. } = *self.slicing;
        let (height, threads) = (count(rows), FINISHING_TILE.0 * FINISHING_TILE.1);
        let bytes = within(&self.remainders, Dtype::U32, matrices, (slots * SLICES * height, count(cols) * parts));
        let words = bytes.with_axes([
            (matrices, bytes.batch.stride / 4),
            (bytes.rows, bytes.row_stride / 4),
            (bytes.cols.div_ceil(4), 1),
        ]);
        let groups = slots * height.div_ceil(FINISHING_TILE.0) * count(cols).div_ceil(FINISHING_TILE.1);
        product
            .describe_a(&mut self.launch("finish", threads, &FINISH, step))
            .include(&[&REBUILD])
            .constant("WIDTH", FINISHING_TILE.1)
            .constant("AT_ONCE", if parts == 2 { 1 } else { 2 })
            .flag("CARRIES", !self.carried.is_empty())
            .region((rows.end, cols.end), product.band)
            .masked(product.is_banded() || self.slicing.panel != product.shape())
            .param("top", rows.start)
            .param("left", cols.start)
            .param("height", height)
            .param("peaks_of_a", self.place_of_peaks(0, step, rows.start))
            .param("peaks_of_b", self.place_of_peaks(of_b, step, cols.start))
            .param("enough", if product.normwise { 0 } else { ENOUGH << self.root_bits() })
            .param("is_first", step.is_first.into())
            .param("is_last", step.is_last.into())
            .read("a", &product.a.view, false)
            .read("b", &product.b.view, false)
            .read("peaks", &self.peaks, false)
            .read("remainders", &words, false)
            .update("carried", &self.carried, false)
            .formula(formula, product.scalar, false)
            // The data decide which elements are summed term by term, so all are priced as if they were.
            .run(work, groups.into(), u64::from(threads * (piece + STRETCH)) * product.term_cost)
    }
}
