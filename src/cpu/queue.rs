//! Runs tasks in the order of their calls. A task runs at once, unless the page has been kept from its event loop for a whole
//! *slice* of time. Then it waits, and so does each later one, and they run a slice at a time with other work in between.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;

use crate::error::Error;

/// About one frame.
const SLICE_MS: f64 = 16.0;
/// A loop that never awaits would fill the memory with tasks and their uploads. Past these, the oldest run at once.
const MOST_WAITING: usize = 1 << 15;
const MOST_HELD_BYTES: u64 = 256 << 20;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

pub type Outcome = Result<JsValue, JsValue>;

struct Waiting {
    /// Does its next part, and gives its outcome if that was the last.
    task: Box<dyn FnMut() -> Option<Outcome>>,
    held_bytes: u64,
    /// The functions that resolve and reject its promise, if it has one.
    settlers: Option<[Function; 2]>,
}

impl Waiting {
    fn settle(self, outcome: Outcome) {
        if let Some([resolve, reject]) = self.settlers {
            let (settle, value) = outcome.map_or_else(|error| (reject, error), |value| (resolve, value));
            _ = settle.call1(&JsValue::UNDEFINED, &value);
        }
    }
}

pub struct Queue {
    waiting: RefCell<VecDeque<Waiting>>,
    held_bytes: Cell<u64>,
    /// When the slice ends. There is none between a turn of the event loop and the next task.
    deadline: Cell<Option<f64>>,
    /// Calls the function that it is given once the event loop has turned.
    after_turn: Function,
}

impl Queue {
    pub fn new(after_turn: Function) -> Rc<Self> {
        Rc::new(Self {
            waiting: RefCell::default(),
            held_bytes: Cell::default(),
            deadline: Cell::default(),
            after_turn,
        })
    }

    /// Starts a slice, unless one is under way, and says whether any of that is left.
    fn has_time(self: &Rc<Self>) -> bool {
        if let Some(deadline) = self.deadline.get() {
            return now() < deadline;
        }
        self.deadline.set(Some(now() + SLICE_MS));
        let queue = self.clone();
        let resume = move || {
            queue.deadline.set(None);
            while !queue.waiting.borrow().is_empty() && queue.has_time() {
                queue.advance();
            }
        };
        _ = self.after_turn.call1(&JsValue::UNDEFINED, &Closure::once_into_js(resume));
        true
    }

    /// Does the next part of the oldest task.
    fn advance(&self) {
        let Some(mut oldest) = self.waiting.borrow_mut().pop_front() else { return };
        let Some(outcome) = (oldest.task)() else { return self.waiting.borrow_mut().push_front(oldest) };
        self.held_bytes.set(self.held_bytes.get() - oldest.held_bytes);
        oldest.settle(outcome);
    }

    fn add(self: &Rc<Self>, waiting: Waiting) {
        self.has_time();
        self.held_bytes.set(self.held_bytes.get() + waiting.held_bytes);
        self.waiting.borrow_mut().push_back(waiting);
        while self.waiting.borrow().len() > MOST_WAITING || self.held_bytes.get() > MOST_HELD_BYTES {
            self.advance();
        }
    }

    /// If it `is_awaited`, gives the task's outcome or a promise of that.
    pub fn submit(
        self: &Rc<Self>,
        is_awaited: bool,
        held_bytes: u64,
        mut task: Box<dyn FnMut() -> Option<Outcome>>,
    ) -> Outcome {
        while self.waiting.borrow().is_empty() && self.has_time() {
            if let Some(outcome) = task() {
                return if is_awaited { outcome } else { Ok(JsValue::UNDEFINED) };
            }
        }
        let mut settlers = None;
        let promise = is_awaited.then(|| Promise::new(&mut |resolve, reject| settlers = Some([resolve, reject])));
        self.add(Waiting { task, held_bytes, settlers });
        Ok(promise.into())
    }

    /// Does something short, but not before the event loop has turned.
    pub fn later(self: &Rc<Self>, chore: impl Fn() + 'static) {
        let task = move || {
            chore();
            Some(Ok(JsValue::UNDEFINED))
        };
        self.add(Waiting { task: Box::new(task), held_bytes: 0, settlers: None });
    }

    /// Fails all that is waiting.
    pub fn abandon(&self, error: &Error) {
        self.held_bytes.take();
        self.waiting.take().into_iter().for_each(|waiting| waiting.settle(Err(error.clone().into())));
    }
}
