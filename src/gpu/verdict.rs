//! Lets a plan fail because of its data. Its kernels leave status words, which come back with its submit. The ledger
//! waits for them, and if one is not zero it spoils the buffers that depend on it. The call itself waits for nothing.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::results::Download;
use super::work::{Plan, Readback, Writes};
use super::{Buffer, Pooled, Work};
use crate::error::Error;

/// From the place of the first word that is not zero, and that word.
pub type Explain = Box<dyn Fn(u32, u32) -> Error>;

struct Words {
    /// Held for as long as the plan, so that nothing else writes there before it has been read.
    memory: Pooled,
    count: u32,
    explain: Explain,
}

#[derive(Clone)]
pub struct Verdict {
    words: Rc<Words>,
    /// By their ids.
    dependents: FxHashMap<u32, Rc<Buffer>>,
}

impl Work<'_> {
    /// To be called once all that depends on the words has been planned.
    pub fn fail_if_set(&mut self, memory: Pooled, count: u32, explain: Explain) {
        let mut verdict =
            Verdict { words: Rc::new(Words { memory, count, explain }), dependents: FxHashMap::default() };
        verdict.pass_through(&self.plan, true);
        self.plan.verdicts.push(verdict);
    }
}

impl Verdict {
    fn pass_through(&mut self, plan: &Plan, depends: bool) {
        for used in plan.uses.iter().filter(|used| !used.buffer.is_pooled()) {
            if depends && used.writes != Writes::Nothing {
                self.dependents.insert(used.buffer.id, used.buffer.clone());
            } else if used.writes == Writes::Whole {
                self.dependents.remove(&used.buffer.id);
            }
        }
    }

    /// Follows the failure through a later call of the same program, so that it spoils only what is computed from it.
    pub(super) fn follow(&mut self, later: &Plan) {
        let depends = later.uses.iter().any(|used| used.reads && self.dependents.contains_key(&used.buffer.id));
        self.pass_through(later, depends);
    }

    pub(super) fn readback(&self) -> Readback {
        Readback { buffer: self.words.memory.buffer.clone(), offset: 0, bytes: 4 * u64::from(self.words.count) }
    }

    fn failure(&self, download: &Download, range: &Range<u64>) -> Option<Error> {
        let bytes = match download.bytes(range) {
            Ok(bytes) => bytes,
            Err(lost) => return Some(lost),
        };
        // A piece at a time, since wasm's memory never shrinks.
        (0..bytes.length()).step_by(PIECE as usize).find_map(|start| {
            let piece = bytes.subarray(start, start.saturating_add(PIECE)).to_vec();
            let mut words = (start / 4..).zip(piece.as_chunks().0).map(|(at, word)| (at, u32::from_le_bytes(*word)));
            words.find(|(_, word)| *word != 0).map(|(at, word)| (self.words.explain)(at, word))
        })
    }
}

const PIECE: u32 = 1 << 16;

/// The verdicts of one run, on their way back.
pub struct Hearing {
    pub plan: Rc<Plan>,
    pub download: Rc<Download>,
    /// Where each verdict's words are in the download.
    pub ranges: Vec<Range<u64>>,
}

impl Hearing {
    /// The download must have arrived, and the run must have been settled. An earlier failure keeps its place as the
    /// cause.
    pub fn conclude(&self) {
        for (verdict, range) in self.plan.verdicts.iter().zip(&self.ranges) {
            if let Some(failure) = verdict.failure(&self.download, range) {
                let spoil = |spoiled: &RefCell<Option<Error>>| _ = spoiled.borrow_mut().get_or_insert(failure.clone());
                verdict.dependents.values().for_each(|buffer| spoil(&buffer.spoiled));
            }
        }
    }
}
