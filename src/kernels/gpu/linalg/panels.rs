//! Factors a *panel*: a few columns of a large matrix, from the diagonal down. The matrix is row-major.

use std::ops::Range;

use super::{cost, launch, rows};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::gpu::binder::{Bound, Launch};
use crate::shaders::Source;
use crate::shaders::linalg::panels::{CHOLESKY, EXCHANGE, INFO, LU, LU_STEP, QR_STEP, STEPS};
use crate::shaders::linalg::{ELIMINATION, PIVOTING, REFLECTOR, TOTALS};
use crate::tuning::Choice;

/// The most chunks of rows that one workgroup takes in a step, so that its loops end soon.
const MOST_CHUNKS: u32 = 2048;

const CHOLESKY_THREADS: u32 = 64;
/// The narrowest panel that is worth the dispatches between panels.
const NARROWEST: u32 = 8;
/// The rows from which a matrix `is_tall`.
const TALL: u32 = 1 << 15;

fn widest(dtype: Dtype) -> u32 {
    if dtype == Dtype::F32 { 32 } else { 16 }
}

/// The columns of a whole panel.
pub fn width(work: &Work, dtype: Dtype) -> u32 {
    work.tuning.choose(Choice::LinalgPanel, widest(dtype)).min(widest(dtype))
}

/// Whether the arithmetic of a step of QR takes longer than its dispatch does.
fn is_tall(a: &View) -> bool {
    a.dtype.is_double() && a.rows >= TALL
}

/// The columns of a whole panel of QR. The fewer they are, the more of the arithmetic goes to products.
pub fn qr_width(work: &Work, a: &View) -> u32 {
    width(work, a.dtype).min(if is_tall(a) { NARROWEST } else { u32::MAX })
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
        // The last panel may reach into the padding of the rows.
        let (side, width) = (widest(a.dtype), width(work, a.dtype));
        let pack = rows::pack(width, [a, a]);
        let mut launch = launch("cholesky panel", a.dtype, CHOLESKY_THREADS, pack, &[&INFO, &ELIMINATION, &CHOLESKY]);
        rows::bind(work, &mut launch, [1, side, pack], a, a);
        launch.constant("TEAM", CHOLESKY_THREADS).constant("SIDE", side).param("first", 0).param("finishes", 0);
        let kernel = launch.param("rows", a.rows).param("width", width).update("info", info, false).bound(work)?;
        let cost = cost(a.dtype, (CHOLESKY_THREADS * side * side).into());
        Ok(Self { kernel, order: a.rows, width, share: CHOLESKY_THREADS - side, cost })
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
        let (tuning, panel) =
            (&work.tuning, a.block(cols.start, cols.start, a.rows - cols.start, cols.end - cols.start));
        let each = tuning.choose(Choice::LinalgEach, if a.dtype.is_double() { 1 } else { 8 });
        let columns = panel.cols.max(each).next_power_of_two();
        let chunk = tuning.threads / columns * each;
        let is_alone = panel.rows <= tuning.choose(Choice::LinalgAlone, chunk);
        let wanted = if is_alone { 1 } else { tuning.choose(Choice::LinalgGroups, most_groups) };
        let span = panel.rows.div_ceil(wanted).div_ceil(chunk).min(MOST_CHUNKS) * chunk;
        Self { each, column_bits: columns.ilog2(), span, groups: panel.rows.div_ceil(span), panel }
    }

    fn launch<'a>(&'a self, work: &Work, variant: &'static str, sources: &[&'static Source]) -> Launch<'a> {
        let mut launch = launch(variant, self.panel.dtype, work.tuning.threads, 1, &[&STEPS]);
        launch.include(sources).constant("EACH", self.each).param("first_step", 0).param("end_step", 0);
        // Written out, the steps are a chain of branches that SwiftShader's compiler never gets through.
        launch.flag("UNROLLED", work.tuning.unrolls()).param("rows", self.panel.rows).param("cols", self.panel.cols);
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

/// The rows that each thread takes and their length, if one workgroup can hold the panel at this column in registers.
fn in_registers(work: &Work, a: &View, first: u32) -> Option<(u32, u32)> {
    let tuning = &work.tuning;
    // The GPUs with few cores have few registers too. One workgroup would take too long over f64.
    let preferred = if a.dtype.is_double() {
        0
    } else if tuning.profile.cores >= 64 {
        128
    } else {
        64
    };
    let elements = tuning.choose(Choice::LinalgRegisters, preferred) * 4 / a.dtype.bytes() as u32;
    let each = (a.rows - first).div_ceil(tuning.threads).next_power_of_two();
    Some((each, (elements / each).min(widest(a.dtype)))).filter(|&(_, side)| side >= NARROWEST)
}

/// The most columns that `lu` takes from this one on.
pub fn lu_width(work: &Work, a: &View, first: u32) -> u32 {
    in_registers(work, a, first).map_or(u32::MAX, |(_, side)| side).min(width(work, a.dtype))
}

/// LU with partial pivoting. The rows of the whole matrix are exchanged to match.
pub fn lu(work: &mut Work, a: &View, cols: Range<u32>, pivots: &View, info: &View) -> Result {
    let (steps, count, threads) = (Steps::new(work, a, &cols, 256), a.batch.count, work.tuning.threads);
    if let Some((each, side)) = in_registers(work, a, cols.start) {
        let (panel, pack) = (&steps.panel, rows::pack(steps.panel.cols, [&steps.panel; 2]));
        let mut launch = launch("lu panel", a.dtype, threads, pack, &[&INFO, &PIVOTING, &LU]);
        rows::bind(work, &mut launch, [each, side, pack], panel, panel);
        launch.constant("TEAM", threads).constant("SIDE", side);
        launch.param("first", cols.start).param("rows", panel.rows).param("cols", panel.cols);
        launch.write("pivots", pivots, false).update("info", info, false);
        launch.run(work, 1, cost(a.dtype, (threads * each * side * side).into()))?;
    } else {
        let notes = View::scratch(work, Dtype::U32x4, (2, steps.groups), count)?;
        let positions = View::scratch(work, Dtype::U32, (a.rows, 1), count)?;
        let mut launch = steps.launch(work, "lu step", &[&INFO, &LU_STEP]);
        launch.param("first", cols.start).update("notes", &notes, false).update("positions", &positions, false);
        steps.run(work, launch.write("pivots", pivots, false).update("info", info, false))?;
    }
    exchange(work, a, pivots, cols, false)
}

/// Householder's QR. `tau` is that of the whole matrix.
pub fn qr(work: &mut Work, a: &View, cols: Range<u32>, tau: &View) -> Result {
    let most_groups = match a.dtype.is_double() {
        true if is_tall(a) => 256,
        true => 128,
        false => 64,
    };
    let steps = Steps::new(work, a, &cols, most_groups);
    let notes = View::scratch(work, a.dtype, (2 * steps.groups + 2, steps.panel.cols), a.batch.count)?;
    let tau = tau.row_range(cols);
    let mut launch = steps.launch(work, "qr step", &[&TOTALS, &REFLECTOR, &QR_STEP]);
    steps.run(work, launch.scaled().with_hidden_zero().update("notes", &notes, false).write("tau", &tau, false))
}

/// Exchanges each of these rows with its pivot's, in order or `backwards`.
pub fn exchange(work: &mut Work, a: &View, pivots: &View, rows: Range<u32>, backwards: bool) -> Result {
    let threads = work.tuning.threads;
    launch("exchange rows", if a.dtype == Dtype::U32 { Dtype::F32 } else { a.dtype }, threads, 1, &[&EXCHANGE])
        .param("first", rows.start)
        .param("end", rows.end)
        .param("backwards", backwards.into())
        .param("rows", a.rows)
        .param("cols", a.cols)
        .read("pivots", pivots, false)
        .update("a", a, false)
        .run(
            work,
            a.cols.div_ceil(threads / 32).into(),
            u64::from(threads) * 16 * u64::from(rows.end - rows.start + 32),
        )
}
