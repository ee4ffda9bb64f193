//! Records plans into a program, and runs it.

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::calls::outcome_of;
use super::context::Context;
use crate::error::Result;
use crate::gpu::{Plan, StatusWords};

#[wasm_bindgen]
pub struct Recorded(Rc<Plan>);

#[wasm_bindgen]
impl Recorded {
    pub fn fingerprint(&self) -> u32 {
        self.0.fingerprint()
    }

    /// The ids of the buffers that it writes.
    pub fn outputs(&self) -> Vec<u32> {
        self.0.outputs()
    }
}

impl Context {
    /// Adds a plan to the program that is being recorded, or if there is none, queues it.
    pub(super) fn follow(&self, plan: &Rc<Plan>) -> Result<JsValue> {
        if let Some(recorded) = self.gpu.record(plan) {
            return recorded.map(|()| JsValue::UNDEFINED);
        }
        Ok(outcome_of(&self.gpu, self.gpu.replay(plan)?, Vec::new()))
    }
}

#[wasm_bindgen]
impl Context {
    /// The calls of a rehearsal may use the host, since they will never run.
    #[wasm_bindgen(js_name = startRecording)]
    pub fn start_recording(&self, is_rehearsal: bool) {
        self.gpu.start_recording(is_rehearsal);
    }

    /// The calls that are recorded from now on do nothing while the first word of this buffer is not zero. Without a buffer,
    /// they always run.
    #[wasm_bindgen(js_name = setGate)]
    pub fn set_gate(&self, buffer: Option<u32>) {
        let buffer = buffer.and_then(|id| self.buffers.get(id));
        self.gpu.set_gate(buffer.map(|buffer| StatusWords { buffer, origin: 0, stride: 0, count: 1 }));
    }

    /// Resolves to the program once its pipelines are compiled.
    #[wasm_bindgen(js_name = stopRecording)]
    pub fn stop_recording(&self) -> Promise {
        let (gpu, plan) = (self.gpu.clone(), self.gpu.stop_recording());
        future_to_promise(async move {
            gpu.confirm(&plan).await?;
            Ok(Recorded(Rc::new(plan)).into())
        })
    }

    pub fn run(&self, recorded: &Recorded) -> Result<JsValue> {
        self.follow(&recorded.0)
    }
}
