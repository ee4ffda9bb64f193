//! Reduces each row of a matrix to a total, and hands the totals to a formula.
//! A dot product is one row; a matrix-vector product has the vector repeated in every row.

use super::binder::{Launch, operation_cost};
use super::map::BAND;
use super::{Formula, Operand};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::{Gpu, Source, Work, sources};

sources! {
    ALONG = "reduce/along.wgsl";
    ACROSS = "reduce/across.wgsl";
    TREE = "reduce/tree.wgsl";
    FIRST_PASS = "reduce/first_pass.wgsl";
    SECOND_PASS = "reduce/second_pass.wgsl";
    SCALAR_SUM = "reductions/scalar_sum.wgsl";
    PRODUCTS = "reductions/products.wgsl";
}

const THREADS: u32 = 256;
/// Enough workgroups to fill a large GPU.
const ENOUGH_GROUPS: u32 = 1024;

/// What is computed: the files that define it (see shaders/reduce/first_pass.wgsl), the type that
/// they compute in, and the type that stores a total.
#[derive(Clone, Copy)]
pub struct Reduction {
    pub sources: [&'static Source; 2],
    pub scalar: Dtype,
    pub total: Dtype,
}

impl Reduction {
    /// Σ a·b
    pub fn products(scalar: Dtype) -> Self {
        Self { sources: [&SCALAR_SUM, &PRODUCTS], scalar, total: scalar }
    }
}

/// The elements to reduce: those of `a` in the band, each with its counterpart in `b`.
#[derive(Clone)]
pub struct Terms {
    pub a: Operand,
    /// Empty if the reduction has one operand.
    pub b: Operand,
    pub band: Band,
}

impl Terms {
    pub fn of(a: &View) -> Self {
        Self { a: a.into(), b: (&a.block(0, 0, 0, 0)).into(), band: Band::ALL }
    }

    /// Each row of `a` with the vector `x`.
    pub fn with_vector(a: impl Into<Operand>, x: &View) -> Self {
        let a = a.into();
        let b = (&x.transposed().broadcast(a.shape())).into();
        Self { a, b, band: Band::ALL }
    }

    fn transposed(&self) -> Self {
        Self { a: self.a.transposed(), b: self.b.transposed(), band: self.band.transposed() }
    }
}

/// How threads share the work. `lanes` of them sit side by side along memory.
struct Layout {
    along: bool,
    pack: u32,
    /// Loads that each thread has in flight.
    unroll: u32,
    lanes: u32,
    /// Workgroups that together cover the rows.
    blocks: u32,
    /// Each row is cut into pieces of this length, with a partial total each.
    piece: u32,
}

fn power_of_two_within(count: u32, most: u32) -> u32 {
    count.clamp(1, most).next_power_of_two()
}

impl Layout {
    fn choose(gpu: &Gpu, reduction: Reduction, terms: &Terms, may_split: bool) -> Self {
        let (rows, length) = terms.a.shape();
        let reach = terms.band.width().min(length.into()) as u32;
        let narrow = reach < length && reach <= 64;
        let along = narrow || rows == 1 || terms.a.view.runs_along_rows();
        let memory = if along { terms.a.view.clone() } else { terms.a.view.transposed() };
        let emulated = reduction.scalar.is_double();
        let widest = (16 / memory.dtype.bytes() as u32).min(if along { 8 } else { 4 });
        let pack = if !emulated && memory.cols >= widest && memory.is_packed(widest) { widest } else { 1 };
        let unroll = match reduction.scalar {
            Dtype::C64 => 1,
            Dtype::F64 => 2,
            _ if pack > 1 => 4,
            _ => 8,
        };
        let unroll = gpu.choose("reduce.unroll", unroll);
        let enough = gpu.choose("reduce.groups", ENOUGH_GROUPS);

        let (lanes, blocks, depth) = if along {
            // Several terms a thread where rows are plenty; else as many threads as there are packs.
            let packs = reach.div_ceil(pack);
            let filling = (enough * THREADS).div_ceil(rows.max(1));
            let lanes = (packs / (2 * unroll)).max(filling.min(packs / 2)).max(packs.min(2));
            let lanes = gpu.choose("reduce.lanes", power_of_two_within(lanes, THREADS));
            (lanes, rows.div_ceil(THREADS / lanes), lanes * pack)
        } else {
            let packs = rows.div_ceil(pack);
            // Narrow workgroups need fewer pieces; short columns leave nothing to share out.
            let lanes = 32.max(THREADS / power_of_two_within(length / (2 * unroll), THREADS));
            let lanes = gpu.choose("reduce.lanes", power_of_two_within(packs, lanes));
            (lanes, packs.div_ceil(lanes), THREADS / lanes)
        };

        // A round is one pass of the unrolled loop. A second dispatch must be worth its launch, and
        // a thread's running sum stays short, for accuracy.
        let round = depth * unroll;
        let rounds = length.div_ceil(round).max(1);
        let pieces = if may_split && !narrow && rounds > 8 {
            (enough / blocks.max(1)).min(rounds / 2).max(rounds.div_ceil(64))
        } else {
            1
        };
        let pieces = if may_split { gpu.choose("reduce.pieces", pieces) } else { 1 };
        Self { along, pack, unroll, lanes, blocks, piece: rounds.div_ceil(pieces) * round }
    }
}

/// The formula's operands are vectors with one element per row.
pub fn reduce(work: &mut Work, reduction: Reduction, terms: &Terms, formula: &Formula) -> Result {
    let layout = Layout::choose(work.gpu, reduction, terms, true);
    let (rows, length) = terms.a.shape();
    let pieces = length.div_ceil(layout.piece);
    if pieces <= 1 {
        return pass(work, reduction, &FIRST_PASS, terms, &layout, formula);
    }
    let partials = match layout.along {
        true => View::scratch(work, reduction.total, rows, pieces)?,
        false => View::scratch(work, reduction.total, pieces, rows)?.transposed(),
    };
    let keep = Formula { source: &FIRST_PASS, function: "partial_total", ..Formula::store(&partials) };
    pass(work, reduction, &FIRST_PASS, terms, &layout, &keep)?;
    let totals = Terms::of(&partials);
    let layout = Layout::choose(work.gpu, reduction, &totals, false);
    pass(work, reduction, &SECOND_PASS, &totals, &layout, formula)
}

fn pass(
    work: &mut Work,
    reduction: Reduction,
    stage: &'static Source,
    terms: &Terms,
    layout: &Layout,
    formula: &Formula,
) -> Result {
    let length = terms.a.shape().1;
    let pieces = length.div_ceil(layout.piece).max(1);
    // In both kernels j runs along memory.
    let terms = if layout.along { terms.clone() } else { terms.transposed() };
    let (variant, kernel, rows_per_group) = match layout.along {
        true => (if layout.pack > 1 { "along wide" } else { "along" }, &ALONG, THREADS / layout.lanes),
        false => (if layout.pack > 1 { "across wide" } else { "across" }, &ACROSS, layout.lanes * layout.pack),
    };
    let terms_per_group = u64::from(rows_per_group) * terms.band.width().min(layout.piece.min(length).into());
    Launch::new(variant, reduction.scalar, layout.pack, &[&BAND, &TREE, stage, kernel])
        .include(&reduction.sources)
        .constant("THREADS", THREADS)
        .constant("UNROLL", layout.unroll)
        .constant("TOTALS", if layout.along { 1 } else { layout.pack })
        .flag("BANDED", terms.band != Band::ALL)
        .region(terms.a.shape(), terms.band)
        .param("lane_bits", layout.lanes.ilog2())
        .param("blocks", layout.blocks)
        .param("piece", layout.piece)
        .input("a", &terms.a, true)
        .input("b", &terms.b, true)
        .formula(formula, reduction.total, false)
        .run(
            work,
            u64::from(layout.blocks) * u64::from(pieces),
            terms_per_group * (32 + operation_cost(reduction.scalar)),
        )
}
