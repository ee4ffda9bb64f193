//! Learns from the GPU itself how each submit went. A submit ends by copying a *receipt* towards the host, which shows
//! that it ran: Safari reports nothing when Metal discards one. After that come its *verdicts*, with which kernels
//! report a fault in the data, such as an index out of range; see shaders/report.wgsl.
//!
//! Mapping a buffer is slow, so many submits write on one *sheet*, which is mapped when it is full or somebody waits.

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen_futures::JsFuture;

use super::results::Staging;
use super::submit::MAX_DISPATCHES;
use super::trail::Trail;
use super::{Binding, Gpu};
use crate::engine::{Explain, Mark};
use crate::error::{Code, Error};

/// A receipt, or a verdict: whether there was a fault, and three words about it.
pub type Line = [u32; 4];
pub const LINE_BYTES: u64 = size_of::<Line>() as u64;
pub const VERDICT_BUFFER_BYTES: u64 = MAX_DISPATCHES as u64 * LINE_BYTES;

/// A sheet has this much room, unless its first submit needs more.
const SHEET_BYTES: u64 = 4 << 10;
/// Results up to this size go on the sheet too, and need no mapping of their own.
pub const SMALL_RESULT_BYTES: u64 = 16 << 10;
/// A trail takes memory until it is played. The submits in the middle of a long call have none.
const MAX_TRAILS_ON_SHEET: usize = 32;

pub struct Verdict {
    /// Among those of its submit.
    pub place: u32,
    pub mark: Rc<Mark>,
    pub explain: Explain,
}

/// What is kept of a submit until the GPU has answered.
#[derive(Default)]
pub struct Outcome {
    pub mark: Rc<Mark>,
    pub verdicts: Vec<Verdict>,
    pub trail: Trail,
}

impl Outcome {
    pub fn condense(&mut self) {
        self.trail.condense();
        // A verdict on which nothing depends any longer is held only here.
        self.verdicts.retain(|verdict| Rc::strong_count(&verdict.mark) > 1);
        self.verdicts.shrink_to_fit();
    }

    /// `lines` start where its receipt should be.
    fn settle(&self, receipt: Line, lines: Result<&[Line], &Error>) {
        match lines {
            Ok([found, verdicts @ ..]) if *found == receipt => {
                for Verdict { place, mark, explain } in &self.verdicts {
                    let [is_fault, details @ ..] = verdicts[*place as usize];
                    mark.set((is_fault != 0).then(|| explain(details)));
                }
            }
            _ if self.mark.get().is_some() => {}
            Err(lost) => self.mark.set(Some(lost.clone())),
            Ok(_) => {
                let message = "the GPU dropped some calls and gave no reason, as it may when it is short of memory. Make them again";
                self.mark.set(Some(Error::new(Code::GpuFailure, message)));
            }
        }
        self.trail.play();
    }
}

pub struct Sheet {
    pub staging: Rc<Staging>,
    /// The bytes of the receipts and verdicts so far. The last submit's results may follow them.
    pub used: u64,
    /// Each with its receipt, and the number of that line.
    outcomes: Vec<(Outcome, Line, usize)>,
    trails: usize,
}

impl Sheet {
    pub fn add(&mut self, outcome: Outcome, receipt: Line, bytes: u64) {
        self.trails += usize::from(!outcome.trail.events.is_empty());
        self.outcomes.push((outcome, receipt, (self.used / LINE_BYTES) as usize));
        self.used += bytes;
    }

    fn takes(&self, bytes: u64) -> bool {
        self.used + bytes <= self.staging.buffer().size && self.staging.buffer().check().is_ok()
    }

    pub fn is_full(&self) -> bool {
        self.trails == MAX_TRAILS_ON_SHEET
    }

    fn settle(&self) {
        let lines = self.staging.bytes(0..self.used).map(|bytes| {
            let mut lines = vec![Line::default(); (self.used / LINE_BYTES) as usize];
            bytes.copy_to(bytemuck::cast_slice_mut(&mut lines));
            lines
        });
        for (outcome, receipt, first) in &self.outcomes {
            outcome.settle(*receipt, lines.as_ref().map(|lines| &lines[*first..]));
        }
    }
}

impl Gpu {
    /// Where a kernel leaves its verdict.
    pub fn verdict_binding(&self) -> Binding {
        Binding { buffer: self.verdicts.clone(), offset: 0, size: VERDICT_BUFFER_BYTES, writable: true }
    }

    /// A line that neither an earlier receipt nor, in all likelihood, a result has left on a sheet.
    pub(super) fn new_receipt(&self) -> Line {
        let id = self.next_id();
        [id, !id, id.reverse_bits(), id.swap_bytes()]
    }

    /// The open sheet, or a new one if that lacks the room.
    pub(super) fn take_sheet(&self, bytes: u64) -> Sheet {
        match self.sheet.take() {
            Some(sheet) if sheet.takes(bytes) => return sheet,
            Some(sheet) => _ = self.fetch(sheet, 0),
            None => {}
        }
        Sheet { staging: Staging::take(self, bytes.max(SHEET_BYTES)), used: 0, outcomes: Vec::new(), trails: 0 }
    }

    /// Resolves once the sheet and the results that follow it can be read, and the trails of its submits have been played.
    pub(super) fn fetch(&self, sheet: Sheet, result_bytes: u64) -> Promise {
        let mapped = JsFuture::from(sheet.staging.map(self, sheet.used + result_bytes));
        self.ledger.enter(async move {
            // If it could not be mapped, reading it says so.
            let _ = mapped.await;
            sheet.settle();
        })
    }
}
