//! Kernels for small matrices. Each does a whole job in one dispatch, with a team of threads for each matrix.

use super::{Rescale, cost, launch, rows, unrolls};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::gpu::binder::Launch;
use crate::kernels::tasks::BALANCING_SWEEPS;
use crate::shaders::Source;
use crate::shaders::linalg::small::{
    self, CAREFUL_CHOLESKY, CAREFUL_LU, CHOLESKY, EIGEN, JACOBI, LU, QR, REFLECT, SCALE, SOLVE, SVD,
};
use crate::shaders::linalg::{ANY_THREAD, BALANCE, DETERMINANT, ELIMINATION, PIVOTING, REFLECTOR, SURVEY, TEAMS, TILE};
use crate::tuning::Choice;

const LARGEST_ORDER: u32 = 64;
const TINY_ORDER: u32 = 16;
/// Small teams share a workgroup of this many threads. More would only wait for each other at the barriers.
const THREADS: u32 = 32;
/// A typical number of Jacobi's sweeps, for the watchdog.
const SWEEPS: u64 = 10;

pub fn takes(work: &Work, (rows, cols): (u32, u32)) -> bool {
    rows.max(cols) <= work.tuning.choose(Choice::LinalgSmall, LARGEST_ORDER)
}

/// Sizes are rounded up to few, since each is a pipeline.
fn side_for(order: u32) -> u32 {
    order.max(4).next_power_of_two()
}

/// How the matrices of a batch are shared out.
struct Teams {
    scalar: Dtype,
    count: u32,
    shape: (u32, u32),
    side: u32,
    /// The threads of a team, and the teams of a workgroup.
    size: u32,
    together: u32,
}

impl Teams {
    /// For kernels that have no tile, and a thread for each column.
    fn by_column(scalar: Dtype, count: u32, shape: (u32, u32)) -> Self {
        let size = shape.1.next_power_of_two();
        Self { scalar, count, shape, side: side_for(shape.0), size, together: THREADS.div_ceil(size) }
    }

    fn launch<'a>(&self, variant: &'static str, pack: u32, sources: &[&'static Source]) -> Launch<'a> {
        let mut launch = launch(variant, self.scalar, self.size * self.together, pack, &[&TEAMS]);
        launch.include(sources).teamed().constant("TEAM", self.size).constant("SIDE", self.side);
        launch.param("count", self.count).param("rows", self.shape.0).param("cols", self.shape.1);
        launch
    }

    /// `steps` is the arithmetic for one matrix.
    fn run(&self, work: &mut Work, launch: &mut Launch, steps: u64) -> Result {
        launch.run(work, self.count.div_ceil(self.together).into(), cost(self.scalar, steps * u64::from(self.together)))
    }
}

/// Teams that each work on a tile; see shaders/linalg/tile.wgsl.
struct Tiles {
    teams: Teams,
    height: u32,
    spill: View,
}

impl Tiles {
    fn new(work: &mut Work, a: &View, is_jacobi: bool) -> Result<Self> {
        let (scalar, count, side) = (a.dtype, a.batch.count, side_for(a.cols));
        let (size, height) = if is_jacobi { (side * (side / 16).max(1), 2 * side) } else { (side, side_for(a.rows)) };
        let size = size.min(work.tuning.threads);
        // Jacobi's methods also keep a few numbers for each thread.
        let elements = height * (side + 1) + if is_jacobi { 4 * size + side } else { 0 };
        let room =
            (work.engine.limits.max_compute_workgroup_storage_size - 16) / (elements * scalar.bytes() as u32 + 4);
        let fitting = room * work.tuning.choose(Choice::LinalgStaged, 1);
        let spill = match fitting {
            0 => View::scratch(work, scalar, spill_shape(a.shape(), is_jacobi), count)?,
            _ => a.absent(scalar),
        };
        let together = 1 << fitting.min(THREADS / size).max(1).ilog2();
        Ok(Self { teams: Teams { scalar, count, shape: a.shape(), side, size, together }, height, spill })
    }

    fn launch<'a>(&'a self, variant: &'static str, sources: &[&'static Source], a: &'a View) -> Launch<'a> {
        let mut launch = self.teams.launch(variant, 1, &[&TILE]);
        launch.include(sources).constant("HEIGHT", self.height).flag("STAGED", self.spill.is_empty());
        launch.scaled().with_hidden_zero().update("spill", &self.spill, false).read("a", a, false);
        launch
    }

    fn run(&self, work: &mut Work, launch: &mut Launch, passes: u64) -> Result {
        self.teams.run(
            work,
            launch,
            passes * u64::from(self.teams.side).pow(2) * u64::from(self.teams.side.max(self.teams.shape.0)),
        )
    }
}

pub fn spill_shape((rows, cols): (u32, u32), is_jacobi: bool) -> (u32, u32) {
    if is_jacobi { (2 * rows.next_multiple_of(2), rows.next_multiple_of(2)) } else { (rows, cols) }
}

/// Teams that have a row of `a` in the registers of each thread, and put the factors in `out`.
fn eliminating<'a>(
    work: &Work,
    variant: &'static str,
    sources: &[&'static Source],
    [a, out, info]: [&'a View; 3],
) -> (Teams, Launch<'a>) {
    let (side, pack) = (side_for(a.rows.max(a.cols)), rows::pack(a.cols, [a, out]));
    let teams = Teams { shape: a.shape(), ..Teams::by_column(a.dtype, a.batch.count, (side, side)) };
    let mut launch = teams.launch(variant, pack, sources);
    rows::bind(work, &mut launch, [1, side, pack], a, out);
    launch.write("info", info, false);
    (teams, launch)
}

/// Cholesky's factor, or with `pivots` the LU factors, by LAPACK's rules. If `power` is absent, they are scaled back.
/// Otherwise they stay scaled, and it says by how much.
pub fn eliminate(work: &mut Work, a: &View, out: &View, power: &View, pivots: Option<&View>, info: &View) -> Result {
    let (teams, mut launch) = match pivots {
        Some(_) => eliminating(work, "small lu", &[&SCALE, &PIVOTING, &LU], [a, out, info]),
        None => eliminating(work, "small cholesky", &[&SCALE, &ELIMINATION, &CHOLESKY], [a, out, info]),
    };
    launch.param("restores", power.is_empty().into()).write("power", power, false);
    if let Some(pivots) = pivots {
        launch.write("pivots", pivots, false);
    }
    teams.run(work, &mut launch, u64::from(teams.side).pow(3))
}

/// See shaders/linalg/small/careful_lu.wgsl. If `powers` is absent, the factors are scaled back.
pub fn careful_lu(work: &mut Work, a: &View, [out, powers, pivots, info]: [&View; 4], judges: bool) -> Result {
    let sources = [&BALANCE, &small::BALANCE, &small::TRUST, &PIVOTING, &CAREFUL_LU];
    let (teams, mut launch) = eliminating(work, "small careful lu", &sources, [a, out, info]);
    launch
        .constant("SWEEPS", BALANCING_SWEEPS)
        .param("restores", powers.is_empty().into())
        .param("judges", judges.into());
    launch.write("powers", powers, false).write("pivots", pivots, false);
    teams.run(work, &mut launch, 2 * u64::from(teams.side).pow(3))
}

/// See shaders/linalg/small/careful_cholesky.wgsl.
pub fn careful_cholesky(work: &mut Work, a: &View, surveys: bool, out: &View, info: &View) -> Result {
    let sources = [&SCALE, &SURVEY, &small::TRUST, &ELIMINATION, &CAREFUL_CHOLESKY];
    let (teams, mut launch) = eliminating(work, "small careful cholesky", &sources, [a, out, info]);
    teams.run(work, launch.param("surveys", surveys.into()), 2 * u64::from(teams.side).pow(3))
}

/// See shaders/linalg/small/survey.wgsl.
pub fn survey(work: &mut Work, a: &View, turned: &View, expected: u32, survey: &View, out: &View) -> Result {
    let teams = Teams { side: 1, shape: a.shape(), ..Teams::by_column(a.dtype, a.batch.count, (1, side_for(a.cols))) };
    let mut launch = teams.launch("small survey", 1, &[&SURVEY, &small::SURVEY]);
    launch.param("expected", expected).read("a", a, false).read("turned", turned, false);
    teams.run(work, launch.write("survey", survey, false).write("out", out, false), 4 * a.len())
}

/// Each column of R stays scaled, by its element of the row `power`.
pub fn qr(work: &mut Work, a: &View, out: &View, power: &View, tau: &View) -> Result {
    let tiles = Tiles::new(work, a, false)?;
    let mut launch = tiles.launch("small qr", &[&REFLECTOR, &QR], a);
    launch.flag("UNROLLED", unrolls(work, a.dtype));
    tiles.run(work, launch.write("out", out, false).write("power", power, false).write("tau", tau, false), 2)
}

/// The eigenvalues and vectors of a Hermitian matrix; or with `left`, the singular values of a square one, its right
/// vectors, and A times those. `vectors` may be absent.
pub fn jacobi(work: &mut Work, a: &View, values: &View, vectors: &View, left: Option<&View>, info: &View) -> Result {
    let tiles = Tiles::new(work, a, true)?;
    let (variant, kernel) = if left.is_some() { ("small svd", &SVD) } else { ("small eigen", &EIGEN) };
    let mut launch = tiles.launch(variant, &[&ANY_THREAD, &SCALE, &JACOBI, kernel], a);
    let Teams { side, size, .. } = tiles.teams;
    launch.constant("SHARE", side * side / 2 / size).flag("UNROLLED", unrolls(work, a.dtype));
    launch.param("wants_vectors", (!vectors.is_empty()).into());
    launch.write("values", values, false).write("vectors", vectors, false).write("info", info, false);
    if let Some(left) = left {
        launch.write("left", left, false);
    }
    tiles.run(work, &mut launch, 3 * SWEEPS)
}

/// c ← Qc or Qᴴc, where Q is the product of the reflectors in the columns of `v`.
pub fn reflect(work: &mut Work, v: &View, tau: &View, adjoint: bool, c: &View) -> Result {
    let teams = Teams::by_column(c.dtype, c.batch.count, c.shape());
    let mut launch = teams.launch("small reflect", 1, &[&REFLECT]);
    launch.scaled().param("steps", tau.rows).param("adjoint", adjoint.into());
    launch.read("v", v, false).read("tau", tau, false).update("c", c, false);
    teams.run(work, &mut launch, 2 * c.len() * u64::from(tau.rows))
}

/// A matrix as the product of two triangles and row exchanges, any of which may be absent.
pub struct Triangles {
    pub lower: View,
    pub upper: View,
    pub pivots: View,
    /// Whether the exchanges come after the triangles in a solve, and in reverse, as for a transposed matrix.
    pub exchanges_last: bool,
    /// The matrix has been scaled by 2^power, which is one number or a vector with one for each column.
    /// `to_true_solution` makes up for that in what is solved with it.
    pub power: View,
    pub to_true_solution: Rescale,
    /// Its rows have been scaled by these too, if there are any, and so the right-hand sides must be.
    pub row_powers: View,
}

/// Whether `solve` takes these right-hand sides. A tiny system may have any number, since each has a thread.
pub fn solves(work: &Work, x: &View) -> bool {
    takes(work, (x.rows, if x.rows <= TINY_ORDER { 1 } else { x.cols }))
}

/// x ← A⁻¹b. They may be the same memory.
pub fn solve(work: &mut Work, a: &Triangles, b: &View, x: &View) -> Result {
    let teams = Teams { shape: x.shape(), ..Teams::by_column(x.dtype, x.batch.count, (x.rows, 1)) };
    let bits = |test: fn(&View) -> bool| u32::from(test(&a.lower)) | u32::from(test(&a.upper)) << 1;
    // The shader skips a unit diagonal, so its loads need not supply the ones.
    let [lower, upper] = [&a.lower, &a.upper].map(|triangle| triangle.unit_if(false));
    let power = if a.power.is_empty() { a.power.clone() } else { a.power.broadcast((x.rows, 1)) };
    let mut launch = teams.launch("small solve", 1, &[&SOLVE]);
    launch
        .param("has", bits(|triangle| !triangle.is_empty()))
        .param("unit", bits(|triangle| triangle.structure.unit))
        .param("exchanges", u32::from(!a.pivots.is_empty()) << u32::from(a.exchanges_last))
        .param("rescale", a.to_true_solution as u32);
    launch.read("lower", &lower, false).read("upper", &upper, false).read("pivots", &a.pivots, false);
    launch
        .read("power", &power, false)
        .read("row_powers", &a.row_powers, false)
        .read("b", b, false)
        .write("x", x, false);
    let columns = u64::from(x.batch.count) * u64::from(x.cols);
    launch.run(work, columns.div_ceil(THREADS.into()), cost(x.dtype, u64::from(THREADS * x.rows * x.rows)))
}

/// From LU factors that are balanced by `powers`. With `parts`, `value` gets only the sign, and the magnitude is
/// parts[0] · 2^parts[1].
pub fn determinant(work: &mut Work, a: &View, powers: &View, pivots: &View, value: &View, parts: &View) -> Result {
    let teams = Teams { side: 1, ..Teams::by_column(a.dtype, value.batch.count, (a.rows, 1)) };
    let mut launch = teams.launch("determinant", 1, &[&DETERMINANT]);
    launch.flag("LOGARITHM", !parts.is_empty()).read("a", a, false).read("powers", powers, false);
    launch.read("pivots", pivots, false).write("value", value, false).write("parts", parts, false);
    teams.run(work, &mut launch, 4 * u64::from(a.rows))
}
