//! Factors a *panel*: a few columns of a large matrix, from the diagonal down. The matrix is row-major.

use std::ops::Range;

use super::{cost, launch};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::binder::{Bound, Launch};
use crate::shaders::Source;
use crate::shaders::linalg::panels::{CHOLESKY, EXCHANGE, LU, QR, STEPS};
use crate::shaders::linalg::{ELIMINATION, REFLECTOR, TILE, TOTALS};
use crate::tuning::Choice;

/// The most chunks of rows that one workgroup takes in a step, so that its loops end soon.
const MOST_CHUNKS: u32 = 2048;

fn widest(dtype: Dtype) -> u32 {
    if dtype == Dtype::F32 { 32 } else { 16 }
}

/// The columns of a whole panel.
pub fn width(work: &Work, dtype: Dtype) -> u32 {
    work.tuning.choose(Choice::LinalgPanel, widest(dtype)).min(widest(dtype))
}

/// See shaders/linalg/panels/cholesky.wgsl.
pub struct Cholesky {
    kernel: Bound,
    order: u32,
    width: u32,
    /// The rows below the diagonal block that a workgroup takes.
    share: u32,
    cost: u64,
}

impl Cholesky {
    pub fn new(work: &mut Work, a: &View, info: &View) -> Result<Self> {
        let (side, width, threads, none) = (widest(a.dtype), width(work, a.dtype), work.tuning.threads, a.absent(a.dtype));
        let kernel = launch("cholesky panel", a.dtype, threads, 1, &[&TILE, &ELIMINATION, &CHOLESKY])
            .constant("TEAM", threads)
            .constant("SIDE", side)
            .constant("HEIGHT", 2 * side)
            .flag("STAGED", true)
            .param("first", 0)
            .param("finishes", 0)
            .param("rows", a.rows)
            .param("width", width)
            .update("spill", &none, false)
            .update("a", a, false)
            .update("info", info, false)
            .bound(work)?;
        Ok(Self { kernel, order: a.rows, width, share: side, cost: cost(a.dtype, 4 * u64::from(side).pow(3)) })
    }

    /// All but the diagonal block.
    pub fn panel(&self, work: &mut Work, cols: Range<u32>) -> Result {
        self.kernel.run(work, &[cols.start], (self.order - cols.end).div_ceil(self.share).max(1).into(), self.cost)
    }

    /// The diagonal blocks.
    pub fn finish(&self, work: &mut Work) -> Result {
        self.kernel.run(work, &[0, 1], self.order.div_ceil(self.width).into(), self.cost)
    }
}

/// How threads share a panel that goes a column at a time; see shaders/linalg/panels/steps.wgsl.
struct Steps {
    panel: View,
    each: u32,
    column_bits: u32,
    span: u32,
    groups: u32,
}

impl Steps {
    fn new(work: &Work, a: &View, cols: &Range<u32>, most_groups: u32) -> Self {
        let (tuning, panel) = (&work.tuning, a.block(cols.start, cols.start, a.rows - cols.start, cols.end - cols.start));
        let each = tuning.choose(Choice::LinalgEach, if a.dtype.is_double() { 1 } else { 4 });
        let columns = panel.cols.max(each).next_power_of_two();
        let chunk = tuning.threads / columns * each;
        let is_alone = panel.rows <= tuning.choose(Choice::LinalgAlone, 2 * chunk);
        let wanted = if is_alone { 1 } else { tuning.choose(Choice::LinalgGroups, most_groups) };
        let span = panel.rows.div_ceil(wanted).div_ceil(chunk).min(MOST_CHUNKS) * chunk;
        Self { each, column_bits: columns.ilog2(), span, groups: panel.rows.div_ceil(span), panel }
    }

    fn launch<'a>(&'a self, work: &Work, variant: &'static str, sources: &[&'static Source]) -> Launch<'a> {
        let mut launch = launch(variant, self.panel.dtype, work.tuning.threads, 1, &[&STEPS]);
        launch.include(sources).constant("EACH", self.each).param("first_step", 0).param("end_step", 0);
        launch.param("rows", self.panel.rows).param("cols", self.panel.cols);
        launch.param("column_bits", self.column_bits).param("span", self.span).update("a", &self.panel, false);
        launch
    }

    fn run(&self, work: &mut Work, launch: &mut Launch) -> Result {
        let (kernel, steps) = (launch.bound(work)?, self.panel.cols + 1);
        let each_step = cost(self.panel.dtype, u64::from(4 * self.span + self.groups) << self.column_bits);
        if self.groups == 1 {
            return kernel.run(work, &[0, steps], 1, each_step * u64::from(steps));
        }
        (0..steps).try_for_each(|step| kernel.run(work, &[step, step + 1], self.groups.into(), each_step))
    }
}

/// LU with partial pivoting. The rows of the whole matrix are exchanged to match.
pub fn lu(work: &mut Work, a: &View, cols: Range<u32>, pivots: &View, info: &View) -> Result {
    let (steps, count) = (Steps::new(work, a, &cols, 256), a.batch.count);
    let notes = View::scratch(work, Dtype::U32x4, (2, steps.groups), count)?;
    let positions = View::scratch(work, Dtype::U32, (a.rows, 1), count)?;
    let mut launch = steps.launch(work, "lu panel", &[&LU]);
    launch.param("first", cols.start).update("notes", &notes, false).update("positions", &positions, false);
    steps.run(work, launch.write("pivots", pivots, false).update("info", info, false))?;
    exchange(work, a, pivots, cols, false)
}

/// Householder's QR. `tau` is that of the whole matrix.
pub fn qr(work: &mut Work, a: &View, cols: Range<u32>, tau: &View) -> Result {
    let steps = Steps::new(work, a, &cols, 128);
    let notes = View::scratch(work, a.dtype, (2 * steps.groups + 2, steps.panel.cols), a.batch.count)?;
    let tau = tau.row_range(cols);
    let mut launch = steps.launch(work, "qr panel", &[&TOTALS, &REFLECTOR, &QR]);
    steps.run(work, launch.update("notes", &notes, false).write("tau", &tau, false))
}

/// Exchanges each of these rows with its pivot's, in order or `backwards`.
pub fn exchange(work: &mut Work, a: &View, pivots: &View, rows: Range<u32>, backwards: bool) -> Result {
    let threads = work.tuning.threads;
    launch("exchange rows", a.dtype, threads, 1, &[&EXCHANGE])
        .param("first", rows.start)
        .param("end", rows.end)
        .param("backwards", backwards.into())
        .param("rows", a.rows)
        .param("cols", a.cols)
        .read("pivots", pivots, false)
        .update("a", a, false)
        .run(work, a.cols.div_ceil(threads / 32).into(), u64::from(threads) * 16 * u64::from(rows.end - rows.start + 32))
}
