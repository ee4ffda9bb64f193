//! Collects the dispatches of one call into a plan. The plan is complete before any of it is queued,
//! so a call that is refused half way changes nothing.

use std::cell::{OnceCell, Ref};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHasher;

use super::buffer::LARGE;
use super::detour::Detour;
use super::trail::Flow;
use super::watchdog::{FEWEST_CORES, MAX_GROUP_COST};
use super::{Buffer, Gpu, Inputs, Pipeline, Pooled};
use crate::engine::{Explain, Use, Writes, touch};
use crate::error::{Error, Result};
use crate::tuning::Tuning;

/// Workgroups in one dimension of a grid, on every device.
const MAX_GRID: u32 = 65_535;
/// In one call or program. Many more would exhaust wasm's memory, which ends every later call too.
const MAX_DISPATCHES: u64 = 1 << 22;

/// Interim kernels for one pipeline may take this long in all. After that, waiting for it is likely to be quicker.
const MAX_INTERIM_NS: u64 = 250_000_000;

pub fn check_dispatch_count(count: u64) -> Result {
    ensure!(
        count <= MAX_DISPATCHES,
        TooLarge,
        "{count} dispatches is too large for this device: a call or a program holds at most {MAX_DISPATCHES}"
    );
    Ok(())
}

pub(super) struct Dispatch {
    pub pipeline: Rc<Pipeline>,
    pub bind_group: wgpu::BindGroup,
    pub params: Vec<u32>,
    pub inputs: Rc<Inputs>,
    pub grid: (u32, u32),
    pub cost: u64,
    /// For a kernel that gives a verdict on its data.
    pub explain: Option<Explain>,
}

/// The place among a dispatch's parameters of the line for its verdict, which each submit fills in.
pub(super) const VERDICT_PARAM: usize = 2;

/// Dispatches ready to be encoded, any number of times.
#[derive(Default)]
pub struct Plan {
    pub(super) dispatches: Vec<Rc<Dispatch>>,
    pub(super) uses: Vec<Use>,
    /// The pipelines that it has slower interim kernels for. They start compiling once it has been sent.
    pub(super) successors: Vec<Rc<Pipeline>>,
    pub(super) detour: Option<Detour>,
    /// That of a single call is worked out when it is first needed.
    pub(super) flow: OnceCell<Rc<Flow>>,
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.dispatches.is_empty()
    }

    pub(super) fn flow(&self) -> &Rc<Flow> {
        self.flow.get_or_init(|| Flow::of_call(self, None))
    }

    /// The ids of the arrays' buffers that it writes.
    pub fn outputs(&self) -> Vec<u32> {
        let written = self.uses.iter().filter(|used| used.writes != Writes::Nothing && !used.buffer.is_pooled());
        written.map(|used| used.buffer.id).collect()
    }

    pub fn uses(&self, buffer: &Buffer) -> bool {
        self.uses.iter().any(|used| used.buffer.id == buffer.id)
    }

    /// Whether it uses a buffer that the caller holds too, and so could look at.
    pub(super) fn uses_shared_buffer(&self) -> bool {
        self.uses.iter().any(|used| used.buffer.is_shared())
    }

    /// Whether it is final, short and has little scratch memory, so that keeping it for reuse costs little.
    pub fn is_worth_keeping(&self) -> bool {
        self.successors.is_empty()
            && self.dispatches.len() <= 4
            && self.uses.iter().all(|used| !used.buffer.is_pooled() || used.buffer.size <= 64 << 10)
    }

    /// Its pipelines that are not yet known to work, each once.
    pub(super) fn unconfirmed_pipelines(&self) -> Vec<Rc<Pipeline>> {
        let mut found: Vec<Rc<Pipeline>> = Vec::new();
        for Dispatch { pipeline, .. } in self.dispatches.iter().map(Rc::as_ref) {
            if pipeline.creation.is_pending() && found.iter().all(|known| known.id != pipeline.id) {
                found.push(pipeline.clone());
            }
        }
        found
    }

    /// A hash of its kernels, grids and parameters. Plans with the same one take the same time.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = FxHasher::default();
        for Dispatch { pipeline, params, .. } in self.dispatches.iter().map(Rc::as_ref) {
            (pipeline.id, params).hash(&mut hasher);
        }
        hasher.finish() as u32
    }

    /// The buffer or pipeline that could not be created, if that is why the plan cannot run.
    pub fn failed_creation(&self) -> Option<Error> {
        let buffers = self.uses.iter().map(|used| &used.buffer.creation);
        let pipelines = self.dispatches.iter().map(|dispatch| &dispatch.pipeline.creation);
        buffers.chain(pipelines).find_map(|creation| creation.check().err())
    }
}

/// Bytes of a buffer to bring back to the host, from an offset that is a multiple of 4.
pub(super) struct Readback {
    pub buffer: Rc<Buffer>,
    pub offset: u64,
    pub bytes: u64,
}

impl Readback {
    /// The room that it takes in the staging buffer, where a mapped range must start at a multiple of 8.
    pub fn staged_bytes(&self) -> u64 {
        self.bytes.next_multiple_of(8)
    }
}

/// Where the words are that can make the GPU skip launches; see src/kernels/gpu/status.rs.
#[derive(Clone)]
pub struct StatusWords {
    pub buffer: Rc<Buffer>,
    /// The place of the first, and the distance from each to the next, in words.
    pub origin: i64,
    pub stride: i64,
    pub count: u32,
}

/// A plan in the making.
pub struct Work<'a> {
    pub engine: &'a Rc<Gpu>,
    pub tuning: Ref<'a, Tuning>,
    /// While this is set, the launches that are planned obey it.
    pub status: Option<StatusWords>,
    pub plan: Plan,
    /// Buffers that carry data from or to the host, held until the work is submitted.
    pub(super) transfers: Vec<Pooled>,
    /// What to bring back once the plan has run.
    pub(super) readbacks: Vec<Readback>,
    /// For a detour: the memory of its call, which it must not take for scratch.
    pub(super) reserved: &'a [Use],
}

impl<'a> Work<'a> {
    pub fn new(gpu: &'a Rc<Gpu>) -> Self {
        let tuning = gpu.tuning.borrow();
        Self {
            engine: gpu,
            tuning,
            status: None,
            plan: Plan::default(),
            transfers: Vec::new(),
            readbacks: Vec::new(),
            reserved: &[],
        }
    }

    /// Whether any data goes to or comes from the host.
    pub fn needs_host(&self) -> bool {
        !self.transfers.is_empty() || !self.readbacks.is_empty()
    }

    /// Memory for intermediate results. Dispatches run in order, so it may go back to the pool as soon
    /// as the last one that uses it is planned.
    pub fn scratch(&mut self, bytes: u64) -> Result<Pooled> {
        if bytes >= LARGE && !self.engine.scratch.has(bytes) {
            self.engine.make_room_for(bytes);
        }
        let pooled = self.engine.scratch.take(self.engine, bytes)?;
        if self.reserved.iter().any(|used| used.buffer.id == pooled.buffer.id) {
            // While that is held, the pool gives another.
            return self.scratch(bytes);
        }
        touch(&mut self.plan.uses, &pooled.buffer, false, Writes::Whole);
        Ok(pooled)
    }

    /// A buffer to upload into or to read back from.
    pub fn transfer_buffer(&mut self, bytes: u64) -> Result<Rc<Buffer>> {
        self.engine.limit_held_memory();
        let pooled = self.engine.transfers.take(self.engine, bytes)?;
        let buffer = pooled.buffer.clone();
        self.transfers.push(pooled);
        Ok(buffer)
    }

    /// Whether an interim kernel that takes this long should run in place of the pipeline. A program is kept, so it gets none.
    pub fn allows_interim_for(&mut self, pipeline: &Rc<Pipeline>, nanoseconds: u64) -> bool {
        let total = pipeline.interim_ns.get().saturating_add(nanoseconds);
        if pipeline.is_ready() || self.engine.is_recording() {
            return false;
        }
        pipeline.interim_ns.set(total);
        if total <= MAX_INTERIM_NS {
            self.plan.successors.push(pipeline.clone());
        }
        total <= MAX_INTERIM_NS
    }

    /// Declares how the next dispatch uses a buffer, reads before writes.
    pub fn touch(&mut self, buffer: &Rc<Buffer>, reads: bool, writes: Writes) {
        touch(&mut self.plan.uses, buffer, reads, writes);
    }

    /// Asks for the bytes of a buffer as the plan leaves them, from a multiple of 4.
    pub fn read_back(&mut self, buffer: &Rc<Buffer>, offset: u64, bytes: u64) {
        // A transfer buffer is not noted as read, or a failure of its last user would spoil this call.
        if !self.transfers.iter().any(|pooled| pooled.buffer.id == buffer.id) {
            touch(&mut self.plan.uses, buffer, true, Writes::Nothing);
        }
        self.readbacks.push(Readback { buffer: buffer.clone(), offset, bytes });
    }

    /// Runs `groups` independent workgroups, each costing about `group_cost` f32 operations, in as
    /// many dispatches as the watchdog needs. The first two words of `params` are filled with the
    /// range of workgroups of each; see shaders/grid.wgsl.
    pub fn dispatch(
        &mut self,
        pipeline: &Rc<Pipeline>,
        inputs: &Rc<Inputs>,
        mut params: Vec<u32>,
        groups: u32,
        group_cost: u64,
        explain: Option<&Explain>,
    ) -> Result {
        ensure!(group_cost <= MAX_GROUP_COST, TooLarge, "a workgroup would run for too long on a slow GPU");
        // Each dispatch gets a power of two of workgroups, so that few cores stand idle at its end. Rounding down
        // to one could nearly halve it, so it may go over the budget by a quarter.
        let slice = 1 << (self.tuning.submit_cost() / 4 * 5 / group_cost.max(1)).clamp(1, 1 << 30).ilog2();
        check_dispatch_count(self.plan.dispatches.len() as u64 + u64::from(groups.div_ceil(slice)))?;
        for first in (0..groups).step_by(slice as usize) {
            let count = slice.min(groups - first);
            let height = count.div_ceil(MAX_GRID);
            params[..2].copy_from_slice(&[first, first + count]);
            self.plan.dispatches.push(Rc::new(Dispatch {
                pipeline: pipeline.clone(),
                bind_group: self.engine.bind_group(pipeline, &inputs.bindings),
                inputs: inputs.clone(),
                params: if first + count < groups { params.clone() } else { std::mem::take(&mut params) },
                grid: (count.div_ceil(height), height),
                cost: u64::from(count.max(FEWEST_CORES)) * group_cost,
                explain: explain.cloned(),
            }));
        }
        Ok(())
    }
}
