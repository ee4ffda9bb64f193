//! The runtime: device, buffers, pipelines, batching, readback, timing and failures.
//! It knows no mathematics.

mod adopt;
mod batch;
mod buffer;
mod ledger;
mod pipeline;
mod pool;
mod raw;
mod receipt;
mod recording;
mod shader;
#[cfg(test)]
mod tests;
mod timer;
mod work;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wgpu::BufferUsages;

pub use self::batch::Queued;
pub use self::buffer::Buffer;
pub use self::pipeline::{Binding, MAX_PARAMS, Pipeline};
pub use self::pool::Lease;
pub use self::raw::{RawBuffer, RawDevice, message_of};
pub(crate) use self::shader::sources;
pub use self::shader::{Shader, Source};
pub use self::work::{Plan, Work, Writes};
use crate::error::{Code, Error, Result};

pub struct Limits {
    pub max_buffer_size: u64,
    pub max_storage_buffer_binding_size: u64,
    pub max_storage_buffers_per_shader_stage: u32,
    pub max_compute_workgroup_storage_size: u32,
}

pub struct Gpu {
    pub limits: Limits,
    /// Whether the adapter is a processor standing in for a GPU.
    pub is_software: bool,
    /// Whether WGSL has `dot4I8Packed`.
    pub has_packed_dot: bool,
    device: wgpu::Device,
    queue: wgpu::Queue,
    raw: RawDevice,
    raw_queue: raw::RawQueue,
    ledger: ledger::Ledger,
    caches: pipeline::Caches,
    batch: RefCell<batch::Batch>,
    recording: RefCell<Option<recording::Recording>>,
    /// The parameters of a batch's dispatches, each at its own dynamic offset.
    params: wgpu::Buffer,
    scratch: Rc<pool::Pool>,
    parcels: Rc<pool::Pool>,
    staging: Rc<pool::Pool>,
    timer: Option<timer::Timer>,
    /// Choices of kernel variants that a test or a tuning sweep has forced.
    forced: RefCell<Vec<(String, u32)>>,
    closed: RefCell<Option<Error>>,
    last_id: Cell<u32>,
}

fn storage_usage() -> BufferUsages {
    BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST
}

impl Gpu {
    pub fn new(raw: &RawDevice, timed: bool, has_packed_dot: bool) -> Result<Rc<Self>> {
        let limit = |name: &str| {
            js_sys::Reflect::get(&raw.limits(), &name.into()).ok().and_then(|value| value.as_f64()).unwrap_or(0.0)
                as u64
        };
        ensure!(
            limit("maxComputeInvocationsPerWorkgroup") >= 256,
            "device must allow 256 threads in a workgroup: ask for maxComputeInvocationsPerWorkgroup"
        );
        let limits = Limits {
            // Kernels count in 32 bits.
            max_buffer_size: limit("maxBufferSize").min((1 << 32) - 16),
            max_storage_buffer_binding_size: limit("maxStorageBufferBindingSize"),
            max_storage_buffers_per_shader_stage: limit("maxStorageBuffersPerShaderStage") as u32,
            max_compute_workgroup_storage_size: limit("maxComputeWorkgroupStorageSize") as u32,
        };
        let (device, queue) = adopt::device(raw);
        let params = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: batch::PARAM_BUFFER_BYTES,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut gpu = Self {
            limits,
            is_software: raw.adapter_info().is_some_and(|info| info.is_fallback() == Some(true)),
            has_packed_dot,
            device,
            queue,
            raw: raw.clone(),
            raw_queue: raw.queue(),
            ledger: ledger::Ledger::new(raw.clone()),
            caches: Default::default(),
            batch: Default::default(),
            recording: Default::default(),
            params,
            scratch: pool::Pool::new(storage_usage()),
            parcels: pool::Pool::new(storage_usage()),
            staging: pool::Pool::new(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            timer: None,
            forced: Default::default(),
            closed: Default::default(),
            last_id: Default::default(),
        };
        gpu.timer = timed.then(|| timer::Timer::new(&gpu));
        Ok(Rc::new(gpu))
    }

    fn next_id(&self) -> u32 {
        self.last_id.set(self.last_id.get().wrapping_add(1));
        self.last_id.get()
    }

    /// Fails everything that is still waiting, because the device is gone.
    pub fn close(&self, reason: &str) {
        let error = Error::new(Code::DeviceLost, reason);
        self.abandon_batch(&error);
        self.closed.replace(Some(error));
    }

    fn check(&self) -> Result {
        self.closed.borrow().clone().map_or(Ok(()), Err)
    }

    pub fn force(&self, choice: String, value: Option<u32>) {
        let mut forced = self.forced.borrow_mut();
        forced.retain(|(name, _)| *name != choice);
        forced.extend(value.map(|value| (choice, value)));
    }

    /// Whether to write out long inner loops, which a software adapter takes seconds to compile.
    pub fn unrolls(&self) -> bool {
        self.choose("unroll", (!self.is_software).into()) != 0
    }

    /// The forced value of a choice, or else the one that its kernel prefers.
    pub fn choose(&self, choice: &str, preferred: u32) -> u32 {
        self.forced.borrow().iter().find(|(name, _)| name == choice).map_or(preferred, |(_, value)| *value)
    }
}
