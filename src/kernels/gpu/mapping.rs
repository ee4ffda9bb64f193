//! Launches a map.

use super::Formula;
use super::binder::{Launch, operation_cost};
use super::map::Map;
use crate::array::{Band, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::{BAND, MAP};
use crate::tuning::Choice;

impl Map {
    /// The formula's output runs along its rows.
    pub fn along_rows(self, work: &mut Work, formula: Formula) -> Result {
        let Self { scalar, band, pack, sources, cost, table } = self;
        let masked = band != Band::ALL;
        let (rows, cols) = formula.output().shape();
        // Memory is fetched 32 bytes at a time. If an operand runs down the columns, most of those would be
        // wasted, unless neighbouring threads take the same columns of 8 rows.
        let crosses = |view: &View| {
            let down = view.row_stride != 0 && view.col_stride != 0 && !view.runs_along_rows();
            rows > 1 && (down || view.structure.mirror != (false, false))
        };
        let adjacent = pack == 1 || formula.output().view.is_packed(pack);
        // Stores that are not wide waste memory's transactions too, so for those 2 rows are best.
        let stack = match formula.operands().any(|operand| crosses(&operand.view)) {
            true => work.tuning.choose(Choice::MapStack, if adjacent { 8 } else { 2 }),
            false => 1,
        };
        let packs = u64::from(rows.next_multiple_of(stack)) * u64::from(cols.div_ceil(pack));
        let threads = work.tuning.threads;
        // For the watchdog: a formula has about one product for each operand past its second.
        let products = (formula.inputs.len() + formula.outputs.len()).max(3) as u64 - 2;
        let cost = u64::from(threads * pack) * (64 + u64::from(cost) + products * operation_cost(scalar));

        let mut launch =
            Launch::new(if adjacent { "map adjacent" } else { "map spaced" }, scalar, pack, &[&BAND, &MAP]);
        if let Some(table) = &table {
            launch.read("table", table, false);
        }
        launch
            .include(sources)
            .lean(pack > 1)
            .constant("THREADS", threads)
            .constant("STACK", stack)
            .flag("ADJACENT", adjacent)
            .ragged(!adjacent && !masked && !formula.is_indexed())
            .region((rows, cols), band)
            .with_hidden_zero()
            .masked(masked)
            .formula(&formula, scalar, adjacent)
            .run(work, packs.div_ceil(threads.into()), cost)
    }
}
