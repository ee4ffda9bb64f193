//! What one call of `queue.submit` will carry, and how that is encoded. A submit costs far more than a
//! small dispatch, so the calls of one tick share a compute pass, a parameter upload and a submit.

use std::ops::Range;
use std::rc::Rc;

use super::pipeline::MAX_PARAMS;
use super::results::{Deferred, Download};
use super::run::Run;
use super::work::Readback;
use super::{Gpu, Pooled};

/// A submit is full at this many dispatches, so that the GPU can start while later calls are still being planned.
const MAX_DISPATCHES: u32 = 512;
const MAX_PARAM_BYTES: u64 = 64 << 10;
pub const PARAM_BUFFER_BYTES: u64 = MAX_PARAM_BYTES + MAX_PARAMS;

#[derive(Default)]
pub struct Submit {
    pub id: u32,
    /// Each run with the dispatches of it that go here. A long run is spread over several submits.
    pub runs: Vec<(Rc<Run>, Range<usize>)>,
    params: Vec<u32>,
    dispatches: u32,
    cost: u64,
    /// The ids of buffers that may make WebGPU drop the whole submit; see `Buffer::is_risky`.
    pub risks: Vec<u32>,
    /// Held so that no later call is given these buffers before the submit has gone.
    pub transfers: Vec<Pooled>,
    /// What to copy into the staging buffer after the dispatches, each with its offset there.
    copies: Vec<(Readback, u64)>,
    pub copied_bytes: u64,
    pub starts_timer: bool,
    pub stops_timer: bool,
    /// These two are made only if a caller waits: for the submit to go, or for what comes back from it.
    pub submitted: Option<Deferred>,
    pub download: Option<Rc<Download>>,
}

/// The words that a dispatch's parameters take up, since they can only be bound at multiples of 256 bytes.
pub fn param_words(params: &[u32]) -> usize {
    params.len().next_multiple_of(64)
}

impl Submit {
    pub fn new(id: u32) -> Self {
        Self { id, ..Self::default() }
    }

    /// Adds a run's dispatches from `first` on while they fit, and returns the first that did not.
    pub fn fill(&mut self, run: &Rc<Run>, first: usize, max_cost: u64) -> usize {
        let mut next = first;
        for dispatch in &run.plan.dispatches[first..] {
            let full = self.dispatches >= MAX_DISPATCHES || 4 * self.params.len() as u64 >= MAX_PARAM_BYTES;
            if full || self.dispatches > 0 && self.cost + dispatch.cost > max_cost {
                break;
            }
            if !dispatch.params.is_empty() {
                self.params.extend_from_slice(&dispatch.params);
                self.params.extend_from_slice(&[0; 64][..param_words(&dispatch.params) - dispatch.params.len()]);
            }
            self.dispatches += 1;
            self.cost += dispatch.cost;
            next += 1;
        }
        for used in &run.plan.uses {
            used.buffer.last_submit.set(self.id);
        }
        self.runs.push((run.clone(), first..next));
        next
    }

    /// Returns where the bytes will be in the staging buffer.
    pub fn add_copy(&mut self, readback: Readback) -> Range<u64> {
        let place = self.copied_bytes..self.copied_bytes + readback.bytes;
        self.copied_bytes += readback.staged_bytes();
        // WebGPU checks even an empty copy, and a wrapped buffer may not allow one.
        if readback.bytes > 0 {
            self.copies.push((readback, place.start));
        }
        place
    }

    pub fn send(&self, gpu: &Gpu, staging: Option<&Pooled>) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        if !self.params.is_empty() {
            gpu.queue.write_buffer(&gpu.params, 0, bytemuck::cast_slice(&self.params));
        }
        if self.dispatches > 0 {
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
        for dispatch in self.runs.iter().flat_map(|(run, range)| &run.plan.dispatches[range.clone()]) {
            let pipeline = Some(Rc::as_ptr(&dispatch.pipeline));
            if std::mem::replace(&mut current, pipeline) != pipeline {
                pass.set_pipeline(dispatch.pipeline.on(&gpu.device));
            }
            // A recorded dispatch has its parameters in its bind group, and so takes no offset.
            pass.set_bind_group(0, &dispatch.bind_group, &[offset][..dispatch.params.len().min(1)]);
            pass.dispatch_workgroups(dispatch.grid.0, dispatch.grid.1, 1);
            offset += 4 * param_words(&dispatch.params) as u32;
        }
    }
}
