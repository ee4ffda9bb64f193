//! Runs work on one WebGPU device: buffers, pipelines, submits, readback, timing and failures.
//! It knows no mathematics.

mod adopt;
mod aliases;
mod bind_groups;
mod buffer;
mod compiler;
mod condense;
mod detour;
mod guest;
mod ledger;
mod outbox;
mod pipeline;
mod pool;
mod queue;
mod raw;
mod recording;
mod results;
mod reuse;
mod send;
mod shader;
mod spares;
mod submit;
#[cfg(test)]
mod tests;
mod timer;
mod trail;
mod unused;
mod upload;
mod verdict;
mod watchdog;
mod work;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wgpu::BufferUsages;

pub use self::bind_groups::Binding;
pub use self::buffer::Buffer;
pub use self::guest::Guest;
pub use self::pipeline::{MAX_PARAMS, Pipeline};
pub use self::pool::Pooled;
pub use self::queue::Queued;
pub use self::raw::{RawBuffer, RawDevice, Traits};
pub use self::reuse::{Hole, Inputs};
pub use self::shader::Shader;
pub use self::work::{Plan, StatusWords, Work, check_dispatch_count};
pub use crate::engine::{Explain, Writes};
use crate::error::{Code, Error, Result};
use crate::tuning::{Choice, PackedDot, Profile, Tuning};

pub struct Limits {
    pub max_buffer_size: u64,
    pub max_storage_buffer_binding_size: u64,
    pub max_storage_buffers_per_shader_stage: u32,
    pub max_compute_workgroup_storage_size: u32,
}

pub struct Gpu {
    pub limits: Limits,
    pub tuning: RefCell<Tuning>,
    /// The profile that the device starts with.
    default_profile: Profile,
    /// How often the browser looks for finished reads, in milliseconds, if they must be helped along; see timers.js.
    poll_interval: Option<u32>,
    device: wgpu::Device,
    /// The handle that makes buffers, and how many it has made; see `Gpu::allocator`.
    allocator: RefCell<(wgpu::Device, u8)>,
    queue: wgpu::Queue,
    raw: RawDevice,
    raw_queue: raw::RawQueue,
    ledger: ledger::Ledger,
    pipelines: RefCell<pipeline::Cache>,
    requests: compiler::Requests,
    bind_groups: RefCell<bind_groups::Cache>,
    open_submit: RefCell<submit::Submit>,
    has_closing_timer: Cell<bool>,
    outbox: outbox::Outbox,
    /// The number of the last submit that uses any buffer that the caller has too.
    last_shared_use: Cell<u64>,
    /// That of the last one which must be sent by the end of the tick, even if its pipelines are not ready.
    owed: Cell<u64>,
    recording: RefCell<Option<recording::Recording>>,
    /// The parameters of a submit's dispatches, each at its own dynamic offset.
    params: wgpu::Buffer,
    /// Where the kernels of a submit leave their verdicts.
    verdicts: Rc<Buffer>,
    sheet: Cell<Option<verdict::Sheet>>,
    /// For intermediate results.
    scratch: Rc<pool::Pool>,
    /// For the GPU's copies of host arrays, and results on their way to the host.
    transfers: Rc<pool::Pool>,
    /// For the buffers that the host can map and read.
    staging: Rc<pool::Pool>,
    spares: RefCell<spares::Spares>,
    zeros: js_sys::Uint8Array,
    timer: Option<timer::Timer>,
    closed: RefCell<Option<Error>>,
    last_id: Cell<u32>,
}

fn storage_usage() -> BufferUsages {
    BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST
}

impl Gpu {
    pub fn new(raw: &RawDevice, timed: bool, traits: &Traits) -> Result<Rc<Self>> {
        let limit = |name: &str| {
            js_sys::Reflect::get(&raw.limits(), &name.into()).ok().and_then(|value| value.as_f64()).unwrap_or(0.0)
                as u64
        };
        let threads = limit("maxComputeInvocationsPerWorkgroup").min(limit("maxComputeWorkgroupSizeX"));
        ensure!(
            threads >= 128,
            "device must allow 128 threads in a workgroup, as WebGPU promises; it allows {threads}"
        );
        let limits = Limits {
            // Kernels count in 32 bits.
            max_buffer_size: limit("maxBufferSize").min((1 << 32) - 16),
            max_storage_buffer_binding_size: limit("maxStorageBufferBindingSize"),
            max_storage_buffers_per_shader_stage: limit("maxStorageBuffersPerShaderStage") as u32,
            max_compute_workgroup_storage_size: limit("maxComputeWorkgroupStorageSize") as u32,
        };
        let (device, queue) = adopt::device(raw);
        let own_buffer = |size, usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let params = own_buffer(
            submit::PARAM_BUFFER_BYTES,
            BufferUsages::UNIFORM | BufferUsages::COPY_SRC | BufferUsages::COPY_DST,
        );
        let verdicts = Buffer::permanent(own_buffer(verdict::VERDICT_BUFFER_BYTES, storage_usage()));
        let packed_dot = match (traits.has_packed_dot(), traits.has_native_packed_dot()) {
            (false, _) => PackedDot::Missing,
            (true, false) => PackedDot::Emulated,
            (true, true) => PackedDot::Native,
        };
        let profile = match raw.adapter_info() {
            Some(info) if info.is_fallback() == Some(true) => Profile::SOFTWARE,
            info => Profile::of_vendor(&info.and_then(|info| info.vendor()).unwrap_or_default(), packed_dot),
        };
        let mut tuning = Tuning::new(if threads >= 256 { 256 } else { 128 }, profile);
        tuning.packed_dot = packed_dot;
        let mut gpu = Self {
            limits,
            tuning: RefCell::new(tuning),
            default_profile: profile,
            poll_interval: traits.poll_interval(),
            allocator: RefCell::new((device.clone(), 0)),
            device,
            queue,
            raw: raw.clone(),
            raw_queue: raw.queue(),
            ledger: ledger::Ledger::new(raw.clone()),
            pipelines: Default::default(),
            bind_groups: Default::default(),
            requests: Default::default(),
            open_submit: submit::Submit::new(1).into(),
            has_closing_timer: Default::default(),
            outbox: Default::default(),
            last_shared_use: Default::default(),
            recording: Default::default(),
            owed: Default::default(),
            params,
            verdicts,
            sheet: Default::default(),
            scratch: pool::Pool::new(storage_usage()),
            transfers: pool::Pool::new(storage_usage()),
            staging: pool::Pool::new(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            spares: Default::default(),
            zeros: js_sys::Uint8Array::new_with_length(upload::MAX_UPLOADED_ZEROS),
            timer: None,
            closed: Default::default(),
            last_id: Default::default(),
        };
        gpu.timer = timed.then(|| timer::Timer::new(&gpu));
        Ok(Rc::new(gpu))
    }

    /// Overrides a planner's choice, or without a value lets it choose again.
    pub fn force(&self, choice: Choice, value: Option<u32>) {
        let mut tuning = self.tuning.borrow_mut();
        tuning.force(choice, value);
        if choice == Choice::Software {
            tuning.profile = match value {
                None => self.default_profile,
                Some(0) => Profile::of_vendor("nvidia", tuning.packed_dot),
                Some(_) => Profile::SOFTWARE,
            };
        }
    }

    fn next_id(&self) -> u32 {
        self.last_id.set(self.last_id.get().wrapping_add(1));
        self.last_id.get()
    }

    /// Fails everything that is still waiting, because the device is gone.
    pub fn close(&self, reason: &str) {
        let error = Error::new(Code::DeviceLost, reason);
        self.move_to_outbox();
        self.outbox.abandon(&error);
        self.closed.replace(Some(error));
    }

    fn check(&self) -> Result {
        self.closed.borrow().clone().map_or(Ok(()), Err)
    }
}
