//! WebGPU reports failures late and in any order. The ledger judges allocations, compilations,
//! uploads and submits in the order they were made, so a failure can follow the data it spoiled.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use js_sys::Promise;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use super::raw::{RawDevice, message_of};
use crate::error::{Code, Error, Result};

/// Past this many unjudged entries callers wait, which lets a loop of awaited calls yield.
const MAX_UNJUDGED: usize = 32;

/// The most telling first: a failed allocation causes validation errors too.
const SCOPES: [(&str, Code); 3] =
    [("out-of-memory", Code::OutOfMemory), ("internal", Code::GpuFailure), ("validation", Code::GpuFailure)];

/// Whether the creation of a buffer or pipeline succeeded.
#[derive(Default)]
pub struct Creation {
    judged: Cell<bool>,
    failure: RefCell<Option<Error>>,
}

impl Creation {
    pub fn settle(&self, failure: Option<Error>) {
        self.judged.set(true);
        self.failure.replace(failure);
    }

    pub fn is_pending(&self) -> bool {
        !self.judged.get()
    }

    pub fn check(&self) -> Result {
        self.failure.borrow().clone().map_or(Ok(()), Err)
    }
}

/// What the error scopes around some WebGPU calls will report.
pub struct Verdict([JsFuture; 3]);

impl Verdict {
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
    unjudged: Rc<RefCell<VecDeque<Promise>>>,
}

impl Ledger {
    pub fn new(device: RawDevice) -> Self {
        let filters = SCOPES.map(|(filter, _)| filter.into());
        Self { device, filters, unjudged: Rc::default() }
    }

    /// Runs `calls` inside error scopes.
    pub fn watch<T>(&self, calls: impl FnOnce() -> T) -> (T, Verdict) {
        for filter in self.filters.iter().rev() {
            self.device.push_error_scope(filter);
        }
        let value = calls();
        (value, Verdict(SCOPES.map(|_| self.device.pop_error_scope().into())))
    }

    /// Runs `judge` after every earlier one. The promise never rejects.
    pub fn enter(&self, judge: impl Future<Output = ()> + 'static) -> Promise {
        self.append(Box::pin(judge))
    }

    fn append(&self, judge: std::pin::Pin<Box<dyn Future<Output = ()>>>) -> Promise {
        let earlier = self.latest();
        let unjudged = self.unjudged.clone();
        let entry = future_to_promise(async move {
            if let Some(earlier) = earlier {
                JsFuture::from(earlier).await?;
            }
            judge.await;
            unjudged.borrow_mut().pop_front();
            Ok(JsValue::UNDEFINED)
        });
        self.unjudged.borrow_mut().push_back(entry.clone());
        entry
    }

    /// Resolves when everything entered so far is judged.
    pub fn latest(&self) -> Option<Promise> {
        self.unjudged.borrow().back().cloned()
    }

    /// What a caller must wait for to bring the backlog within its bound.
    pub fn backlog(&self) -> Option<Promise> {
        let unjudged = self.unjudged.borrow();
        unjudged.get(unjudged.len().checked_sub(MAX_UNJUDGED)?).cloned()
    }
}
