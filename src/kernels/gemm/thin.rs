//! Products with a few rows or columns and a long k; see shaders/gemm/thin.wgsl.

use super::{Product, add_up_pieces};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::binder::Launch;
use crate::kernels::map::copy;
use crate::kernels::{Formula, Operand};
use crate::shaders::gemm::THIN;
use crate::tuning::{Choice, Tuning};

const THREADS: u32 = 128;
/// More lanes would take long to add up, so a GPU that they do not fill gets pieces of k instead.
const MOST_LANES: u32 = 64;
/// The lanes that read one line of the cache between them.
const NEAR_LANES: u32 = 8;
/// A second dispatch is only worth it if a thread would otherwise load this often.
const LOADS_WORTH_CUTTING: u32 = 16;
/// With this many rows, b is read often enough to be worth copying into whole packs.
const ROWS_WORTH_A_COPY: u32 = 256;

/// The longest that the short side may be, and the most columns for which a thread has registers.
fn most_columns(scalar: Dtype) -> (u32, u32) {
    match scalar {
        Dtype::F32 => (16, 16),
        Dtype::C32 => (8, 8),
        _ => (8, 2),
    }
}

pub fn suits(product: &Product) -> bool {
    let (m, n) = product.shape();
    m.min(n) <= most_columns(product.scalar).0
}

/// How the threads share out a (`rows` × `depth`).
struct Layout {
    pack: u32,
    /// The rows and columns of one thread's sums.
    sums: (u32, u32),
    lanes: u32,
    /// The workgroups for one piece of k, and its length.
    groups: u64,
    piece: u32,
}

impl Layout {
    fn choose(tuning: &Tuning, scalar: Dtype, a: &Operand, cols: u32, along_k: bool, batch_count: u32) -> Self {
        let (rows, depth) = a.shape();
        let words = if scalar.is_double() { 1 } else { 16 / scalar.bytes() as u32 };
        let is_narrow = along_k && a.view.dtype != scalar;
        let pack = if is_narrow { tuning.choose(Choice::ReducePack, 8) } else { words };
        let sums = (words, cols.next_power_of_two().clamp(2, most_columns(scalar).1));
        let (teams, across) = (rows.div_ceil(sums.0), cols.div_ceil(sums.1));
        let loads = depth.div_ceil(pack);

        let enough = tuning.profile.reduce_groups.saturating_mul(THREADS);
        let to_fill = enough.div_ceil(teams.saturating_mul(across).saturating_mul(batch_count).max(1));
        // Across k, it is neighbouring teams that read neighbouring memory, so a workgroup keeps enough of them.
        let (least, most) = if along_k { (NEAR_LANES, MOST_LANES) } else { (1, THREADS / NEAR_LANES) };
        let wanted = to_fill.clamp(least, most).max(THREADS / teams.next_power_of_two());
        let preferred = wanted.min(loads / 2).clamp(1, MOST_LANES).next_power_of_two();
        let lanes = tuning.choose(Choice::ReduceLanes, preferred).min(THREADS);

        let each = loads.div_ceil(lanes);
        let filling = if each >= LOADS_WORTH_CUTTING { (to_fill / lanes).min(each / 4) } else { 1 };
        let fewest = (each * pack).div_ceil(tuning.longest_run() / sums.1);
        let pieces = tuning.choose(Choice::GemmPieces, filling).max(fewest).max(1);
        let groups = u64::from(teams.div_ceil(THREADS / lanes)) * u64::from(across);
        Self { pack, sums, lanes, groups, piece: each.div_ceil(pieces).max(1) * lanes * pack }
    }
}

pub fn multiply(work: &mut Work, product: &Product, formula: Formula) -> Result {
    let (scalar, (m, n), depth, count) = (product.scalar, product.shape(), product.depth(), formula.batch_count());
    let (turned, left, right) = (m < n, product.a.clone(), product.b.transposed());
    let (a, mut b) = if turned { (right, left) } else { (left, right) };
    let (rows, cols, along_k) = (m.max(n), m.min(n), a.view.runs_along_rows());
    let Layout { pack, sums, lanes, groups, piece } = Layout::choose(&work.tuning, scalar, &a, cols, along_k, count);
    if along_k && rows >= ROWS_WORTH_A_COPY && b.rest.is_empty() && !b.view.is_packed(pack) {
        let packed = View::scratch(work, scalar, (cols, depth.next_multiple_of(pack)), b.view.batch.count)?;
        copy(work, &b.view, &packed.column_range(0..depth))?;
        b.view = packed.column_range(0..depth);
    }
    let a = if along_k { a } else { a.transposed() };
    let pieces = depth.div_ceil(piece).max(1);
    let terms = u64::from(THREADS * sums.0 * sums.1) * u64::from(piece / lanes + 2);

    let launch = |work: &mut Work, formula: &Formula| {
        Launch::new("gemm thin", scalar, pack, &[&THIN])
            .constant("THREADS", THREADS)
            .constant("ROWS", sums.0)
            .constant("COLS", sums.1)
            .flag("ALONG_K", along_k)
            .flag("TURNED", turned)
            .flag("RAGGED", depth % pack != 0)
            .flag("UNROLLED", work.tuning.unrolls())
            .param("rows", rows)
            .param("cols", cols)
            .param("depth", depth)
            .param("piece", piece)
            .param("lanes", lanes)
            .param("near", if along_k { lanes.min(work.tuning.choose(Choice::Near, NEAR_LANES)) } else { 1 })
            .input("a", &a, true)
            .input("b", &b, true)
            .formula(formula, scalar, false)
            .run(work, groups * u64::from(pieces), terms * (product.term_cost + u64::from(32 / sums.1)))
    };
    if pieces == 1 { launch(work, &formula) } else { add_up_pieces(work, product, pieces, formula, &launch) }
}
