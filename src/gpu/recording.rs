//! Collects the plans of several calls into one, for `record`. A program's parameters never change, so
//! they stay on the GPU and each dispatch has a bind group of its own. Replaying then needs no upload and
//! no dynamic offsets, which would be most of its cost.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use super::buffer::Owner;
use super::submit::{PARAM_BUFFER_BYTES, param_words};
use super::{Binding, Buffer, Gpu, MAX_PARAMS, Pipeline, Plan, Work, Writes, check_dispatch_count};
use crate::error::Result;

#[derive(Default)]
pub struct Recording {
    plan: Plan,
    /// Where each buffer is among the plan's uses, by its id. A program may have many thousands.
    places: FxHashMap<u32, usize>,
    /// The buffer that parameters are going into, and how much of it is used.
    page: Option<(Rc<Buffer>, u64)>,
}

impl Recording {
    fn append(&mut self, later: &Plan) -> Result {
        check_dispatch_count((self.plan.dispatches.len() + later.dispatches.len()) as u64)?;
        self.plan.dispatches.extend_from_slice(&later.dispatches);
        let uses = &mut self.plan.uses;
        for used in &later.uses {
            let place = *self.places.entry(used.buffer.id).or_insert(uses.len());
            match uses.get_mut(place) {
                Some(known) => known.extend(used.reads, used.writes),
                None => uses.push(used.clone()),
            }
        }
        Ok(())
    }
}

impl Gpu {
    pub fn is_recording(&self) -> bool {
        self.recording.borrow().is_some()
    }

    pub fn start_recording(&self) {
        self.recording.replace(Some(Recording::default()));
    }

    /// Adds a plan to the program, if one is being recorded.
    pub fn record(&self, plan: &Plan) -> Option<Result> {
        self.recording.borrow_mut().as_mut().map(|recording| recording.append(plan))
    }

    pub fn stop_recording(&self) -> Plan {
        self.recording.take().unwrap_or_default().plan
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
}

impl Work<'_> {
    /// While recording, stores a dispatch's parameters on the GPU and returns a bind group that holds them.
    pub(super) fn recorded_bind_group(
        &mut self,
        pipeline: &Pipeline,
        bindings: &[Binding],
        params: &[u32],
    ) -> Option<wgpu::BindGroup> {
        let gpu = self.gpu;
        let mut recording = gpu.recording.borrow_mut();
        let page = &mut recording.as_mut()?.page;
        page.take_if(|(_, used)| *used + MAX_PARAMS > PARAM_BUFFER_BYTES);
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let (buffer, used) = page.get_or_insert_with(|| (gpu.create_buffer(PARAM_BUFFER_BYTES, usage, Owner::Pool), 0));
        gpu.queue.write_buffer(&buffer.inner, *used, bytemuck::cast_slice(params));
        let bind_group = gpu.new_bind_group(pipeline, (&buffer.inner, *used), bindings);
        *used += 4 * param_words(params) as u64;
        self.touch(buffer, true, Writes::Nothing);
        Some(bind_group)
    }
}
