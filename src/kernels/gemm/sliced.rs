//! Large f64 products as sums of exact integer products (Ozaki's scheme), which a GPU does far
//! faster than it emulates binary64. shaders/sliced/finish.wgsl has the error bound.

use std::ops::Range;

use super::{Product, gemm};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::{Gpu, Source, Work, sources};
use crate::kernels::binder::{Launch, operation_cost};
use crate::kernels::formula::{Arg, Factor, Formula, scalar, update};
use crate::kernels::map::BAND;
use crate::kernels::reduce::{Reduction, Terms, keep, reduce};

sources! {
    EXPONENTS = "sliced/exponents.wgsl";
    SLICE = "sliced/slice.wgsl";
    FINISH = "sliced/finish.wgsl";
    PACKED_DIGITS = "sliced/packed_digits.wgsl";
    WIDE_DIGITS = "sliced/wide_digits.wgsl";
}

/// The product goes in square panels of this many real elements a side, which bounds its scratch:
/// 64 MiB each for the sums and for the digits of a and of b.
const PANEL: u32 = 2048;

pub struct Digits {
    arithmetic: &'static Source,
    bits: u32,
    slices: u32,
    per_word: u32,
    /// The most real elements along k that go at once. No sum of their products reaches 2³¹.
    run: u32,
}

static DIGITS: [Digits; 2] = [
    Digits { arithmetic: &WIDE_DIGITS, bits: 11, slices: 5, per_word: 1, run: 496 },
    Digits { arithmetic: &PACKED_DIGITS, bits: 8, slices: 7, per_word: 4, run: 4096 },
];

fn spans(range: Range<u32>, length: u32) -> impl Iterator<Item = Range<u32>> {
    range.clone().step_by(length as usize).map(move |start| start..range.end.min(start + length))
}

fn count(range: &Range<u32>) -> u32 {
    range.end - range.start
}

/// The columns that these rows have in the band.
fn reach(rows: &Range<u32>, band: Band, cols: u32) -> Range<u32> {
    let within = |column: i64| column.clamp(0, cols.into()) as u32;
    within(i64::from(rows.start) + band.lowest)..within(i64::from(rows.end) + band.highest)
}

/// One side of the product, with a line for each row of a or column of b.
struct Side {
    lines: View,
    band: Band,
    exponents: View,
    is_b: bool,
}

impl Digits {
    /// The kind to use for a product, if slices are worth their extra passes.
    pub fn choose(gpu: &Gpu, product: &Product) -> Option<&'static Self> {
        let ((m, k), n) = (product.a.shape(), product.b.shape().1);
        let large =
            m.min(n) >= 128 && k >= 256 && u64::from(m) * u64::from(n) >= (1 << 27) / u64::from(k) && !gpu.is_software;
        let kind = gpu.choose("gemm.digits", u32::from(large) * (1 + u32::from(gpu.has_packed_dot)));
        DIGITS
            .get(kind.checked_sub(1)? as usize)
            .filter(|_| product.scalar.is_double() && product.a.view.layers.0 == 1 && k > 0)
    }

    fn launch<'a>(&self, variant: &'static str, scalar: Dtype, source: &'static Source, band: Band) -> Launch<'a> {
        let mut launch = Launch::new(variant, scalar, 1, &[&BAND, source]);
        launch.constant("THREADS", 256).constant("BITS", self.bits).constant("SLICES", self.slices);
        launch.constant("PRECISION", self.bits * self.slices - 2).flag("BANDED", band != Band::ALL);
        launch
    }

    /// A column for each real line, and the slices one below the other.
    fn slice(&self, work: &mut Work, side: &Side, lines: &Range<u32>, ks: &Range<u32>) -> Result<View> {
        let complex = u32::from(side.lines.dtype.is_complex());
        let doubled = complex & u32::from(side.is_b);
        let (width, words) = (count(lines) << doubled, (count(ks) << complex).div_ceil(self.per_word));
        let digits = View::scratch(work, Dtype::U32, (self.slices + 1) * words, width.next_multiple_of(4))?;
        self.launch("slice", side.lines.dtype, &SLICE, side.band)
            .region((lines.end, ks.end), side.band)
            .param("first_line", lines.start)
            .param("first_k", ks.start)
            .param("lines", width)
            .param("words", words)
            .param("doubled", doubled)
            .param("reversed", side.is_b.into())
            .read("a", &side.lines, false)
            .read("exponents", &side.exponents, false)
            .write("digits", &digits, false)
            .run(work, (width * words).div_ceil(256).into(), 1 << 17)?;
        Ok(digits.block(0, 0, digits.rows, width))
    }

    /// Adds the products of digits to the sums. Those whose places add up alike are one product.
    fn multiply(&self, work: &mut Work, [a, b]: [View; 2], sums: &View, band: Band, mut fresh: bool) -> Result {
        let (slices, words) = (self.slices, a.rows / (self.slices + 1));
        let levels = (1..=slices).map(|count| (0..count, slices - count..slices, self.bits * (slices - count)));
        for (of_a, of_b, shift) in levels.chain([(slices..slices + 1, slices..slices + 1, 64)]) {
            let rows = |digits: &View, slices: Range<u32>| digits.row_range(slices.start * words..slices.end * words);
            let whole = |value: u32| scalar(&Factor::real(Dtype::U32, value.into()));
            let args = [Arg::Value, whole(shift), whole((!std::mem::take(&mut fresh)).into()), update(sums)];
            let product = Product { band, ..Product::new(Dtype::U32, &rows(&a, of_a).transposed(), &rows(&b, of_b)) };
            gemm(work, product, Formula::new(self.arithmetic, "add_shifted", args))?;
        }
        Ok(())
    }

    pub fn product(&self, work: &mut Work, product: &Product, formula: &Formula) -> Result {
        let (dtype, a, b, band) = (product.scalar, &product.a.view, &product.b.view, product.band);
        let exponents = View::scratch(work, Dtype::U32, a.rows + b.cols, 1)?;
        let sides = [
            Side { lines: a.clone(), band: product.a_band, exponents: exponents.row_range(0..a.rows), is_b: false },
            Side {
                lines: b.transposed(),
                band: Band::ALL,
                exponents: exponents.row_range(a.rows..exponents.rows),
                is_b: true,
            },
        ];
        for side in &sides {
            let terms = Terms { band: side.band, ..Terms::of(&side.lines) };
            reduce(work, Reduction::merged(&EXPONENTS, dtype, Dtype::U32), &terms, &keep(&side.exponents))?;
        }
        let (parts, panel) = (1 + u32::from(dtype.is_complex()), work.gpu.choose("gemm.panel", PANEL));
        for rows in spans(0..a.rows, panel) {
            for cols in spans(reach(&rows, band, b.cols), panel / parts) {
                let width = count(&cols) * parts;
                let sums = View::scratch(work, Dtype::C64, count(&rows), width.next_multiple_of(4))?.block(
                    0,
                    0,
                    count(&rows),
                    width,
                );
                let wanted = if parts == 1 { band.seen_from(rows.start, cols.start, sums.shape()) } else { Band::ALL };
                for (at, ks) in spans(reach(&rows, product.a_band, a.cols), self.run / parts).enumerate() {
                    let digits = [self.slice(work, &sides[0], &rows, &ks)?, self.slice(work, &sides[1], &cols, &ks)?];
                    self.multiply(work, digits, &sums, wanted, at == 0)?;
                }
                let groups = count(&rows).div_ceil(16) * count(&cols).div_ceil(16);
                product
                    .describe_a(&mut self.launch("finish", dtype, &FINISH, band))
                    .region((rows.end, cols.end), band)
                    .masked(band != Band::ALL || sums.rows < a.rows || count(&cols) < b.cols)
                    .param("top", rows.start)
                    .param("left", cols.start)
                    .param("b_lines", a.rows)
                    .read("a", a, false)
                    .read("b", b, false)
                    .read("exponents", &exponents, false)
                    .read("sums", &sums, false)
                    .formula(formula, dtype, false)
                    .run(work, groups.into(), 256 * u64::from(a.cols) * operation_cost(dtype))?;
            }
        }
        Ok(())
    }
}
