//! The calls of one tick share a compute pass, a parameter upload and a submit.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::JsValue;

use super::buffer::LARGE;
use super::pipeline::MAX_PARAMS;
use super::receipt::{Deferred, Delivery, Receipt};
use super::work::{Plan, Writes};
use super::{Buffer, Gpu, Lease, Work};
use crate::error::{Error, Result};

/// Early submits let the GPU start while later calls are still being planned.
const MAX_DISPATCHES: u32 = 512;
const MAX_PARAM_BYTES: u64 = 64 << 10;
pub const PARAM_BUFFER_BYTES: u64 = MAX_PARAM_BYTES + MAX_PARAMS;
/// Half of what a pool keeps, so that a steady loop of host calls allocates nothing.
const MAX_PARCELS: usize = 64;

/// One execution of a plan, and why its results are void if they are.
pub struct Run {
    pub plan: Rc<Plan>,
    pub failure: RefCell<Option<Error>>,
}

impl Run {
    /// Carries a failure of the submit, or of any input, over to the outputs.
    fn judge(&self, submit_failure: &Option<Error>) {
        let spoiled_input =
            || self.plan.uses.iter().filter(|used| used.reads).find_map(|used| used.buffer.spoiled.borrow().clone());
        let explained = |error: &Error| match self.plan.uses.iter().any(|used| used.buffer.is_borrowed()) {
            true => error.clone().within("a wrapped buffer may be destroyed, mapped or of another device"),
            false => error.clone(),
        };
        let own = submit_failure.as_ref().map(|error| self.plan.failed_creation().unwrap_or_else(|| explained(error)));
        let failure = self.failure.take().or(own).or_else(spoiled_input);
        for used in &self.plan.uses {
            if used.writes == Writes::Whole || (used.writes == Writes::Part && failure.is_some()) {
                used.buffer.spoiled.replace(failure.clone());
            }
        }
        self.failure.replace(failure);
    }
}

#[derive(Default)]
pub struct Batch {
    pub id: u32,
    /// A long run is spread over several batches.
    runs: Vec<(Rc<Run>, Range<usize>)>,
    params: Vec<u32>,
    dispatches: u32,
    cost: u64,
    /// Only calls that would fail together anyway share a batch with risky buffers.
    risks: Vec<u32>,
    parcels: Vec<Lease>,
    /// Source, its offset, offset in the staging buffer, and size.
    copies: Vec<(Rc<Buffer>, u64, u64, u64)>,
    copied_bytes: u64,
    starts_timer: bool,
    stops_timer: bool,
    submitted: Option<Deferred>,
    delivery: Option<Rc<Delivery>>,
}

/// What became of work that was queued.
pub enum Queued {
    /// Nothing comes back. `Gpu::submitted` tells when it is on its way.
    Silently,
    /// It has results or may fail, so it is worth waiting for.
    With(Receipt),
}

impl Work<'_> {
    /// Queues the work after everything before it. If `timed`, its receipt has the GPU's time.
    pub fn queue(self, timed: bool) -> Result<Queued> {
        self.gpu.queue_run(Rc::new(self.plan), self.parcels, self.readbacks, timed)
    }
}

impl Gpu {
    pub(super) fn batch_id(&self) -> u32 {
        self.batch.borrow().id
    }

    /// Waits until the plan's buffers and pipelines are known to exist.
    pub async fn confirm(&self, plan: &Plan) -> Result {
        if let Some(latest) = self.ledger.latest() {
            let _ = wasm_bindgen_futures::JsFuture::from(latest).await;
        }
        self.check()?;
        plan.uses.iter().try_for_each(|used| used.buffer.check())?;
        plan.failed_creation().map_or(Ok(()), Err)
    }

    pub fn replay(self: &Rc<Self>, plan: &Rc<Plan>) -> Result<Queued> {
        plan.failed_creation().map_or(Ok(()), Err)?;
        self.queue_run(plan.clone(), Vec::new(), Vec::new(), true)
    }

    fn queue_run(
        self: &Rc<Self>,
        plan: Rc<Plan>,
        parcels: Vec<Lease>,
        mut readbacks: Vec<(Rc<Buffer>, u64, u64)>,
        timed: bool,
    ) -> Result<Queued> {
        plan.uses.iter().try_for_each(|used| used.buffer.check())?;
        let timer = self.timer.as_ref().filter(|_| timed && !plan.is_empty());
        readbacks.extend(timer.map(|timer| timer.readback()));
        let incoming: u64 = readbacks.iter().map(|(.., bytes)| bytes.next_multiple_of(8)).sum();
        ensure!(
            incoming <= self.limits.max_buffer_size,
            TooLarge,
            "{incoming} bytes of results is too large for this device: maxBufferSize is {}",
            self.limits.max_buffer_size
        );
        let risks: Vec<u32> =
            plan.uses.iter().filter(|used| used.buffer.is_risky()).map(|used| used.buffer.id).collect();
        let doubtful =
            !risks.is_empty() || plan.dispatches.iter().any(|dispatch| dispatch.pipeline.creation.is_pending());
        let joins = {
            let batch = self.batch.borrow();
            timer.is_none()
                && batch.risks == risks
                && batch.copied_bytes + incoming < LARGE
                && batch.parcels.len() < MAX_PARCELS
        };
        if !joins {
            self.flush();
        }

        let run = Rc::new(Run { plan, failure: RefCell::default() });
        self.batch.borrow_mut().starts_timer = timer.is_some();
        let mut next = 0;
        loop {
            next = self.fill_batch(&run, next, &risks);
            if next == run.plan.dispatches.len() {
                break;
            }
            self.flush();
        }

        let mut batch = self.batch.borrow_mut();
        batch.stops_timer = timer.is_some();
        // A copy runs at the end of its batch, so later calls must not join one that reads an array.
        let reads_array = readbacks.iter().any(|(source, ..)| parcels.iter().all(|lease| lease.buffer.id != source.id));
        batch.parcels.extend(parcels);
        let mut ranges = Vec::new();
        for (source, offset, bytes) in readbacks {
            let at = batch.copied_bytes;
            // WebGPU checks even an empty copy, and a wrapped buffer may not allow one.
            if bytes > 0 {
                batch.copies.push((source, offset, at, bytes.next_multiple_of(4)));
            }
            batch.copied_bytes += bytes.next_multiple_of(8);
            ranges.push(at..at + bytes);
        }
        let queued = if doubtful || !ranges.is_empty() {
            let delivery = batch.delivery.get_or_insert_with(Delivery::new).clone();
            Queued::With(Receipt { gpu: self.clone(), run, delivery, ranges, timed: timer.is_some() })
        } else {
            Queued::Silently
        };
        drop(batch);
        if reads_array {
            self.flush();
        }
        Ok(queued)
    }

    /// Adds the run's dispatches from `first` on while they fit, and returns the next one.
    fn fill_batch(self: &Rc<Self>, run: &Rc<Run>, first: usize, risks: &[u32]) -> usize {
        let mut batch = self.batch.borrow_mut();
        if batch.runs.is_empty() {
            batch.risks = risks.to_vec();
            self.flush_soon();
        }
        let (mut next, most) = (first, self.submit_cost());
        for dispatch in &run.plan.dispatches[first..] {
            let full = batch.dispatches >= MAX_DISPATCHES || 4 * batch.params.len() as u64 >= MAX_PARAM_BYTES;
            if full || batch.dispatches > 0 && batch.cost + dispatch.cost > most {
                break;
            }
            if !dispatch.params.is_empty() {
                batch.params.extend_from_slice(&dispatch.params);
                batch.params.extend_from_slice(&[0; 64][..param_words(&dispatch.params) - dispatch.params.len()]);
            }
            batch.dispatches += 1;
            batch.cost += dispatch.cost;
            next += 1;
        }
        for used in &run.plan.uses {
            used.buffer.batch.set(batch.id);
        }
        batch.runs.push((run.clone(), first..next));
        next
    }

    fn flush_soon(self: &Rc<Self>) {
        let gpu = self.clone();
        wasm_bindgen_futures::spawn_local(async move { gpu.flush() });
    }

    /// Resolves once everything queued so far is submitted and the ledger's backlog is in bounds.
    pub fn submitted(&self) -> Option<Promise> {
        let mut batch = self.batch.borrow_mut();
        if batch.runs.is_empty() {
            return self.ledger.backlog();
        }
        Some(batch.submitted.get_or_insert_with(Deferred::new).promise.clone())
    }

    fn take_batch(&self) -> Option<Batch> {
        let pending = !self.batch.borrow().runs.is_empty();
        pending.then(|| self.batch.replace(Batch { id: self.next_id(), ..Batch::default() }))
    }

    /// Fails the calls that are waiting in the batch.
    pub(super) fn abandon_batch(&self, reason: &Error) {
        let Some(batch) = self.take_batch() else { return };
        if let Some(submitted) = batch.submitted {
            submitted.reject(&reason.clone().into());
        }
        if let Some(delivery) = batch.delivery {
            delivery.ready.resolve(&JsValue::UNDEFINED);
        }
    }

    /// Submits what is pending.
    pub fn flush(&self) {
        let Some(mut batch) = self.take_batch() else { return };
        // `queue_run` checked the size, which is all that a lease can refuse.
        let staging = (!batch.copies.is_empty()).then(|| self.staging.lease(self, batch.copied_bytes).ok()).flatten();
        let ((), verdict) = self.ledger.watch(|| self.submit(&batch, staging.as_ref()));
        let runs = std::mem::take(&mut batch.runs);
        let destination = staging.as_ref().map(|lease| lease.buffer.clone());
        let judged = self.ledger.enter(async move {
            let no_staging = destination.and_then(|buffer| buffer.creation.check().err());
            let failure = no_staging.or(verdict.failure().await);
            for (run, _) in runs {
                run.judge(&failure);
            }
        });
        if let Some(delivery) = &batch.delivery {
            delivery.start(self, judged, staging, batch.copied_bytes);
        }
        if let Some(submitted) = &batch.submitted {
            submitted.resolve(&self.ledger.backlog().into());
        }
    }

    fn submit(&self, batch: &Batch, staging: Option<&Lease>) {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        if !batch.params.is_empty() {
            self.queue.write_buffer(&self.params, 0, bytemuck::cast_slice(&batch.params));
        }
        if batch.dispatches > 0 {
            let timestamp_writes =
                self.timer.as_ref().and_then(|timer| timer.writes(batch.starts_timer, batch.stops_timer));
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            let (mut offset, mut current) = (0, None);
            for dispatch in batch.runs.iter().flat_map(|(run, range)| &run.plan.dispatches[range.clone()]) {
                let pipeline = Some(Rc::as_ptr(&dispatch.pipeline));
                if std::mem::replace(&mut current, pipeline) != pipeline {
                    pass.set_pipeline(dispatch.pipeline.on(&self.device));
                }
                pass.set_bind_group(0, &dispatch.bind_group, &[offset][..dispatch.params.len().min(1)]);
                pass.dispatch_workgroups(dispatch.grid.0, dispatch.grid.1, 1);
                offset += 4 * param_words(&dispatch.params) as u32;
            }
        }
        if let Some(timer) = self.timer.as_ref().filter(|_| batch.stops_timer) {
            timer.resolve(&mut encoder);
        }
        if let Some(staging) = staging {
            for (source, offset, at, bytes) in &batch.copies {
                encoder.copy_buffer_to_buffer(&source.inner, *offset, &staging.buffer.inner, *at, *bytes);
            }
        }
        self.queue.submit([encoder.finish()]);
    }
}

/// With the padding up to the next offset that can be bound.
pub fn param_words(params: &[u32]) -> usize {
    params.len().next_multiple_of(64)
}
