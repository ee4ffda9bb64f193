//! What one call of `queue.submit` will carry, and how that is encoded. A submit costs far more than a
//! small dispatch, so calls share a compute pass, a parameter upload and a submit.

use std::ops::Range;
use std::rc::Rc;

use super::outbox::Chore;
use super::pipeline::{MAX_PARAMS, Pipeline};
use super::results::{Deferred, Download, Staging};
use super::trail::Run;
use super::verdict::{LINE_BYTES, Line, Outcome, Verdict};
use super::work::{Dispatch, Plan, Readback, VERDICT_PARAM};
use super::{Buffer, Gpu, Pooled, Writes};
use crate::engine::Mark;

/// A submit is full at this many dispatches, so that the GPU can start while later calls are still being planned.
pub const MAX_DISPATCHES: u32 = 512;
/// The receipt goes up with the parameters.
pub const PARAM_BUFFER_BYTES: u64 = MAX_DISPATCHES as u64 * MAX_PARAMS + LINE_BYTES;

/// The dispatches of a plan that go in one submit. A long plan is spread over several.
pub struct Part {
    pub plan: Rc<Plan>,
    dispatches: Range<usize>,
    first_verdict: u32,
    /// Gets the failure of a pipeline, if the plan has any that are new.
    compiling: Option<Rc<Mark>>,
}

#[derive(Default)]
pub struct Submit {
    pub number: u64,
    /// Whether it will be closed when the tick ends.
    pub is_due: bool,
    pub parts: Vec<Part>,
    /// A buffer to fill with zeros, in place of any calls.
    cleared: Option<Rc<Buffer>>,
    /// The pipelines that were not known to work when their plans were added.
    pub awaited: Vec<Rc<Pipeline>>,
    /// The call whose detour comes just before it.
    pub after_detour: Option<Rc<Plan>>,
    dispatches: u32,
    pub cost: u64,
    /// The ids of buffers that may make WebGPU drop the whole submit; see `Buffer::is_risky`.
    pub risks: Vec<u32>,
    /// The buffers that would explain it if WebGPU did: the caller's, and those not yet known to exist.
    pub suspects: Vec<Rc<Buffer>>,
    /// Held so that no later call is given these buffers before the submit has gone.
    pub transfers: Vec<Pooled>,
    /// What to copy into the staging buffer after the dispatches, each with its offset there.
    copies: Vec<(Readback, u64)>,
    pub copied_bytes: u64,
    /// Whether anyone waits for bytes from it, even if for none.
    pub is_read: bool,
    pub chores: Vec<Chore>,
    /// The memory that stays in use until it is sent.
    pub held_bytes: u64,
    pub starts_timer: bool,
    pub stops_timer: bool,
    /// These two are made only if a caller waits: for the submit to go, or for what comes back from it.
    pub submitted: Option<Deferred>,
    pub download: Option<Rc<Download>>,
    pub outcome: Outcome,
}

/// The words that a dispatch's parameters take up, since they can only be bound at multiples of 256 bytes.
fn param_words(params: &[u32]) -> usize {
    params.len().next_multiple_of(64)
}

impl Submit {
    pub fn new(number: u64) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn clearing(buffer: Rc<Buffer>) -> Self {
        Self { cleared: Some(buffer), ..Self::default() }
    }

    pub fn is_ready(&self) -> bool {
        let detour = self.after_detour.as_ref().and_then(|call| call.detour.as_ref());
        self.awaited.iter().all(|pipeline| pipeline.is_ready()) && detour.is_none_or(|detour| detour.is_ready())
    }

    /// Adds these of a plan's dispatches while they fit, and returns the first that did not. The run gets the
    /// marks of their verdicts.
    pub fn fill(
        &mut self,
        plan: &Rc<Plan>,
        Range { start: first, end }: Range<usize>,
        max_cost: u64,
        run: &mut Run,
        compiling: Option<Rc<Mark>>,
    ) -> usize {
        let (mut next, first_verdict) = (first, self.verdict_count());
        for dispatch in &plan.dispatches[first..end] {
            if self.dispatches == MAX_DISPATCHES || self.dispatches > 0 && self.cost + dispatch.cost > max_cost {
                break;
            }
            if let Some(explain) = dispatch.explain.clone() {
                let mark = Rc::<Mark>::default();
                run.verdicts.push(mark.clone());
                self.outcome.verdicts.push(Verdict { place: self.verdict_count(), mark, explain });
            }
            self.dispatches += 1;
            self.cost += dispatch.cost;
            next += 1;
        }
        for used in &plan.uses {
            let buffer = &used.buffer;
            if buffer.last_use.replace(self.number) != self.number
                && (buffer.is_borrowed() || buffer.creation.is_pending())
            {
                self.suspects.push(buffer.clone());
            }
            if used.writes != Writes::Nothing {
                buffer.refusals.take();
            }
        }
        self.parts.push(Part { plan: plan.clone(), dispatches: first..next, first_verdict, compiling });
        next
    }

    /// Adds all that a plan sends back to the host. Returns where each of the readbacks will be among the results.
    pub fn add_results(&mut self, transfers: Vec<Pooled>, readbacks: Vec<Readback>) -> Vec<Range<u64>> {
        self.transfers.extend(transfers);
        self.is_read |= !readbacks.is_empty();
        readbacks.into_iter().map(|readback| self.add_copy(readback)).collect()
    }

    /// What comes back from it, for a caller who wants to wait for that.
    pub fn download(&mut self) -> Rc<Download> {
        self.download.get_or_insert_with(Download::new).clone()
    }

    fn add_copy(&mut self, readback: Readback) -> Range<u64> {
        let place = self.copied_bytes..self.copied_bytes + readback.bytes;
        self.copied_bytes += readback.staged_bytes();
        // WebGPU checks even an empty copy, and a wrapped buffer may not allow one.
        if readback.bytes > 0 {
            self.copies.push((readback, place.start));
        }
        place
    }

    fn verdict_count(&self) -> u32 {
        self.outcome.verdicts.len() as u32
    }

    /// The room that it takes on a sheet, for its receipt and its verdicts.
    pub fn outcome_bytes(&self) -> u64 {
        LINE_BYTES * u64::from(1 + self.verdict_count())
    }

    /// Without those of a plan that has failed already, so that a shader that did not compile takes no other call down.
    fn sound_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.compiling.as_ref().is_none_or(|mark| mark.get().is_none()))
    }

    fn params(&self) -> Vec<u32> {
        let mut words = Vec::with_capacity(64 * self.dispatches as usize + Line::default().len());
        for part in self.sound_parts() {
            let mut verdict = part.first_verdict;
            for Dispatch { params, explain, .. } in part.plan.dispatches[part.dispatches.clone()].iter().map(Rc::as_ref)
            {
                let start = words.len();
                words.extend_from_slice(params);
                words.extend_from_slice(&[0; 64][..param_words(params) - params.len()]);
                if explain.is_some() {
                    words[start + VERDICT_PARAM] = verdict;
                    verdict += 1;
                }
            }
        }
        words
    }

    /// The receipt and the verdicts go to one place in a staging buffer, and the results to another.
    pub fn send(&self, gpu: &Gpu, receipt: Line, [for_outcome, for_results]: [(&Staging, u64); 2]) {
        if self.awaited.iter().any(|pipeline| pipeline.creation.check().is_err()) {
            for Part { plan, compiling, .. } in &self.parts {
                compiling.iter().for_each(|mark| mark.set(plan.failed_creation()));
            }
        }
        let mut params = self.params();
        let receipt_offset = size_of_val(&params[..]) as u64;
        params.extend(receipt);
        gpu.queue.write_buffer(&gpu.params, 0, bytemuck::cast_slice(&params));

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let verdict_bytes = self.outcome_bytes() - LINE_BYTES;
        if verdict_bytes > 0 {
            encoder.clear_buffer(&gpu.verdicts.inner, 0, Some(verdict_bytes));
        }
        if let Some(buffer) = &self.cleared {
            encoder.clear_buffer(&buffer.inner, 0, None);
        }
        if self.dispatches > 0 {
            self.encode_pass(gpu, &mut encoder);
        }
        if let Some(timer) = gpu.timer.as_ref().filter(|_| self.stops_timer) {
            timer.resolve(&mut encoder);
        }
        let mut copy = |from: &wgpu::Buffer, offset, (staging, start): (&Staging, u64), at, bytes: u64| {
            encoder.copy_buffer_to_buffer(from, offset, &staging.buffer().inner, start + at, bytes.next_multiple_of(4));
        };
        copy(&gpu.params, receipt_offset, for_outcome, 0, LINE_BYTES);
        if verdict_bytes > 0 {
            copy(&gpu.verdicts.inner, 0, for_outcome, LINE_BYTES, verdict_bytes);
        }
        for (Readback { buffer, offset, bytes }, at) in &self.copies {
            copy(&buffer.inner, *offset, for_results, *at, *bytes);
        }
        gpu.queue.submit([encoder.finish()]);
    }

    fn encode_pass(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        let timestamp_writes = gpu.timer.as_ref().and_then(|timer| timer.writes(self.starts_timer, self.stops_timer));
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
        let (mut offset, mut current) = (0, None);
        for dispatch in self.sound_parts().flat_map(|part| &part.plan.dispatches[part.dispatches.clone()]) {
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
