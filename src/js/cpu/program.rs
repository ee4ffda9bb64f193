//! Records calls into a program, and runs it.

use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::prelude::*;

use super::context::Context;
use super::job::Job;
use crate::cpu::{Buffer, Mode, Outcome, Work};
use crate::error::{Code, Error};

/// As many as a GPU's program has dispatches.
const MOST_CALLS: usize = 1 << 22;

#[wasm_bindgen]
pub struct Recorded {
    jobs: Rc<[Rc<Job>]>,
    /// The buffers that it writes, each once.
    outputs: Vec<Rc<Buffer>>,
}

#[wasm_bindgen]
impl Recorded {
    pub fn outputs(&self) -> Vec<u32> {
        self.outputs.iter().map(|buffer| buffer.id).collect()
    }
}

impl Context {
    /// Adds calls to the program that is being recorded.
    pub(super) fn record(&self, jobs: &[Rc<Job>]) -> Outcome {
        let count = self.recorded.borrow().len() + jobs.len();
        if count > MOST_CALLS {
            let message = format!("{count} calls is too large for this device: a program holds at most {MOST_CALLS}");
            return Err(Error::new(Code::TooLarge, message).into());
        }
        self.recorded.borrow_mut().extend_from_slice(jobs);
        Ok(JsValue::UNDEFINED)
    }
}

#[wasm_bindgen]
impl Context {
    /// The calls of a rehearsal may use the host, since they will never run.
    #[wasm_bindgen(js_name = startRecording)]
    pub fn start_recording(&self, is_rehearsal: bool) {
        self.engine.mode.set(if is_rehearsal { Mode::Rehearsing } else { Mode::Recording });
    }

    /// The calls that are recorded from now on do nothing while the first word of this buffer is not zero. Without a buffer,
    /// they always run.
    #[wasm_bindgen(js_name = setGate)]
    pub fn set_gate(&self, buffer: Option<u32>) {
        self.gate.replace(buffer.and_then(|id| self.buffers.get(id)));
    }

    #[wasm_bindgen(js_name = stopRecording)]
    pub fn stop_recording(&self) -> Promise {
        self.engine.mode.set(Mode::Running);
        let (jobs, mut seen) = (self.recorded.take(), rustc_hash::FxHashSet::default());
        let outputs =
            jobs.iter().flat_map(|job| job.buffers(true)).filter(|buffer| seen.insert(buffer.id)).cloned().collect();
        Promise::resolve(&JsValue::from(Recorded { jobs: jobs.into(), outputs }))
    }

    /// Each call is a part of the task, so the event loop may turn between any two.
    pub fn run(&self, recorded: &Recorded) -> Outcome {
        if self.engine.is_recording() {
            return self.record(&recorded.jobs);
        }
        recorded.outputs.iter().for_each(|output| _ = output.refusals.take());
        let (engine, jobs, mut next, mut done) = (self.engine.clone(), recorded.jobs.clone(), 0, Ok(()));
        let task = move || {
            if let Some(job) = jobs.get(next) {
                let mut work = Work::new(&engine);
                done = done.clone().and(Job::clone(job).run(&mut work));
                work.conclude();
                next += 1;
            }
            (next == jobs.len()).then(|| done.clone().map(|()| JsValue::UNDEFINED).map_err(Into::into))
        };
        self.engine.queue.submit(true, 0, Box::new(task))
    }
}
