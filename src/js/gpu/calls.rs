//! Makes the call that JavaScript asks for by an export's id.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::context::Context;
use super::repeats::Key;
use crate::array::Dtype;
use crate::call::outcome::{self, Sink};
use crate::call::{Arguments, Call, Values, plan};
use crate::error::Result;
use crate::gpu::{Gpu, Plan, Queued};
use crate::js::exports::{Entry, by_id};

/// What a call resolves to.
pub fn outcome_of(gpu: &Gpu, queued: Queued, sinks: Vec<Sink>) -> JsValue {
    let Queued::With(pending) = queued else { return gpu.accepted().into() };
    let promise = future_to_promise(async move {
        let results = pending.results().await?;
        let object = outcome::gather(&sinks, &mut results.bytes.iter().cloned())?;
        if let Some(time) = results.gpu_time_ms {
            outcome::set(&object, "gpuTimeMs", &time.into());
        }
        Ok(object.into())
    });
    promise.into()
}

#[wasm_bindgen]
impl Context {
    /// Returns the call's result, or a promise of it; `undefined` stands for an empty object. For `result`, see `Edge::read`.
    pub fn call(&self, id: usize, values: &Values, numbers: &[f64], result: Option<u32>) -> Result<JsValue> {
        let (entry, dtype) = by_id(id)?;
        let is_primitive = entry.1.is_primitive();
        let key = Key::new(id, Arguments { values, numbers, buffers: &self.buffers }, is_primitive);
        match self.repeats.borrow().find(&key).filter(|_| !self.gpu.is_recording()) {
            Some(known) if !is_primitive => return self.conclude(&known.plan, result.is_none()),
            // A failure may be that of an earlier call's buffer, which this one does not use.
            Some(known) if known.plan.failed_creation().is_none() => {
                return self.conclude(&Rc::new(known.reused_for(&self.gpu, key)?), false);
            }
            _ => {}
        }
        self.call_afresh(key, entry, dtype, result)
    }
}

impl Context {
    fn conclude(&self, plan: &Rc<Plan>, is_awaited: bool) -> Result<JsValue> {
        if is_awaited || self.gpu.is_recording() {
            return self.follow(plan);
        }
        self.gpu.queue_unawaited(plan, Vec::new()).map(|()| JsValue::UNDEFINED)
    }

    fn call_afresh(&self, key: Key, (export, edge): Entry, dtype: Dtype, result: Option<u32>) -> Result<JsValue> {
        let mut call = Call::new(&self.gpu, export, dtype, key.args);
        #[cfg(feature = "development")]
        call.work.status.clone_from(&self.status.borrow());
        if let Some(quick_result) = edge.read(&mut call, result)? {
            return Ok(quick_result);
        }
        let sinks = call.meet_host()?;
        let Call { mut work, mut values, made: results, .. } = call;
        plan(&mut work, export, &mut values, &self.buffers)?;
        if work.needs_host() && !self.gpu.is_rehearsing() {
            return Ok(outcome_of(&self.gpu, work.queue(true)?, sinks));
        }
        let plan = Rc::new(work.plan);
        if !self.gpu.is_recording() {
            self.repeats.borrow_mut().keep(key, &plan, results);
        }
        self.conclude(&plan, !edge.is_primitive() && result.is_none())
    }
}
