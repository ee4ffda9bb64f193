//! Decides which submit each call goes into, and when a submit is closed. One is always open. If anyone could tell
//! whether its work has been sent, it is closed when the tick ends. Otherwise its calls resolve at once, and it stays
//! open until the event loop turns, so that a loop of small awaited calls shares it.

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen_futures::spawn_local;

use super::buffer::LARGE;
use super::raw::sleep;
use super::results::{Deferred, Pending};
use super::submit::Submit;
use super::trail::{Event, Flow, Run};
use super::work::{Plan, Readback};
use super::{Gpu, Pipeline, Pooled, Work};
use crate::engine::Mark;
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

/// What could make a plan fail once it has been queued.
struct Hazards {
    /// The ids of buffers that may make WebGPU drop a submit; see `Buffer::is_risky`.
    risky_buffers: Vec<u32>,
    /// Those that are not yet known to compile.
    new_pipelines: Vec<Rc<Pipeline>>,
}

impl Hazards {
    fn of(plan: &Plan) -> Self {
        let risky_buffers = plan.uses.iter().filter(|used| used.buffer.is_risky()).map(|used| used.buffer.id).collect();
        Self { risky_buffers, new_pipelines: plan.unconfirmed_pipelines() }
    }

    fn may_fail(&self) -> bool {
        !self.risky_buffers.is_empty() || !self.new_pipelines.is_empty()
    }
}

/// When the open submit is closed.
enum Closing {
    Now,
    /// Once the running JavaScript has finished, so that the calls which it still makes can join.
    AfterTick,
    /// Once the event loop has turned, so that calls which await each other can join too.
    AfterTurn,
}

impl Work<'_> {
    /// Queues the work after everything before it. If `timed`, its results include the GPU's time.
    pub fn queue(self, timed: bool) -> Result<Queued> {
        self.engine.queue_run(Rc::new(self.plan), self.transfers, self.readbacks, timed)
    }

    pub fn queue_unawaited(self) -> Result {
        self.engine.queue_unawaited(&Rc::new(self.plan), self.transfers)
    }
}

impl Gpu {
    pub(super) fn is_open(&self, number: u64) -> bool {
        self.open_submit.borrow().number == number
    }

    /// For a call that returns no promise. Its caller has nothing to wait for before using a buffer of their own, or
    /// one that they have taken, so work on such a buffer cannot wait for a pipeline either.
    pub fn queue_unawaited(self: &Rc<Self>, plan: &Rc<Plan>, transfers: Vec<Pooled>) -> Result {
        if plan.is_empty() {
            return Ok(());
        }
        self.queue_run(plan.clone(), transfers, Vec::new(), false)?;
        for buffer in plan.uses.iter().map(|used| &used.buffer) {
            buffer.last_hidden_use.set(buffer.last_use.get());
            if buffer.is_shared() {
                self.owed.set(buffer.last_use.get());
            }
        }
        Ok(())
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
        let result = (!readbacks.is_empty()).then(Rc::<Mark>::default);
        let timer = self.timer.as_ref().filter(|_| timed && !plan.is_empty());
        readbacks.extend(timer.map(|timer| timer.readback()));
        let (timed, incoming_bytes) = (timer.is_some(), self.staged_bytes(&readbacks)?);
        let hazards = Hazards::of(&plan);
        hazards.new_pipelines.iter().for_each(|pipeline| self.compile(pipeline));
        // A timer measures a whole submit, so a timed call starts a new one.
        if timed || !self.may_join_open_submit(&hazards, incoming_bytes) {
            self.close_submit();
        }

        self.renew_buffers_of(&plan);
        self.keep_scratch_of(&plan);
        let flow = if result.is_some() { Flow::of_call(&plan, result.as_ref()) } else { plan.flow().clone() };
        self.open_submit.borrow_mut().starts_timer = timed;
        let run = self.add_dispatches(&plan, flow, &hazards);
        let closing = self.closing_for(&plan, &hazards, &transfers, &readbacks);

        let mut submit = self.open_submit.borrow_mut();
        submit.stops_timer = timed;
        let ranges = submit.add_results(transfers, readbacks);
        let queued = if hazards.may_fail() || !ranges.is_empty() {
            let causes = run.other_causes.iter().chain([&run.submit]).cloned().chain(result).collect();
            Queued::With(Pending { gpu: self.clone(), causes, download: submit.download(), ranges, timed })
        } else {
            Queued::Silently
        };
        submit.outcome.trail.push(Event::Run(run));
        drop(submit);
        match closing {
            Closing::Now => self.close_submit(),
            Closing::AfterTick => self.close_after_tick(),
            Closing::AfterTurn => self.close_after_turn(),
        }
        Ok(queued)
    }

    /// The room that a call's results take in a staging buffer, if the device has buffers of that size.
    fn staged_bytes(&self, readbacks: &[Readback]) -> Result<u64> {
        let bytes: u64 = readbacks.iter().map(Readback::staged_bytes).sum();
        ensure!(
            bytes <= self.limits.max_buffer_size,
            TooLarge,
            "{bytes} bytes of results is too large for this device: maxBufferSize is {}",
            self.limits.max_buffer_size
        );
        Ok(bytes)
    }

    /// When the open submit must be closed, now that it has the last of a plan's dispatches.
    fn closing_for(&self, plan: &Plan, hazards: &Hazards, transfers: &[Pooled], readbacks: &[Readback]) -> Closing {
        // Copies to the host come after all of a submit's dispatches. So one that reads an array must
        // go at once, or a later call could change the array before it is copied.
        let reads_array = readbacks.iter().any(|read| transfers.iter().all(|own| own.buffer.id != read.buffer.id));
        // And if a detour fails, so does the submit after it, which no other call should then be in.
        if reads_array || plan.detour.is_some() {
            return Closing::Now;
        }
        let is_watched = hazards.may_fail() || !readbacks.is_empty() || plan.uses_shared_buffer();
        let is_worth_sending = self.open_submit.borrow().cost >= WORTH_A_SUBMIT || !self.outbox.is_empty();
        if is_watched || is_worth_sending { Closing::AfterTick } else { Closing::AfterTurn }
    }

    fn close_after_tick(self: &Rc<Self>) {
        if !std::mem::replace(&mut self.open_submit.borrow_mut().is_due, true) {
            let gpu = self.clone();
            spawn_local(async move {
                gpu.close_submit();
                if !gpu.outbox.has_sent(gpu.owed.get()) {
                    gpu.send_all();
                }
            });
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

    fn may_join_open_submit(&self, hazards: &Hazards, incoming_bytes: u64) -> bool {
        let submit = self.open_submit.borrow();
        // The calls of a submit that is not due have resolved already. They must be able to go at any moment, so they
        // cannot share it with one that may have to wait.
        let would_hold_others = hazards.may_fail() && !submit.is_due;
        // WebGPU drops a failed submit whole, so only calls with the same risky buffers share one: they would fail
        // together anyway.
        let has_same_risks = submit.risks == hazards.risky_buffers;
        let has_room = submit.copied_bytes + incoming_bytes < LARGE && submit.transfers.len() < MAX_TRANSFERS;
        !would_hold_others && has_same_risks && has_room
    }

    /// Closes each submit that the plan fills, and leaves the last one open.
    fn add_dispatches(self: &Rc<Self>, plan: &Rc<Plan>, flow: Rc<Flow>, hazards: &Hazards) -> Run {
        let compiling = (!hazards.new_pipelines.is_empty()).then(Rc::<Mark>::default);
        let submit = self.open_submit.borrow().outcome.mark.clone();
        let mut run = Run { flow, submit, other_causes: compiling.iter().cloned().collect(), verdicts: Vec::new() };
        let (mut next, max_cost) = (0, self.tuning.borrow().submit_cost());
        let (mut is_cut, mut detour) = (false, plan.detour.as_ref());
        loop {
            let mut submit = self.open_submit.borrow_mut();
            if submit.parts.is_empty() {
                submit.risks = hazards.risky_buffers.clone();
            }
            submit.awaited.extend_from_slice(&hazards.new_pipelines);
            let first = next;
            next = submit.fill(
                plan,
                first..detour.map_or(plan.dispatches.len(), |detour| detour.at),
                max_cost,
                &mut run,
                compiling.clone(),
            );
            drop(submit);
            if next == plan.dispatches.len() {
                break;
            }
            match detour.take_if(|detour| detour.at == next) {
                Some(detour) => self.ask_about(plan, detour),
                None => self.close_submit(),
            }
            let filled = std::mem::replace(&mut run.submit, self.open_submit.borrow().outcome.mark.clone());
            if next > first {
                run.other_causes.push(filled);
                is_cut = true;
            }
        }
        if plan.uses_shared_buffer() {
            self.last_shared_use.set(self.open_submit.borrow().number);
        }
        // The last part of a large call may be small, but it goes when the rest has.
        if is_cut {
            self.close_after_tick();
        }
        run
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
        if !open.parts.is_empty() {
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
