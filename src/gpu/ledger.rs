//! Puts WebGPU's error reports back in order. They arrive late and in any order, but the trail of the calls can be
//! played only when all the earlier ones are in. So each allocation, large upload and submit gets an entry in the
//! *ledger*: a task that handles its report, and that runs after all the earlier entries.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use super::raw::RawDevice;
use crate::error::{Code, Error, Result, message_of};

/// Once this many entries are waiting, each call's promise waits too. Otherwise a loop of awaited calls
/// would never let the event loop deliver a report, or draw the page.
const MAX_WAITING: usize = 32;
/// A submit counts as one entry more for every so many of its calls, which take the page as long as an entry does.
const CALLS_PER_ENTRY: usize = 32;

/// In the order in which they are reported. A failed allocation causes validation errors too, so it comes first.
const SCOPES: [(&str, Code); 3] =
    [("out-of-memory", Code::OutOfMemory), ("internal", Code::GpuFailure), ("validation", Code::GpuFailure)];

/// Whether the creation of a buffer or pipeline succeeded.
#[derive(Default)]
pub struct Creation {
    is_known: Cell<bool>,
    failure: RefCell<Option<Error>>,
}

impl Creation {
    pub fn settle(&self, failure: Option<Error>) {
        self.is_known.set(true);
        self.failure.replace(failure);
    }

    pub fn is_pending(&self) -> bool {
        !self.is_known.get()
    }

    pub fn check(&self) -> Result {
        self.failure.borrow().clone().map_or(Ok(()), Err)
    }
}

/// What the error scopes around some WebGPU calls will report.
pub struct ErrorReport([JsFuture; 3]);

impl ErrorReport {
    pub async fn failure(self) -> Option<Error> {
        for (report, (_, code)) in self.0.into_iter().zip(SCOPES) {
            match report.await {
                Ok(error) if error.is_null_or_undefined() => {}
                Ok(error) => return Some(Error::new(code, message_of(&error))),
                Err(thrown) => return Some(Error::new(Code::DeviceLost, message_of(&thrown))),
            }
        }
        None
    }
}

pub struct Ledger {
    device: RawDevice,
    filters: [JsValue; 3],
    /// An entry that counts as several is here that many times.
    waiting: Rc<RefCell<VecDeque<Promise>>>,
}

impl Ledger {
    pub fn new(device: RawDevice) -> Self {
        let filters = SCOPES.map(|(filter, _)| filter.into());
        Self { device, filters, waiting: Rc::default() }
    }

    /// Runs `calls` inside error scopes.
    pub fn watch<T>(&self, calls: impl FnOnce() -> T) -> (T, ErrorReport) {
        for filter in self.filters.iter().rev() {
            self.device.push_error_scope(filter);
        }
        let value = calls();
        (value, ErrorReport(SCOPES.map(|_| self.device.pop_error_scope().into())))
    }

    /// Runs `task` after every earlier entry. The promise never rejects.
    pub fn enter(&self, task: impl Future<Output = ()> + 'static) -> Promise {
        self.enter_for_calls(0, task)
    }

    pub fn enter_for_calls(&self, calls: usize, task: impl Future<Output = ()> + 'static) -> Promise {
        self.append(1 + calls.min(MAX_WAITING * CALLS_PER_ENTRY) / CALLS_PER_ENTRY, Box::pin(task))
    }

    fn append(&self, count: usize, task: std::pin::Pin<Box<dyn Future<Output = ()>>>) -> Promise {
        let earlier = self.latest();
        let waiting = self.waiting.clone();
        let entry = future_to_promise(async move {
            if let Some(earlier) = earlier {
                JsFuture::from(earlier).await?;
            }
            task.await;
            (0..count).for_each(|_| _ = waiting.borrow_mut().pop_front());
            Ok(JsValue::UNDEFINED)
        });
        (0..count).for_each(|_| self.waiting.borrow_mut().push_back(entry.clone()));
        entry
    }

    /// Resolves when everything entered so far has been handled.
    pub fn latest(&self) -> Option<Promise> {
        self.waiting.borrow().back().cloned()
    }

    /// Whether thousands of calls have been sent without a turn of the event loop.
    pub fn is_far_behind(&self) -> bool {
        self.waiting.borrow().len() > 4 * MAX_WAITING
    }

    /// What a caller must wait for to bring the backlog within its bound.
    pub fn backlog(&self) -> Option<Promise> {
        let waiting = self.waiting.borrow();
        waiting.get(waiting.len().checked_sub(MAX_WAITING)?).cloned()
    }
}
