//! Measures how long the GPU takes over a call. A timed call has its submits to itself, so one pair of
//! timestamp queries serves them all.

use std::rc::Rc;

use js_sys::Uint8Array;
use wgpu::BufferUsages;

use super::buffer::Owner;
use super::work::Readback;
use super::{Buffer, Gpu};

const BYTES: u64 = 16;

pub struct Timer {
    queries: wgpu::QuerySet,
    stamps: Rc<Buffer>,
}

impl Timer {
    pub fn new(gpu: &Gpu) -> Self {
        let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        Self {
            queries: gpu.device.create_query_set(&descriptor),
            stamps: gpu.create_buffer(BYTES, BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC, Owner::Pool),
        }
    }

    pub fn writes(&self, start: bool, stop: bool) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        (start || stop).then_some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: start.then_some(0),
            end_of_pass_write_index: stop.then_some(1),
        })
    }

    pub fn resolve(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.resolve_query_set(&self.queries, 0..2, &self.stamps.inner, 0);
    }

    pub fn readback(&self) -> Readback {
        Readback { buffer: self.stamps.clone(), offset: 0, bytes: BYTES }
    }
}

pub fn elapsed_ms(stamps: &Uint8Array) -> f64 {
    let mut bytes = [[0; 8]; 2];
    stamps.copy_to(bytes.as_flattened_mut());
    let [start, stop] = bytes.map(u64::from_le_bytes);
    // Timestamps may run backwards.
    stop.saturating_sub(start) as f64 / 1e6
}
