//! Decides which submit each call goes into, and when a submit is closed. One is always open. If anyone could tell
//! whether its work has been sent, it is closed when the tick ends. Otherwise its calls resolve at once, and it stays
//! open until the event loop turns, so that a loop of small awaited calls shares it.

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen_futures::spawn_local;

use super::buffer::LARGE;
use super::raw::sleep;
use super::results::{Deferred, Download, Pending};
use super::run::Run;
use super::submit::Submit;
use super::verdict::Hearing;
use super::work::{Plan, Readback};
use super::{Gpu, Pipeline, Pooled, Work};
use crate::error::Result;

/// Transfer buffers in one submit. This is half of what a pool keeps, so a steady loop of calls on host
/// arrays always finds free ones, and allocates nothing.
const MAX_TRANSFERS: usize = 64;
/// Work that costs this many f32 operations takes a modest GPU longer than a submit takes, so it is not kept waiting.
const WORTH_A_SUBMIT: u64 = 1 << 26;

/// What became of work that was queued.
pub enum Queued {
    /// Nothing comes back. `Gpu::accepted` tells when its call may resolve.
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
    pub(super) fn is_open(&self, number: u64) -> bool {
        self.open_submit.borrow().number == number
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
        let new_pipelines = plan.unconfirmed_pipelines();
        new_pipelines.iter().for_each(|pipeline| self.compile(pipeline));
        let may_fail = !risks.is_empty() || !new_pipelines.is_empty();
        // Calls that have resolved must be able to go at any moment, so they share no submit with one that may wait.
        let would_hold_others = may_fail && !self.open_submit.borrow().is_due;
        if timer.is_some() || would_hold_others || !self.may_join_open_submit(&risks, incoming) {
            self.close_submit();
        }

        let is_shared = plan.uses.iter().any(|used| used.buffer.is_shared());
        let run = Rc::new(Run::new(self.renew_buffers_of(&plan), plan));
        self.open_submit.borrow_mut().starts_timer = timer.is_some();
        self.add_dispatches(&run, &risks, &new_pipelines);

        let mut submit = self.open_submit.borrow_mut();
        submit.stops_timer = timer.is_some();
        // Copies to the host come after all of a submit's dispatches. So one that reads an array must
        // go at once, or a later call could change the array before it is copied.
        let reads_array = readbacks.iter().any(|read| transfers.iter().all(|own| own.buffer.id != read.buffer.id));
        submit.transfers.extend(transfers);
        let ranges: Vec<_> = readbacks.into_iter().map(|readback| submit.add_copy(readback)).collect();
        let has_verdicts = !run.plan.verdicts.is_empty();
        if has_verdicts {
            let ranges = run.plan.verdicts.iter().map(|verdict| submit.add_copy(verdict.readback())).collect();
            let download = submit.download.get_or_insert_with(Download::new).clone();
            submit.hearing = Some(Hearing { plan: run.plan.clone(), download, ranges });
        }
        let queued = if may_fail || !ranges.is_empty() {
            let download = submit.download.get_or_insert_with(Download::new).clone();
            Queued::With(Pending { gpu: self.clone(), run, download, ranges, timed: timer.is_some() })
        } else {
            Queued::Silently
        };
        if is_shared {
            self.last_shared_use.set(submit.number);
        }
        let is_watched = is_shared || matches!(queued, Queued::With(_));
        let is_due = is_watched || submit.cost >= WORTH_A_SUBMIT || !self.outbox.is_empty();
        drop(submit);
        match (reads_array || has_verdicts, is_due) {
            (true, _) => self.close_submit(),
            (_, true) => self.close_after_tick(),
            _ => self.close_after_turn(),
        }
        Ok(queued)
    }

    fn close_after_tick(self: &Rc<Self>) {
        if !std::mem::replace(&mut self.open_submit.borrow_mut().is_due, true) {
            let gpu = self.clone();
            spawn_local(async move { gpu.close_submit() });
        }
    }

    fn close_after_turn(self: &Rc<Self>) {
        if !self.has_closing_timer.replace(true) {
            let gpu = self.clone();
            spawn_local(async move {
                sleep(0).await;
                gpu.has_closing_timer.set(false);
                gpu.close_submit();
            });
        }
    }

    /// WebGPU drops a failed submit whole, so only calls with the same risky buffers share one: they
    /// would fail together anyway.
    fn may_join_open_submit(&self, risks: &[u32], incoming_bytes: u64) -> bool {
        let submit = self.open_submit.borrow();
        submit.risks == risks && submit.copied_bytes + incoming_bytes < LARGE && submit.transfers.len() < MAX_TRANSFERS
    }

    /// Closes each submit that the run fills, and leaves the last one open.
    fn add_dispatches(self: &Rc<Self>, run: &Rc<Run>, risks: &[u32], new_pipelines: &[Rc<Pipeline>]) {
        let (mut next, max_cost) = (0, self.tuning.borrow().submit_cost());
        let mut is_cut = false;
        loop {
            let mut submit = self.open_submit.borrow_mut();
            if submit.runs.is_empty() {
                submit.risks = risks.to_vec();
            }
            submit.awaited.extend_from_slice(new_pipelines);
            let first = next;
            next = submit.fill(run, first, max_cost);
            drop(submit);
            if next == run.plan.dispatches.len() {
                break;
            }
            is_cut |= next > first;
            self.close_submit();
        }
        // The last part of a large call may be small, but it goes when the rest has.
        if is_cut {
            self.close_after_tick();
        }
    }

    /// What the call that was just queued must wait for, if anything: for its submit to be sent, if that is due, and
    /// for the ledger's backlog to be in bounds.
    pub fn accepted(&self) -> Option<Promise> {
        let mut submit = self.open_submit.borrow_mut();
        if !submit.is_due {
            return self.ledger.backlog();
        }
        Some(submit.submitted.get_or_insert_with(Deferred::new).promise.clone())
    }

    /// Moves the open submit to the outbox, unless it is empty, and opens another.
    pub(super) fn move_to_outbox(&self) {
        let mut open = self.open_submit.borrow_mut();
        if !open.runs.is_empty() {
            let next = Submit::new(open.number + 1);
            self.outbox.add(std::mem::replace(&mut open, next));
        }
    }

    /// Closes the open submit. It is sent as soon as its pipelines are ready, which is usually at once.
    pub(super) fn close_submit(self: &Rc<Self>) {
        self.move_to_outbox();
        self.send_ready();
    }

    /// Sends everything that has been queued, before it returns.
    pub fn flush(self: &Rc<Self>) {
        self.move_to_outbox();
        self.send_all();
    }
}
