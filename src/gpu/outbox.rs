//! Sends closed submits to the GPU, in order. One whose pipelines are still compiling waits, and so does all that
//! must come after it: later submits, and writes to its buffers.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use wasm_bindgen::JsValue;

use super::submit::Submit;
use super::{Buffer, Gpu, Plan};
use crate::error::Error;

/// Waiting work holds on to memory that would otherwise be reused. Past either of these, it stops waiting for the
/// background, so that a long loop of calls that are not awaited cannot use all the memory up.
const MAX_HELD_BYTES: u64 = 256 << 20;
const MAX_HELD_CALLS: usize = 1 << 12;
/// Making a small buffer takes about as long as making one of this size, so it counts as one.
const SMALLEST_BUFFER: u64 = 256 << 10;

/// Something to do to a buffer, straight after the last submit that uses it.
pub type Chore = Box<dyn FnOnce(&Rc<Gpu>)>;

#[derive(Default)]
pub struct Outbox {
    waiting: RefCell<VecDeque<Submit>>,
    /// Submits are numbered from 1, so this is also the number of the last one sent.
    sent: Cell<u64>,
    held_bytes: Cell<u64>,
    held_calls: Cell<usize>,
}

impl Outbox {
    pub fn is_empty(&self) -> bool {
        self.waiting.borrow().is_empty()
    }

    pub fn has_sent(&self, number: u64) -> bool {
        number <= self.sent.get()
    }

    /// The calls whose detours are waiting.
    pub fn detours(&self) -> Vec<Rc<Plan>> {
        self.waiting.borrow().iter().filter_map(|submit| submit.after_detour.clone()).collect()
    }

    fn hold(&self, submit: &mut Submit, bytes: u64) {
        submit.held_bytes += bytes;
        self.held_bytes.set(self.held_bytes.get() + bytes);
    }

    /// Adds a chore to a submit that is waiting. Until then it keeps `bytes` of memory in use.
    pub fn add_chore(&self, number: u64, bytes: u64, chore: Chore) {
        let submit = &mut self.waiting.borrow_mut()[(number - self.sent.get() - 1) as usize];
        submit.chores.push(chore);
        self.hold(submit, bytes);
    }

    fn take_first_if(&self, may_go: &dyn Fn(&Submit) -> bool) -> Option<Submit> {
        let mut waiting = self.waiting.borrow_mut();
        let submit = may_go(waiting.front()?).then(|| waiting.pop_front())??;
        self.sent.set(submit.number);
        self.held_bytes.set(self.held_bytes.get() - submit.held_bytes);
        self.held_calls.set(self.held_calls.get() - submit.parts.len());
        Some(submit)
    }

    /// Fails the calls that have not been sent.
    pub fn abandon(&self, reason: &Error) {
        while let Some(submit) = self.take_first_if(&|_| true) {
            if let Some(submitted) = submit.submitted {
                submitted.reject(&reason.clone().into());
            }
            if let Some(download) = submit.download {
                download.ready.resolve(&JsValue::UNDEFINED);
            }
        }
    }

    pub fn add(&self, mut submit: Submit) {
        let bytes = submit.transfers.iter().map(|pooled| pooled.buffer.size.max(SMALLEST_BUFFER)).sum();
        self.hold(&mut submit, bytes);
        self.held_calls.set(self.held_calls.get() + submit.parts.len());
        self.waiting.borrow_mut().push_back(submit);
    }
}

impl Gpu {
    /// Sends the closed submits, up to the first that must wait for a pipeline.
    pub(super) fn send_ready(self: &Rc<Self>) {
        if self.outbox.held_calls.get() > MAX_HELD_CALLS {
            return self.send_all();
        }
        while let Some(submit) = self.outbox.take_first_if(&Submit::is_ready) {
            self.send(submit);
        }
    }

    /// Sends every closed submit, even if that means compiling its pipelines in the foreground.
    pub(super) fn send_all(self: &Rc<Self>) {
        self.outbox.detours().iter().for_each(|call| self.decide(call, true));
        while let Some(submit) = self.outbox.take_first_if(&|_| true) {
            submit.awaited.iter().for_each(|pipeline| self.compile_now(pipeline));
            self.send(submit);
        }
    }

    /// To be called before taking more memory.
    pub(super) fn limit_held_memory(self: &Rc<Self>) {
        if self.outbox.held_bytes.get() > MAX_HELD_BYTES {
            self.send_all();
        }
    }

    /// Closes the open submit if it uses the buffer. Returns the number of the last submit that does, if that is
    /// still waiting then.
    pub(super) fn send_users_of(self: &Rc<Self>, buffer: &Buffer) -> Option<u64> {
        // Wrapping a buffer again, once its first wrapper has been collected, gives the same memory a new `Buffer`.
        let last_use = if buffer.is_borrowed() { self.last_shared_use.get() } else { buffer.last_use.get() };
        if self.is_open(last_use) {
            self.close_submit();
        }
        (!self.outbox.has_sent(last_use)).then_some(last_use)
    }
}
