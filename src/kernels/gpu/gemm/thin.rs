//! Products with a few rows or columns and a long k; see shaders/gemm/thin/teams.wgsl.

use super::{Product, add_up_pieces};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::gpu::binder::Launch;
use crate::kernels::map::copy;
use crate::kernels::{Formula, Operand};
use crate::shaders::BAND;
use crate::shaders::gemm::thin::{DIRECT, STAGED, TEAMS};
use crate::tuning::{Choice, Tuning};

const THREADS: u32 = 128;
/// More lanes would take long to add up, so a GPU that they do not fill gets pieces of k instead.
const MOST_LANES: u32 = 64;
/// A chunk of b for this many lanes fits workgroup memory.
const MOST_STAGED_LANES: u32 = 16;
/// The threads that read one line of the cache between them.
const NEIGHBOURS: u32 = 8;
/// A second dispatch is only worth it if a thread would otherwise load this often.
const LOADS_WORTH_CUTTING: u32 = 16;
/// With this many rows, b is read often enough to be worth copying into whole packs.
const ROWS_WORTH_A_COPY: u32 = 256;

/// The longest that the short side may be, and the most columns for which a thread has registers.
fn most_columns(scalar: Dtype) -> (u32, u32) {
    match scalar {
        Dtype::F32 => (16, 16),
        Dtype::C32 => (8, 8),
        _ => (12, 2),
    }
}

pub fn suits(product: &Product) -> bool {
    let (m, n) = product.shape();
    m.min(n) <= most_columns(product.scalar).0
}

/// How the threads share out the long operand.
struct Layout {
    along_k: bool,
    is_staged: bool,
    pack: u32,
    /// The rows and columns of one thread's sums.
    sums: (u32, u32),
    lanes: u32,
    /// The workgroups for one piece of k, and its length.
    groups: u64,
    piece: u32,
}

/// The elements that a thread loads at once. It needs many bytes in flight, but has registers for them only beside few sums.
fn pack_of(scalar: Dtype, a: &View, along_k: bool, (rows, cols): (u32, u32)) -> u32 {
    let wanted = if cols == 4 && a.dtype != scalar { 16 } else { 8 };
    let is_possible = |&pack: &u32| scalar == Dtype::F32 && along_k && pack <= wanted.min(a.cols) && a.is_packed(pack);
    [16, 8].into_iter().find(is_possible).unwrap_or(rows)
}

impl Layout {
    fn choose(tuning: &Tuning, scalar: Dtype, a: &Operand, cols: u32, batch_count: u32) -> Self {
        let ((rows, depth), along_k) = (a.shape(), a.view.runs_along_rows());
        let in_16_bytes = if scalar.is_double() { 1 } else { 16 / scalar.bytes() as u32 };
        let sums = (in_16_bytes, cols.next_power_of_two().clamp(2, most_columns(scalar).1));
        let pack = pack_of(scalar, &a.view, along_k, sums);
        let is_staged = along_k && pack == 8 && sums.1 >= 8 && depth.is_multiple_of(NEIGHBOURS * pack);
        let (teams, across, loads) = (rows.div_ceil(sums.0), cols.div_ceil(sums.1), depth.div_ceil(pack));

        // Staged threads have so many registers that a core holds only a few workgroups. More would wait for a second round.
        let profile = &tuning.profile;
        let enough = if is_staged { profile.cores * if sums.1 > 8 { 3 } else { 4 } } else { profile.reduce_groups };
        let to_fill = (enough * THREADS / teams.saturating_mul(across).saturating_mul(batch_count).max(1)).max(1);
        // Across k, it is neighbouring teams that read neighbouring memory, so a workgroup keeps enough of them.
        let (least, most) = if along_k { (NEIGHBOURS, MOST_LANES) } else { (1, THREADS / NEIGHBOURS) };
        let wanted = to_fill.clamp(least, most).max(THREADS / teams.next_power_of_two());
        let mut lanes =
            tuning.choose(Choice::ReduceLanes, 1 << wanted.min(loads / 2).clamp(1, MOST_LANES).ilog2()).min(THREADS);
        if is_staged {
            // A chunk must divide k.
            lanes = lanes.min(MOST_STAGED_LANES).min(1 << loads.trailing_zeros());
        }

        let each = loads.div_ceil(lanes);
        let filling = if each >= LOADS_WORTH_CUTTING { (to_fill / lanes).min(each / 4) } else { 1 };
        let fewest = (each * pack).div_ceil((tuning.longest_run() / sums.1).max(1));
        let pieces = tuning.choose(Choice::GemmPieces, filling).max(fewest).max(1);
        let groups = u64::from(teams.div_ceil(THREADS / lanes)) * u64::from(across);
        Self { along_k, is_staged, pack, sums, lanes, groups, piece: each.div_ceil(pieces) * lanes * pack }
    }
}

pub fn multiply(work: &mut Work, product: &Product, formula: Formula) -> Result {
    let (scalar, (m, n), depth) = (product.scalar, product.shape(), product.depth());
    let (turned, left, right) = (m < n, product.a.clone(), product.b.transposed());
    let ((a, mut b), rows, cols) = (if turned { (right, left) } else { (left, right) }, m.max(n), m.min(n));
    let Layout { along_k, is_staged, pack, sums, lanes, groups, piece } =
        Layout::choose(&work.tuning, scalar, &a, cols, formula.batch_count());
    if along_k && rows >= ROWS_WORTH_A_COPY && b.rest.is_empty() && !b.view.is_packed(pack) {
        let packed = View::scratch(work, scalar, (cols, depth.next_multiple_of(pack)), b.view.batch.count)?;
        copy(work, &b.view, &packed.column_range(0..depth))?;
        b.view = packed.column_range(0..depth);
    }
    let (a, pieces) = (if along_k { a } else { a.transposed() }, depth.div_ceil(piece));
    let terms = u64::from(THREADS * sums.0 * sums.1) * u64::from(piece / lanes + 2);

    let launch = |work: &mut Work, formula: &Formula| {
        Launch::new("gemm thin", scalar, pack, &[&BAND, &TEAMS, if is_staged { &STAGED } else { &DIRECT }])
            .constant("THREADS", THREADS)
            .constant("ROWS", sums.0)
            .constant("COLS", sums.1)
            .constant("LANES", lanes)
            .constant("NEAR", if along_k { lanes.min(NEIGHBOURS).min(64 / pack) } else { 1 })
            .constant("QUADS", pack / 4)
            .constant("LOADS", (sums.1 * lanes).div_ceil(THREADS))
            .flag("ALONG_K", along_k)
            .flag("TURNED", turned)
            .flag("RAGGED", !depth.is_multiple_of(pack))
            .flag("UNROLLED", work.tuning.unrolls())
            .lean(true)
            .region((rows, cols), if turned { product.band.transposed() } else { product.band })
            .masked(product.is_banded())
            .param("depth", depth)
            .param("piece", piece)
            .input("a", &a, true)
            .input("b", &b, true)
            .formula(formula, scalar, false)
            .run(work, groups * u64::from(pieces), terms * (product.term_cost + u64::from(32 / sums.1)))
    };
    if pieces == 1 { launch(work, &formula) } else { add_up_pieces(work, product, pieces, formula, &launch) }
}
