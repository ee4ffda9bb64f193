//! Reduces each row of a matrix to a total, and hands the totals to a formula.
//! A dot product is one row; a matrix-vector product has the vector repeated in every row.

mod held;
mod layout;

use self::layout::{Layout, Workload};
use super::binder::{Launch, operation_cost};
use super::formula::Input;
use super::map::{MOST_COST_IN_PACKS, map};
use super::{Formula, Operand};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::reduce::{ACROSS, ALONG, FIRST_PASS, SECOND_PASS, TREE, tree};
use crate::shaders::reductions::{ELEMENTS, F64_PAIRS, F64_PRODUCTS, MERGED, PRODUCTS, SCALAR_SUM};
use crate::shaders::{BAND, Source};

/// From this many elements, wide loads of f64 are worth their longer shader.
const MANY_DOUBLES: u64 = 1 << 20;

/// What is computed: the files that define it (see shaders/reduce/first_pass.wgsl), the type that
/// they compute in, and the type that stores a total.
#[derive(Clone, Copy)]
pub struct Reduction {
    pub sources: [&'static Source; 2],
    pub scalar: Dtype,
    pub total: Dtype,
    /// The files that those call into, besides the arithmetic of `scalar`.
    pub helpers: &'static [&'static Source],
    /// Whether it is a small part of any job that it is in. It then takes the form that the most calls can share.
    pub is_minor: bool,
}

impl Reduction {
    /// A sum of the terms that `fold` in this file makes.
    pub fn sum(terms: &'static Source, scalar: Dtype) -> Self {
        Self::new([&SCALAR_SUM, terms], scalar, scalar)
    }

    pub fn new(sources: [&'static Source; 2], scalar: Dtype, total: Dtype) -> Self {
        Self { sources, scalar, total, helpers: &[], is_minor: false }
    }

    /// Σ a·b
    pub fn products(scalar: Dtype) -> Self {
        match scalar {
            Dtype::F64 => Self::new([&F64_PRODUCTS, &F64_PAIRS], scalar, scalar),
            _ => Self::sum(&PRODUCTS, scalar),
        }
    }

    /// Σ a
    pub fn elements(scalar: Dtype) -> Self {
        Self::sum(&ELEMENTS, scalar)
    }

    /// One whose file says only how to merge two totals, and what the total of a single term is.
    pub fn merged(source: &'static Source, scalar: Dtype, total: Dtype) -> Self {
        Self::new([source, &MERGED], scalar, total)
    }
}

/// The elements to reduce: those of `a` in the band, each with its counterpart in `b`.
#[derive(Clone)]
pub struct Terms {
    pub a: Operand,
    /// This is empty if the reduction does not use it.
    pub b: Operand,
    pub band: Band,
    /// If there is one, it stands in the place of `a`, which then only tells the shape and which way memory runs.
    pub computed: Option<Computed>,
}

/// Elements that a formula computes as they are needed.
#[derive(Clone)]
pub struct Computed {
    /// It has no outputs.
    pub formula: Formula,
    /// The type that it computes in, and that of its result.
    pub scalar: Dtype,
    pub dtype: Dtype,
    /// As in `Map`.
    pub sources: &'static [&'static Source],
    pub cost: u32,
}

/// An empty operand, which a shader reads as zeros.
fn absent(like: &Operand) -> Operand {
    (&like.view.absent(like.view.dtype.computed())).into()
}

impl Terms {
    pub fn of(a: impl Into<Operand>) -> Self {
        let a = a.into();
        Self { b: absent(&a), a, band: Band::ALL, computed: None }
    }

    /// The type of an element of `a`, once loaded.
    pub fn dtype(&self) -> Dtype {
        self.computed.as_ref().map_or(self.a.view.dtype.computed(), |computed| computed.dtype)
    }

    /// The type for a reduction of them to compute in. Real terms may come from complex numbers.
    pub fn scalar(&self) -> Dtype {
        self.computed.as_ref().map_or(self.dtype(), |computed| computed.scalar)
    }

    fn cost(&self) -> u32 {
        self.computed.as_ref().map_or(0, |computed| computed.cost)
    }

    pub fn pairs(a: &View, b: &View) -> Self {
        Self { b: b.into(), ..Self::of(a) }
    }

    /// Each row of `a` with the vector `x`.
    pub fn with_vector(a: impl Into<Operand>, x: &View) -> Self {
        let terms = Self::of(a);
        Self { b: (&x.transposed().broadcast(terms.a.shape())).into(), ..terms }
    }

    fn workload(&self, reduction: Reduction, batch_count: u32) -> Workload {
        let (rows, length) = self.a.shape();
        let reach = self.band.width().min(length.into()) as u32;
        // The few elements that a row has in a narrow band lie close together in either layout.
        let narrow = reach < length && reach <= 64;
        let along = narrow || rows == 1 || self.a.view.runs_along_rows() || self.a.view.row_stride == 0;
        let memory = if along { self.a.view.clone() } else { self.a.view.transposed() };
        let (stored, emulated) = (memory.dtype, reduction.scalar.is_double());
        let widest = match (stored.has_blocks(), along) {
            (true, true) => 16,
            _ => (16 / stored.bytes() as u32).min(if along && self.computed.is_none() { 8 } else { 4 }),
        };
        // Wide loads need a pipeline of their own, which is not worth compiling for a tiny problem.
        let worthwhile = (!emulated || stored == Dtype::F64 && (self.b.view.cols > 0 || memory.len() >= MANY_DOUBLES))
            && !reduction.is_minor
            && self.cost() <= MOST_COST_IN_PACKS
            && rows.max(length) > 16
            && memory.cols >= widest;
        let pack = if worthwhile && memory.is_packed(widest) { widest } else { 1 };
        let vector = &self.b.view;
        let has_common_vector = vector.row_stride == 0 && self.band == Band::ALL;
        Workload {
            rows,
            length,
            reach,
            batch_count,
            along,
            pack,
            stored,
            emulated,
            has_common_vector,
            has_b: vector.cols > 0,
            cost: self.cost(),
        }
    }

    fn transposed(&self) -> Self {
        let mut computed = self.computed.clone();
        computed.iter_mut().for_each(|computed| computed.formula.transpose());
        Self { a: self.a.transposed(), b: self.b.transposed(), band: self.band.transposed(), computed }
    }
}

/// Stores totals of any type.
pub fn keep(totals: &View) -> Formula {
    tree::KEEP_TOTAL.writing([Input::Value], [totals])
}

/// The formula's operands are vectors with one element per row.
pub fn reduce(work: &mut Work, reduction: Reduction, terms: &Terms, formula: &Formula) -> Result {
    let count = formula.batch_count();
    let layout = Layout::choose(&work.tuning, &terms.workload(reduction, count), true);
    let (rows, pieces) = (terms.a.shape().0, layout.pieces);
    if pieces == 1 {
        return Pass { reduction, first: None, layout: &layout, spread: false }.run(work, terms, formula);
    }
    let partials = match layout.along {
        true => View::scratch(work, reduction.total, (rows, pieces), count)?,
        false => View::scratch(work, reduction.total, (pieces, rows), count)?.transposed(),
    };

    Pass { reduction, first: None, layout: &layout, spread: false }.run(work, terms, &keep(&partials))?;
    let totals = Terms { b: absent(&terms.b), ..Terms::of(&partials) };
    let layout = Layout::choose(&work.tuning, &totals.workload(reduction, count), false);
    Pass { reduction, first: Some((&terms.a.view.absent(terms.dtype())).into()), layout: &layout, spread: false }
        .run(work, &totals, formula)
}

/// The formula's operands have the shape of the terms, and each element gets the total of its row.
/// The formula may be run without the reduction's files, so it must not use their types or functions.
pub fn reduce_and_spread(work: &mut Work, reduction: Reduction, terms: &Terms, formula: Formula) -> Result {
    let count = formula.batch_count();
    let layout = Layout::choose(&work.tuning, &terms.workload(reduction, count), true);
    let (rows, length) = terms.a.shape();
    if let Some(held) = held::Held::choose(&work.tuning, &layout, terms) {
        return held.run(work, reduction, terms, formula);
    }
    if layout.along && layout.totals == 1 && layout.pieces == 1 {
        return Pass { reduction, first: None, layout: &layout, spread: true }.run(work, terms, &formula);
    }
    let totals = View::scratch(work, reduction.total, (rows, 1), count)?;
    reduce(work, reduction, terms, &keep(&totals))?;
    map(work, reduction.scalar, formula.given(&totals.broadcast((rows, length))))
}

/// One dispatch of a reduction: over the terms, or over the totals of their pieces.
struct Pass<'a> {
    reduction: Reduction,
    /// For a second pass: an empty operand of the type that `a` had in the first.
    first: Option<Operand>,
    layout: &'a Layout,
    spread: bool,
}

impl Pass<'_> {
    fn run(self, work: &mut Work, terms: &Terms, formula: &Formula) -> Result {
        let Self { reduction, first, layout, spread } = self;
        let is_first_pass = first.is_none();
        let stage = if is_first_pass { &FIRST_PASS } else { &SECOND_PASS };
        let (threads, length) = (work.tuning.threads, terms.a.shape().1);
        // In both kernels j runs along memory.
        let terms = if layout.along { terms } else { &terms.transposed() };
        let (variant, kernel, rows_per_group) = match layout.along {
            true if spread => ("along spread", &ALONG, threads / layout.lanes),
            true => (if layout.pack > 1 { "along wide" } else { "along" }, &ALONG, threads / layout.lanes),
            false => (if layout.pack > 1 { "across wide" } else { "across" }, &ACROSS, layout.lanes),
        };
        let terms_per_group =
            u64::from(rows_per_group * layout.totals) * terms.band.width().min(layout.piece.min(length).into());
        let first = &first.unwrap_or_else(|| absent(&terms.a));
        let mut launch = Launch::new(variant, reduction.scalar, layout.pack, &[&BAND, &TREE, stage, kernel]);
        match &terms.computed {
            Some(Computed { formula, dtype, sources, .. }) => {
                launch.include(sources).with_hidden_zero().computed("a", formula, *dtype)
            }
            None => launch.input("a", &terms.a, true),
        };
        launch
            .include(&reduction.sources)
            .include(reduction.helpers)
            .lean(is_first_pass && !reduction.is_minor)
            .constant("THREADS", threads)
            .constant("UNROLL", layout.unroll)
            .constant("TOTALS", layout.totals)
            .flag("SPREAD", spread)
            .region(terms.a.shape(), terms.band)
            .param("lane_bits", layout.lanes.ilog2())
            .param("blocks", layout.blocks)
            .param("piece", layout.piece)
            .input("b", &terms.b, true)
            .input("first", first, false)
            .formula(formula, reduction.total, spread)
            .run(
                work,
                u64::from(layout.blocks) * u64::from(layout.pieces),
                // Merging the threads' totals costs about a term for each, however few terms there are.
                (terms_per_group + u64::from(threads * layout.totals))
                    * (32 + operation_cost(reduction.scalar) + u64::from(terms.cost())),
            )
    }
}
