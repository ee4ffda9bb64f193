//! Multiplies by a sparse matrix; see shaders/sparse/shares.wgsl.

use super::binder::{Launch, operation_cost};
use super::tasks::Sparse;
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::sparse::{LONG_ROWS, SHARES};

/// The most entries of a share, as in pkg-template/sparse/shares.js.
const SHARE: u32 = 1024;
/// Every device allows so many, and more are no quicker.
const THREADS: u32 = 128;
/// The entries of a block. Teams of several lanes need larger ones, for their sums to fit in workgroup memory.
const BLOCK: u32 = 8;
const BLOCK_OF_TEAMS: u32 = 32;
/// The most neighbouring bytes of a row of x that a team takes. Further *strips* of columns get workgroups of their own.
const STRIP_BYTES: u32 = 256;
/// Memory moves in pieces of this size, so a narrower strip would waste some.
const NARROWEST_STRIP_BYTES: u32 = 32;
const PACK: u32 = 4;
const MOST_LANES_FOR_PARTS: u32 = 32;
/// An entry's loads, in f32 operations.
const COST_OF_LOADS: u64 = 64;

impl Sparse<'_> {
    pub fn multiply(&self, work: &mut Work, x: &View, out: &View) -> Result {
        let (scalar, cols) = (out.dtype, out.cols);
        let is_across = cols > 1 && x.runs_along_rows();
        let pack = if is_across && scalar == Dtype::F32 && cols.is_multiple_of(PACK) { PACK } else { 1 };
        let (shares, packs) = (u64::from(self.shares.rows - 1), cols / pack);
        let lanes_for = |bytes: u32| if is_across { bytes / (pack * scalar.bytes() as u32) } else { 1 };
        let most_lanes = lanes_for(STRIP_BYTES);
        // Narrow strips make more workgroups, which a small matrix needs to fill the GPU.
        let filling = shares * u64::from(packs) / u64::from(work.tuning.profile.reduce_groups);
        let lanes = filling.clamp(lanes_for(NARROWEST_STRIP_BYTES).into(), most_lanes.into()) as u32;
        let lanes = lanes.min(packs).next_power_of_two();
        let strips = packs.div_ceil(lanes);
        // In f64 the arithmetic sets the speed, and staging would add a rounding to each product.
        let is_staged = !is_across && scalar == Dtype::F32;

        let parts = match self.parts {
            0 => out.absent(scalar),
            count => View::scratch(work, scalar, (count, cols), out.batch.count)?,
        };
        let no_places = self.columns.absent(Dtype::U32);
        Launch::new("sparse", scalar, pack, &[&SHARES])
            .lean(true)
            .constant("THREADS", THREADS)
            .constant("SHARE", SHARE)
            .constant("BLOCK", if is_across { BLOCK_OF_TEAMS } else { BLOCK })
            .constant("MOST_LANES", most_lanes)
            .constant("STAGED_EACH", if is_staged { SHARE / THREADS } else { 1 })
            .flag("STAGED", is_staged)
            .flag("TRANSPOSED", self.places.is_some())
            .param("cols", cols)
            .param("lane_bits", lanes.ilog2())
            .param("strips", strips)
            .read("shares", self.shares, false)
            .read("starts", self.starts, false)
            .read("columns", self.columns, false)
            .read("places", self.places.unwrap_or(&no_places), false)
            .read("values", self.values, false)
            .read("x", x, true)
            .write("out", out, true)
            .write("parts", &parts, true)
            .run(
                work,
                shares * u64::from(strips),
                u64::from(SHARE * lanes * pack) * (COST_OF_LOADS + operation_cost(scalar)),
            )?;

        self.add_parts(work, &parts, out)
    }

    fn add_parts(&self, work: &mut Work, parts: &View, out: &View) -> Result {
        if parts.is_empty() {
            return Ok(());
        }
        // One row may have all the parts, so there must be enough teams for those.
        let fewest_teams = parts.rows.div_ceil(work.tuning.longest_run()).next_power_of_two().min(THREADS);
        let lanes = out.cols.min(MOST_LANES_FOR_PARTS).next_power_of_two().min(THREADS / fewest_teams);
        let strips = out.cols.div_ceil(lanes);
        let terms = u64::from(parts.rows / self.long_rows.rows) * u64::from(lanes) + u64::from(THREADS);
        Launch::new("sparse long rows", out.dtype, 1, &[&LONG_ROWS])
            .constant("THREADS", THREADS)
            .param("cols", out.cols)
            .param("lane_bits", lanes.ilog2())
            .param("strips", strips)
            .masked(true)
            .read("long_rows", self.long_rows, false)
            .read("parts", parts, false)
            .write("out", out, false)
            .run(
                work,
                u64::from(self.long_rows.rows) * u64::from(strips),
                terms * (COST_OF_LOADS + operation_cost(out.dtype)),
            )
    }
}
