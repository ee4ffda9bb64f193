//! Waits for a call to succeed or fail, and brings its bytes back. Bytes that a failure spoiled are never handed over.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

use super::raw::{message_of, nudge_until};
use super::run::Run;
use super::{Gpu, Pooled, timer};
use crate::error::{Code, Error, Result};

const MAP_READ: u32 = 1;

/// A promise that is settled from outside.
pub struct Deferred {
    pub promise: Promise,
    resolve: Function,
    reject: Function,
}

impl Deferred {
    pub fn new() -> Self {
        let mut settlers = None;
        let promise = Promise::new(&mut |resolve, reject| settlers = Some((resolve, reject)));
        let (resolve, reject) = settlers.expect("a promise runs its executor at once");
        Self { promise, resolve, reject }
    }

    pub fn resolve(&self, value: &JsValue) {
        let _ = self.resolve.call1(&JsValue::UNDEFINED, value);
    }

    pub fn reject(&self, reason: &JsValue) {
        let _ = self.reject.call1(&JsValue::UNDEFINED, reason);
    }
}

/// All that one submit brings back. It comes in one staging buffer, which stays mapped until its last reader is done.
pub struct Download {
    pub ready: Deferred,
    staging: RefCell<Option<Pooled>>,
}

impl Download {
    pub fn new() -> Rc<Self> {
        Rc::new(Self { ready: Deferred::new(), staging: RefCell::default() })
    }

    /// The promise settles once the bytes can be read.
    pub fn start(&self, gpu: &Gpu, staging: Pooled, bytes: u64) -> Promise {
        let map = || staging.buffer.raw().map_async(MAP_READ, 0.0, bytes as f64);
        let mapped = if staging.buffer.is_risky() { gpu.ledger.watch(map).0 } else { map() };
        if gpu.needs_nudges {
            nudge_until(&gpu.raw_queue, &mapped);
        }
        self.staging.replace(Some(staging));
        mapped
    }

    pub(super) fn bytes(&self, range: &Range<u64>) -> Result<Uint8Array> {
        let staging = self.staging.borrow();
        let length = range.end - range.start;
        let Some(staging) = staging.as_ref().filter(|_| length > 0) else {
            return Ok(Uint8Array::new_with_length(0));
        };
        match staging.buffer.raw().mapped_range(range.start as f64, length.next_multiple_of(4) as f64) {
            Ok(mapped) => Ok(Uint8Array::new_with_byte_offset_and_length(&mapped, 0, length as u32)),
            Err(thrown) => {
                let message = format!("the device was lost before the result was read: {}", message_of(&thrown));
                Err(Error::new(Code::DeviceLost, message))
            }
        }
    }
}

impl Drop for Download {
    fn drop(&mut self) {
        if let Some(staging) = self.staging.take().filter(|pooled| pooled.buffer.check().is_ok()) {
            staging.buffer.inner.unmap();
        }
    }
}

/// The results that one call is waiting for.
pub struct Pending {
    pub(super) gpu: Rc<Gpu>,
    pub(super) run: Rc<Run>,
    pub(super) download: Rc<Download>,
    /// Where each readback is in the download.
    pub(super) ranges: Vec<Range<u64>>,
    /// If so, the last range holds the timestamps.
    pub(super) timed: bool,
}

pub struct Results {
    /// One view of mapped memory per readback, valid while the `Pending` lives.
    pub bytes: Vec<Uint8Array>,
    pub gpu_time_ms: Option<f64>,
}

impl Pending {
    pub async fn results(&self) -> Result<Results> {
        let _ = JsFuture::from(self.download.ready.promise.clone()).await;
        self.gpu.check()?;
        self.run.failure.borrow().clone().map_or(Ok(()), Err)?;
        let mut bytes = self.ranges.iter().map(|range| self.download.bytes(range)).collect::<Result<Vec<_>>>()?;
        let gpu_time_ms = bytes.pop_if(|_| self.timed).map(|stamps| timer::elapsed_ms(&stamps));
        Ok(Results { bytes, gpu_time_ms })
    }
}
