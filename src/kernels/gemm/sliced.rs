//! Computes large f64 products as sums of exact integer products (Ozaki's scheme), which a GPU does far
//! faster than it emulates binary64. Each element is cut into digits, and a *slice* is the matrix of all
//! the digits of one place. shaders/sliced/finish.wgsl has the error bound.

use std::ops::Range;

use super::tiling::ProductSize;
use super::{Product, gemm};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::binder::Launch;
use crate::kernels::formula::{Input, integer};
use crate::kernels::reduce::{Reduction, Terms, keep, reduce};
use crate::shaders::sliced::{EXPONENTS, FIELDS, FINISH, PACKED_DIGITS, PEAKS, SLICE, WIDE_DIGITS, sums};
use crate::shaders::{BAND, Source};
use crate::tuning::{Choice, PackedDot, Tuning};

/// The product goes in square panels of this many real elements a side, which bounds its scratch:
/// 64 MiB each for the sums and for the digits of a and of b.
const PANEL: u32 = 2048;

/// The fewest real elements of a product for each core, for digits to be quicker than plain sums.
const ELEMENTS_PER_CORE: u64 = 512;

/// The terms along k that are summed or skipped together, where the slices do not suffice.
const STRETCH: u32 = 16;

pub struct Digits {
    arithmetic: &'static Source,
    bits: u32,
    slices: u32,
    per_word: u32,
    /// The most real elements along k that go at once. No sum of their products reaches 2³¹.
    run: u32,
    /// What multiplying two words costs, in f32 operations, unless it is one instruction.
    cost: u64,
}

static DIGITS: [Digits; 2] = [
    Digits { arithmetic: &WIDE_DIGITS, bits: 11, slices: 5, per_word: 1, run: 496, cost: 4 },
    Digits { arithmetic: &PACKED_DIGITS, bits: 8, slices: 7, per_word: 4, run: 4096, cost: 24 },
];

fn spans(range: Range<u32>, length: u32) -> impl Iterator<Item = Range<u32>> {
    range.clone().step_by(length as usize).map(move |start| start..range.end.min(start + length))
}

fn count(range: &Range<u32>) -> u32 {
    range.end - range.start
}

/// Scratch memory that every panel uses in turn, with room for the largest.
fn room(work: &mut Work, dtype: Dtype, (rows, cols): (u32, u32), count: u32) -> Result<View> {
    View::scratch(work, dtype, (rows, cols.next_multiple_of(4)), count)
}

/// A matrix at the start of its `room`, with rows that start on whole packs.
fn within(room: &View, rows: u32, cols: u32) -> View {
    room.arranged((rows, cols), (cols.next_multiple_of(4).into(), 1))
}

/// The columns that these rows have in the band.
fn reach(rows: &Range<u32>, band: Band, cols: u32) -> Range<u32> {
    let clamp = |column: i64| column.clamp(0, cols.into()) as u32;
    clamp(i64::from(rows.start) + band.lowest)..clamp(i64::from(rows.end) + band.highest)
}

/// a or b, as it is cut into digits. It has a line for each row of a, or each column of b.
struct SlicedOperand {
    lines: View,
    band: Band,
    exponents: View,
    /// Room for the digits of one panel.
    digits: View,
    is_b: bool,
}

/// A block of the product, with its sums of digits and the exponents of every line.
struct Panel<'a> {
    rows: Range<u32>,
    cols: Range<u32>,
    sums: View,
    exponents: &'a View,
    /// The larger room for digits, which are done with once the sums are complete.
    free: &'a View,
}

impl Digits {
    /// The kind to use for a product, if slices are worth their extra passes.
    pub fn choose(tuning: &Tuning, size: &ProductSize, normwise: bool) -> Option<&'static Self> {
        let (ProductSize { shape: (m, n), depth: k, .. }, profile) = (*size, &tuning.profile);
        if !size.scalar.is_double() || k == 0 {
            return None;
        }
        // The scratch is bounded for one product, but a batch would need it for each.
        // The digits' k is not shared out, so with few elements most of the GPU would stand idle.
        let elements = u64::from(m) * u64::from(n);
        let fills = elements * size.scalar.bytes() / 8 >= ELEMENTS_PER_CORE * u64::from(profile.cores);
        // Normwise digits round more coarsely, so they must gain more.
        let pays = size.batch_count == 1
            && m.min(n) / if normwise { 2 } else { 1 } >= profile.digits_from_side
            && k >= profile.digits_from_depth
            && fills
            && elements >= u64::from(profile.digits_from_terms / k);
        let packs = profile.packs_digits != 0 && tuning.packed_dot != PackedDot::Missing;
        let preferred = if pays { 1 + u32::from(packs) } else { 0 };
        DIGITS.get(tuning.choose(Choice::GemmDigits, preferred).checked_sub(1)? as usize)
    }

    fn launch<'a>(&self, threads: u32, variant: &'static str, scalar: Dtype, source: &'static Source) -> Launch<'a> {
        let mut launch = Launch::new(variant, scalar, 1, &[&BAND, source]);
        launch.constant("THREADS", threads).constant("BITS", self.bits).constant("SLICES", self.slices);
        launch.constant("PRECISION", self.bits * self.slices - 2);
        launch
    }

    /// Cuts these lines of an operand into digits. The result has a column for each real line, and the slices one
    /// below the other.
    fn slice(&self, work: &mut Work, operand: &SlicedOperand, lines: &Range<u32>, ks: &Range<u32>) -> Result<View> {
        let complex = u32::from(operand.lines.dtype.is_complex());
        let doubled = complex & u32::from(operand.is_b);
        let (width, words) = (count(lines) << doubled, (count(ks) << complex).div_ceil(self.per_word));
        let digits = within(&operand.digits, (self.slices + 1) * words, width);
        self.launch(work.tuning.threads, "slice", operand.lines.dtype, &SLICE)
            .region((lines.end, ks.end), operand.band)
            .param("first_line", lines.start)
            .param("first_k", ks.start)
            .param("lines", width)
            .param("words", words)
            .param("doubled", doubled)
            .param("reversed", operand.is_b.into())
            .read("a", &operand.lines, false)
            .read("exponents", &operand.exponents, false)
            .write("digits", &digits, false)
            .run(work, (width * words).div_ceil(work.tuning.threads).into(), 1 << 17)?;
        Ok(digits)
    }

    /// Adds the products of slices to the sums. All pairs of slices whose places have the same sum have the
    /// same weight, so they are joined along k into a single product.
    fn multiply(&self, work: &mut Work, [a, b]: [View; 2], sums: &View, band: Band, mut fresh: bool) -> Result {
        let (slices, words) = (self.slices, a.rows / (self.slices + 1));
        let term_cost = if self.per_word > 1 && work.tuning.packed_dot == PackedDot::Native { 2 } else { self.cost };
        let levels = (1..=slices).map(|count| (0..count, slices - count..slices, self.bits * (slices - count)));
        for (of_a, of_b, shift) in levels.chain([(slices..slices + 1, slices..slices + 1, 64)]) {
            let rows = |digits: &View, slices: Range<u32>| digits.row_range(slices.start * words..slices.end * words);
            let inputs = [Input::Value, integer(shift), integer((!std::mem::take(&mut fresh)).into())];
            let product = Product {
                band,
                term_cost,
                arithmetic: Some(self.arithmetic),
                ..Product::new(Dtype::U32, &rows(&a, of_a).transposed(), &rows(&b, of_b))
            };
            gemm(work, product, sums::ADD_SHIFTED.updating(inputs, [sums]))?;
        }
        Ok(())
    }

    /// Rounds a panel's sums, and gives them to the formula.
    fn finish(&self, work: &mut Work, product: &Product, panel: &Panel, formula: &Formula) -> Result {
        let (Panel { rows, cols, sums, exponents, free }, band) = (panel, product.band);
        // Small workgroups spread more evenly over the cores, where only some have terms to sum.
        let (a, b, threads) = (&product.a.view, &product.b.view, 64);
        let groups = count(rows).div_ceil(threads / 16) * count(cols).div_ceil(16);
        // The data decide which elements are summed term by term, so all are priced as if they were.
        for ks in spans(0..a.cols, work.tuning.longest_run()) {
            let stretches = if product.normwise { 0 } else { count(&ks).div_ceil(STRETCH) };
            let peaks = within(free, 1 + stretches, count(rows) + count(cols));
            Launch::new("peaks", product.scalar, 1, &[&FIELDS, &PEAKS])
                .constant("THREADS", threads)
                .constant("STRETCH", STRETCH)
                .param("stretches", stretches)
                .param("lines", peaks.cols)
                .param("a_lines", count(rows))
                .param("b_lines", a.rows)
                .param("first_k", ks.start)
                .param("end_k", ks.end)
                .param("top", rows.start)
                .param("left", cols.start)
                .read("a", a, false)
                .read("b", b, false)
                .read("exponents", exponents, false)
                .write("peaks", &peaks, false)
                .run(work, peaks.len().div_ceil(threads.into()), u64::from(threads * STRETCH) * 32)?;
            product
                .describe_a(&mut self.launch(threads, "finish", product.scalar, &FINISH))
                .constant("STRETCH", STRETCH)
                .constant("AT_ONCE", if product.scalar.is_complex() { 1 } else { 4 })
                .region((rows.end, cols.end), band)
                .masked(band != Band::ALL || count(rows) < a.rows || count(cols) < b.cols)
                .param("top", rows.start)
                .param("left", cols.start)
                .param("first_k", ks.start)
                .param("end_k", ks.end)
                .read("a", a, false)
                .read("b", b, false)
                .param("normwise", product.normwise.into())
                .read("peaks", &peaks, false)
                .update("sums", sums, false)
                .formula(formula, product.scalar, false)
                .run(work, groups.into(), u64::from(threads * count(&ks)) * product.term_cost)?;
        }
        Ok(())
    }

    pub fn product(&self, work: &mut Work, product: &Product, formula: &Formula) -> Result {
        let (dtype, a, b, band) = (product.scalar, &product.a.view, &product.b.view, product.band);
        let (parts, side) = (1 + u32::from(dtype.is_complex()), work.tuning.choose(Choice::GemmPanel, PANEL));
        let (height, width) = (a.rows.min(side), b.cols.min(side / parts) * parts);
        let words = (self.slices + 1) * (a.cols.min(self.run / parts) * parts).div_ceil(self.per_word);
        let batch_count = formula.batch_count();
        let exponents = View::scratch(work, Dtype::U32, (a.rows + b.cols, 1), batch_count)?;
        let all_sums = room(work, Dtype::U32x4, (height, width), batch_count)?;
        let operands = [
            SlicedOperand {
                lines: a.clone(),
                band: product.a_band,
                exponents: exponents.row_range(0..a.rows),
                digits: room(work, Dtype::U32, (words, height), batch_count)?,
                is_b: false,
            },
            SlicedOperand {
                lines: b.transposed(),
                band: Band::ALL,
                exponents: exponents.row_range(a.rows..exponents.rows),
                digits: room(work, Dtype::U32, (words, width), batch_count)?,
                is_b: true,
            },
        ];
        for operand in &operands {
            let terms = Terms { band: operand.band, ..Terms::of(&operand.lines) };
            let reduction =
                Reduction { helpers: const { &[&FIELDS] }, ..Reduction::merged(&EXPONENTS, dtype, Dtype::U32) };
            reduce(work, reduction, &terms, &keep(&operand.exponents))?;
        }
        for rows in spans(0..a.rows, side) {
            for cols in spans(reach(&rows, band, b.cols), side / parts) {
                let sums = within(&all_sums, count(&rows), count(&cols) * parts);
                let wanted = if parts == 1 { band.seen_from(rows.start, cols.start, sums.shape()) } else { Band::ALL };
                for (at, ks) in spans(reach(&rows, product.a_band, a.cols), self.run / parts).enumerate() {
                    let digits =
                        [self.slice(work, &operands[0], &rows, &ks)?, self.slice(work, &operands[1], &cols, &ks)?];
                    self.multiply(work, digits, &sums, wanted, at == 0)?;
                }
                let free = &operands[usize::from(width > height)].digits;
                self.finish(
                    work,
                    product,
                    &Panel { rows: rows.clone(), cols, sums, exponents: &exponents, free },
                    formula,
                )?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::{Digits, Dtype, ProductSize, Tuning};
    use crate::tuning::Profile;

    #[wasm_bindgen_test]
    fn the_profile_decides_whether_and_which_digits_are_used() {
        let bits = |profile, side| {
            let size =
                ProductSize { scalar: Dtype::F64, shape: (side, side), depth: side, batch_count: 1, may_split: true };
            Digits::choose(&Tuning::new(256, profile), &size, false).map(|digits| digits.bits)
        };
        let large = Profile::LARGE_GPU;
        assert_eq!([bits(large, 406), bits(large, 407), bits(Profile::SOFTWARE, 4096)], [None, Some(11), None]);
        assert_eq!(bits(Profile { packs_digits: 1, digits_from_terms: 0, ..large }, 256), Some(8));
    }
}
