//! Decides which submit each call goes into, and when a submit is sent. One is always open, and it is
//! sent when the current tick ends, unless something needs it sent sooner.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::JsValue;

use super::buffer::LARGE;
use super::results::{Deferred, Download, Pending};
use super::run::Run;
use super::submit::Submit;
use super::work::{Plan, Readback};
use super::{Gpu, Pooled, Work};
use crate::error::{Error, Result};

/// Transfer buffers in one submit. This is half of what a pool keeps, so a steady loop of calls on host
/// arrays always finds free ones, and allocates nothing.
const MAX_TRANSFERS: usize = 64;

/// What became of work that was queued.
pub enum Queued {
    /// Nothing comes back. `Gpu::submitted` tells when it is on its way.
    Silently,
    /// It has results or may fail, so it is worth waiting for.
    With(Pending),
}

impl Work<'_> {
    /// Queues the work after everything before it. If `timed`, its results include the GPU's time.
    pub fn queue(self, timed: bool) -> Result<Queued> {
        self.gpu.queue_run(Rc::new(self.plan), self.transfers, self.readbacks, timed)
    }
}

impl Gpu {
    pub(super) fn open_submit_id(&self) -> u32 {
        self.open_submit.borrow().id
    }

    /// Queues a plan that needs no data from the host and returns none, so that it can run any number of times.
    pub fn replay(self: &Rc<Self>, plan: &Rc<Plan>) -> Result<Queued> {
        plan.failed_creation().map_or(Ok(()), Err)?;
        self.queue_run(plan.clone(), Vec::new(), Vec::new(), true)
    }

    fn queue_run(
        self: &Rc<Self>,
        plan: Rc<Plan>,
        transfers: Vec<Pooled>,
        mut readbacks: Vec<Readback>,
        timed: bool,
    ) -> Result<Queued> {
        plan.uses.iter().try_for_each(|used| used.buffer.check())?;
        let timer = self.timer.as_ref().filter(|_| timed && !plan.is_empty());
        readbacks.extend(timer.map(|timer| timer.readback()));
        let incoming: u64 = readbacks.iter().map(Readback::staged_bytes).sum();
        ensure!(
            incoming <= self.limits.max_buffer_size,
            TooLarge,
            "{incoming} bytes of results is too large for this device: maxBufferSize is {}",
            self.limits.max_buffer_size
        );
        let risks: Vec<u32> =
            plan.uses.iter().filter(|used| used.buffer.is_risky()).map(|used| used.buffer.id).collect();
        let may_fail =
            !risks.is_empty() || plan.dispatches.iter().any(|dispatch| dispatch.pipeline.creation.is_pending());
        if timer.is_some() || !self.may_join_open_submit(&risks, incoming) {
            self.flush();
        }

        let run = Rc::new(Run { plan, failure: RefCell::default() });
        self.open_submit.borrow_mut().starts_timer = timer.is_some();
        self.add_dispatches(&run, &risks);

        let mut submit = self.open_submit.borrow_mut();
        submit.stops_timer = timer.is_some();
        // Copies to the host come after all of a submit's dispatches. So one that reads an array must
        // go at once, or a later call could change the array before it is copied.
        let reads_array = readbacks.iter().any(|read| transfers.iter().all(|own| own.buffer.id != read.buffer.id));
        submit.transfers.extend(transfers);
        let ranges: Vec<_> = readbacks.into_iter().map(|readback| submit.add_copy(readback)).collect();
        let queued = if may_fail || !ranges.is_empty() {
            let download = submit.download.get_or_insert_with(Download::new).clone();
            Queued::With(Pending { gpu: self.clone(), run, download, ranges, timed: timer.is_some() })
        } else {
            Queued::Silently
        };
        drop(submit);
        if reads_array {
            self.flush();
        }
        Ok(queued)
    }

    /// WebGPU drops a failed submit whole, so only calls with the same risky buffers share one: they
    /// would fail together anyway.
    fn may_join_open_submit(&self, risks: &[u32], incoming_bytes: u64) -> bool {
        let submit = self.open_submit.borrow();
        submit.risks == risks && submit.copied_bytes + incoming_bytes < LARGE && submit.transfers.len() < MAX_TRANSFERS
    }

    /// Sends each submit that the run fills, and leaves the last one open.
    fn add_dispatches(self: &Rc<Self>, run: &Rc<Run>, risks: &[u32]) {
        let (mut next, max_cost) = (0, self.tuning.borrow().submit_cost());
        loop {
            let mut submit = self.open_submit.borrow_mut();
            if submit.runs.is_empty() {
                submit.risks = risks.to_vec();
                let gpu = self.clone();
                wasm_bindgen_futures::spawn_local(async move { gpu.flush() });
            }
            next = submit.fill(run, next, max_cost);
            if next == run.plan.dispatches.len() {
                return;
            }
            drop(submit);
            self.flush();
        }
    }

    /// Resolves once everything queued so far is submitted and the ledger's backlog is in bounds.
    pub fn submitted(&self) -> Option<Promise> {
        let mut submit = self.open_submit.borrow_mut();
        if submit.runs.is_empty() {
            return self.ledger.backlog();
        }
        Some(submit.submitted.get_or_insert_with(Deferred::new).promise.clone())
    }

    /// Takes the open submit, unless it is empty, and opens another.
    fn close_submit(&self) -> Option<Submit> {
        let has_work = !self.open_submit.borrow().runs.is_empty();
        has_work.then(|| self.open_submit.replace(Submit::new(self.next_id())))
    }

    /// Fails the calls that have not been submitted.
    pub(super) fn abandon_submit(&self, reason: &Error) {
        let Some(submit) = self.close_submit() else { return };
        if let Some(submitted) = submit.submitted {
            submitted.reject(&reason.clone().into());
        }
        if let Some(download) = submit.download {
            download.ready.resolve(&JsValue::UNDEFINED);
        }
    }

    /// Sends the open submit.
    pub fn flush(&self) {
        let Some(mut submit) = self.close_submit() else { return };
        // A pool refuses only a size past the device's limit, and `queue_run` has checked that.
        let staging = (submit.copied_bytes > 0).then(|| self.staging.take(self, submit.copied_bytes).ok()).flatten();
        let ((), report) = self.ledger.watch(|| submit.send(self, staging.as_ref()));
        let runs = std::mem::take(&mut submit.runs);
        let destination = staging.as_ref().map(|pooled| pooled.buffer.clone());
        let settled = self.ledger.enter(async move {
            let no_staging = destination.and_then(|buffer| buffer.creation.check().err());
            let failure = no_staging.or(report.failure().await);
            for (run, _) in runs {
                run.settle(&failure);
            }
        });
        if let Some(download) = &submit.download {
            download.start(self, settled, staging, submit.copied_bytes);
        }
        if let Some(submitted) = &submit.submitted {
            submitted.resolve(&self.ledger.backlog().into());
        }
    }
}
