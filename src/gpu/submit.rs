//! What one call of `queue.submit` will carry, and how that is encoded. A submit costs far more than a
//! small dispatch, so calls share a compute pass, a parameter upload and a submit.

use std::ops::Range;
use std::rc::Rc;

use super::outbox::Chore;
use super::pipeline::{MAX_PARAMS, Pipeline};
use super::results::{Deferred, Download};
use super::run::Run;
use super::verdict::Hearing;
use super::work::{Dispatch, Plan, Readback};
use super::{Gpu, Pooled};

/// A submit is full at this many dispatches, so that the GPU can start while later calls are still being planned.
const MAX_DISPATCHES: u32 = 512;
pub const PARAM_BUFFER_BYTES: u64 = MAX_DISPATCHES as u64 * MAX_PARAMS;

#[derive(Default)]
pub struct Submit {
    pub number: u64,
    /// Whether it will be closed when the tick ends.
    pub is_due: bool,
    /// Each run with the dispatches of it that go here. A long run is spread over several submits.
    pub runs: Vec<(Rc<Run>, Range<usize>)>,
    /// The pipelines that were not known to work when their runs were added.
    pub awaited: Vec<Rc<Pipeline>>,
    dispatches: u32,
    pub cost: u64,
    /// The ids of buffers that may make WebGPU drop the whole submit; see `Buffer::is_risky`.
    pub risks: Vec<u32>,
    /// Held so that no later call is given these buffers before the submit has gone.
    pub transfers: Vec<Pooled>,
    /// What to copy into the staging buffer after the dispatches, each with its offset there.
    copies: Vec<(Readback, u64)>,
    pub copied_bytes: u64,
    pub chores: Vec<Chore>,
    /// The memory that stays in use until it is sent.
    pub held_bytes: u64,
    pub starts_timer: bool,
    pub stops_timer: bool,
    /// These two are made only if a caller waits: for the submit to go, or for what comes back from it.
    pub submitted: Option<Deferred>,
    pub download: Option<Rc<Download>>,
    /// For the last run, which closes the submit if it has verdicts.
    pub hearing: Option<Hearing>,
}

/// The words that a dispatch's parameters take up, since they can only be bound at multiples of 256 bytes.
fn param_words(params: &[u32]) -> usize {
    params.len().next_multiple_of(64)
}

impl Submit {
    pub fn new(number: u64) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn is_ready(&self) -> bool {
        self.awaited.iter().all(|pipeline| pipeline.is_ready())
    }

    /// Adds a run's dispatches from `first` on while they fit, and returns the first that did not.
    pub fn fill(&mut self, run: &Rc<Run>, first: usize, max_cost: u64) -> usize {
        let mut next = first;
        for dispatch in &run.plan.dispatches[first..] {
            if self.dispatches == MAX_DISPATCHES || self.dispatches > 0 && self.cost + dispatch.cost > max_cost {
                break;
            }
            self.dispatches += 1;
            self.cost += dispatch.cost;
            next += 1;
        }
        for used in &run.plan.uses {
            used.buffer.last_use.set(self.number);
        }
        self.runs.push((run.clone(), first..next));
        next
    }

    /// Adds all that a plan sends back to the host. Returns where each of the readbacks will be in the staging buffer.
    pub fn add_results(
        &mut self,
        plan: &Rc<Plan>,
        transfers: Vec<Pooled>,
        readbacks: Vec<Readback>,
    ) -> Vec<Range<u64>> {
        self.transfers.extend(transfers);
        let places = readbacks.into_iter().map(|readback| self.add_copy(readback)).collect();
        if !plan.verdicts.is_empty() {
            let ranges = plan.verdicts.iter().map(|verdict| self.add_copy(verdict.readback())).collect();
            self.hearing = Some(Hearing { plan: plan.clone(), download: self.download(), ranges });
        }
        places
    }

    /// What comes back from it, for a caller who wants to wait for that.
    pub fn download(&mut self) -> Rc<Download> {
        self.download.get_or_insert_with(Download::new).clone()
    }

    /// Returns where the bytes will be in the staging buffer.
    fn add_copy(&mut self, readback: Readback) -> Range<u64> {
        let place = self.copied_bytes..self.copied_bytes + readback.bytes;
        self.copied_bytes += readback.staged_bytes();
        // WebGPU checks even an empty copy, and a wrapped buffer may not allow one.
        if readback.bytes > 0 {
            self.copies.push((readback, place.start));
        }
        place
    }

    /// Without those of a run that has failed already, so that a shader that did not compile takes no other call down.
    fn dispatches(&self) -> impl Iterator<Item = &Rc<Dispatch>> {
        let sound = self.runs.iter().filter(|(run, _)| run.failure.borrow().is_none());
        sound.flat_map(|(run, range)| &run.plan.dispatches[range.clone()])
    }

    fn params(&self) -> Vec<u32> {
        let mut words = Vec::with_capacity(64 * self.dispatches as usize);
        for Dispatch { params, .. } in self.dispatches().map(Rc::as_ref) {
            words.extend_from_slice(params);
            words.extend_from_slice(&[0; 64][..param_words(params) - params.len()]);
        }
        words
    }

    pub fn send(&self, gpu: &Gpu, staging: Option<&Pooled>) {
        if self.awaited.iter().any(|pipeline| pipeline.creation.check().is_err()) {
            for (run, _) in &self.runs {
                run.failure.replace(run.failure.take().or(run.plan.failed_creation()));
            }
        }
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        if self.dispatches > 0 {
            gpu.queue.write_buffer(&gpu.params, 0, bytemuck::cast_slice(&self.params()));
            self.encode_pass(gpu, &mut encoder);
        }
        if let Some(timer) = gpu.timer.as_ref().filter(|_| self.stops_timer) {
            timer.resolve(&mut encoder);
        }
        if let Some(staging) = staging {
            for (Readback { buffer, offset, bytes }, at) in &self.copies {
                let whole_words = bytes.next_multiple_of(4);
                encoder.copy_buffer_to_buffer(&buffer.inner, *offset, &staging.buffer.inner, *at, whole_words);
            }
        }
        gpu.queue.submit([encoder.finish()]);
    }

    fn encode_pass(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        let timestamp_writes = gpu.timer.as_ref().and_then(|timer| timer.writes(self.starts_timer, self.stops_timer));
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        let (mut offset, mut current) = (0, None);
        for dispatch in self.dispatches() {
            let Pipeline { id, compiled, .. } = &*dispatch.pipeline;
            if current.replace(id) != Some(id) {
                pass.set_pipeline(compiled.get().expect("a submit waits for its pipelines"));
            }
            pass.set_bind_group(0, &dispatch.bind_group, &[offset]);
            pass.dispatch_workgroups(dispatch.grid.0, dispatch.grid.1, 1);
            offset += 4 * param_words(&dispatch.params) as u32;
        }
    }
}
