//! Where a planned call goes: to the queue, or into the program that is being recorded.

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::argument::Arguments;
use super::context::Context;
use super::outcome::{self, Sink};
use crate::error::Result;
use crate::gpu::{Plan, Work};

#[wasm_bindgen]
pub struct Recorded(Rc<Plan>);

impl Context {
    /// Returns the call's result, or a promise of it; `undefined` stands for an empty object.
    pub(super) fn conclude(
        &self,
        name: &'static str,
        args: Arguments,
        work: Work,
        sinks: Vec<Sink>,
    ) -> Result<JsValue> {
        if work.needs_host() {
            return Ok(outcome::of(&self.gpu, name, work.queue(true)?, sinks));
        }
        let plan = Rc::new(work.plan);
        if !self.gpu.is_recording() {
            self.repeats.borrow_mut().keep(name, args, &plan);
        }
        self.follow(name, &plan)
    }

    /// Makes a call, or does what it did the last time.
    pub(super) fn make(
        &self,
        name: &'static str,
        args: Arguments,
        call: &dyn Fn() -> Result<JsValue>,
    ) -> Result<JsValue> {
        let known = self.repeats.borrow().find(name, args).filter(|_| !self.gpu.is_recording());
        known.map_or_else(call, |plan| self.follow(name, &plan)).map_err(|error| error.within(name))
    }

    fn follow(&self, name: &'static str, plan: &Rc<Plan>) -> Result<JsValue> {
        if let Some(recorded) = self.gpu.record(plan) {
            return recorded.map(|()| JsValue::UNDEFINED);
        }
        Ok(outcome::of(&self.gpu, name, self.gpu.replay(plan)?, Vec::new()))
    }
}

#[wasm_bindgen]
impl Context {
    #[wasm_bindgen(js_name = startRecording)]
    pub fn start_recording(&self) {
        self.gpu.start_recording();
    }

    /// Resolves to the program once its pipelines are compiled.
    #[wasm_bindgen(js_name = stopRecording)]
    pub fn stop_recording(&self) -> Promise {
        let (gpu, plan) = (self.gpu.clone(), self.gpu.stop_recording());
        future_to_promise(async move {
            gpu.confirm(&plan).await.map_err(|error| error.within("record"))?;
            Ok(Recorded(Rc::new(plan)).into())
        })
    }

    pub fn run(&self, recorded: &Recorded) -> Result<JsValue> {
        self.follow("run", &recorded.0).map_err(|error| error.within("run"))
    }
}
