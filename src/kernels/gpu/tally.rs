//! Adds many short rows into a table with atomics on integers; see shaders/tally/cells.wgsl.

use super::Bounds;
use super::Factor;
use super::binder::{Launch, operation_cost};
use super::formula::{integer, read};
use super::map::{Map, fill};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::formulas::sum::SUM_OF;
use crate::shaders::tally::{self, CELLS, FLOATS, floats::WITH_TOTAL};
use crate::shaders::{INDICES, Source};
use crate::tuning::Choice;

/// The words of workgroup memory that every device has.
const OWN_WORDS: u32 = 4096;
/// The terms that a thread loads at a time, and the most times that it does so.
const AHEAD: u32 = 4;
const MOST_ROUNDS: u32 = 256;
/// From this length on, rows repay sorting their indices.
const LONG_ROW: u32 = 16;
/// The totals have up to three words for each element of the table.
const MOST_WORDS: u64 = 3;

/// Whether it is quicker than sorting. It goes through the whole table, so that must not be much longer than x.
pub fn suits(work: &Work, x: &View, table: &View) -> bool {
    let fits = (table.len() * MOST_WORDS * 4).saturating_mul(table.batch.count.into())
        <= work.engine.limits.max_storage_buffer_binding_size;
    let is_quicker = x.cols < LONG_ROW && x.rows > 1 && table.rows / 4 <= x.rows;
    fits && !table.is_empty() && work.tuning.choose(Choice::ScatterTally, is_quicker.into()) == 1
}

struct Tally<'a> {
    x: &'a View,
    indices: &'a View,
    bounds: Bounds,
    sources: &'static [&'static Source],
    headroom: u32,
}

impl Tally<'_> {
    /// With `units`, it adds the terms into `totals`. Without, it finds their units.
    fn run(&self, work: &mut Work, units: Option<&View>, words: u32, totals: &View) -> Result {
        let (Self { x, bounds, .. }, threads) = (self, work.tuning.threads);
        let round = AHEAD * threads;
        let groups_wanted = work.tuning.profile.reduce_groups.div_ceil(totals.batch.count);
        let piece = (x.len() as u32).div_ceil(round * groups_wanted).clamp(1, MOST_ROUNDS) * round;
        // Adding its own totals to the others takes a workgroup as long as that many terms do.
        let has_own_totals = totals.len() <= u64::from(OWN_WORDS.min(piece));
        Launch::new("tally", x.dtype.computed(), 1, &[&CELLS, &INDICES])
            .include(self.sources)
            .reporting(Some(bounds.explain()))
            .constant("THREADS", threads)
            .constant("AHEAD", AHEAD)
            .constant("WORDS", words)
            .constant("OWN_WORDS", OWN_WORDS)
            .flag("HAS_OWN_TOTALS", has_own_totals)
            .flag("FINDS_UNITS", units.is_none())
            .flag("IS_VECTOR", x.cols == 1)
            .param("rows", x.rows)
            .param("cols", x.cols)
            .param("piece", piece)
            .param("table_rows", bounds.count)
            .param("allows_none", bounds.allows_none.into())
            .param("headroom", self.headroom)
            .masked(true)
            .read("x", x, false)
            .read("indices", self.indices, false)
            .read("units", units.unwrap_or(&x.absent(Dtype::U32)), false)
            .tallied("totals", totals)
            .run(work, x.len().div_ceil(piece.into()), u64::from(piece) * (256 + operation_cost(x.dtype)))
    }
}

/// table[indicesᵢ] += xᵢ, for real numbers.
pub fn add_rows(work: &mut Work, x: &View, indices: &View, bounds: Bounds, table: &View) -> Result {
    let scalar = x.dtype.computed();
    let (words, sources): (u32, &'static [_]) = match scalar {
        Dtype::F32 => (2, const { &[&FLOATS, &tally::F32] }),
        Dtype::F64 => (3, const { &[&FLOATS, &tally::F64] }),
        _ => (1, const { &[&tally::U32] }),
    };
    let tally = Tally { x, indices, bounds, sources, headroom: x.rows.max(1).ilog2() + 1 };
    if let Some(cells) = table.flattened().filter(|_| scalar == Dtype::U32) {
        return tally.run(work, Some(&x.absent(Dtype::U32)), words, &cells);
    }
    let mut zeros = |words: u32| {
        let view = View::scratch(work, Dtype::U32, (1, table.len() as u32 * words), table.batch.count)?;
        fill(work, &view, &Factor::real(Dtype::U32, 0.0)).map(|()| view)
    };
    // Each cell's word number `word`, of so many.
    let word_of = |view: &View, word: u32, words: u32| match word < words {
        true => view.column_range(word..view.cols).arranged(table.shape(), ((table.cols * words).into(), words.into())),
        false => view.absent(Dtype::U32),
    };
    let totals = zeros(words)?;
    let adding = Map { pack: 1, sources, ..Map::new(scalar) };
    if scalar == Dtype::U32 {
        tally.run(work, Some(&x.absent(Dtype::U32)), words, &totals)?;
        return adding.run(work, SUM_OF.updating([read(&word_of(&totals, 0, 1))], [table]));
    }
    let units = zeros(1)?;
    tally.run(work, None, 1, &units)?;
    tally.run(work, Some(&units), words, &totals)?;
    let [low, middle, high] = [0, 1, 2].map(|word| read(&word_of(&totals, word, words)));
    let inputs = [read(&word_of(&units, 0, 1)), integer(tally.headroom), low, middle, high];
    adding.run(work, WITH_TOTAL.updating(inputs, [table]))
}
