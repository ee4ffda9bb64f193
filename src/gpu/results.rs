//! Waits for a call to succeed or fail, and brings its bytes back. Bytes that a failure spoiled are never handed over.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

use super::raw::nudge_until;
use super::{Buffer, Gpu, Pooled, timer};
use crate::engine::Mark;
use crate::error::{Code, Error, Result, message_of};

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

/// A buffer that the host can read. Once mapped, it stays so until its last reader is done.
pub struct Staging(Pooled);

impl Staging {
    pub fn take(gpu: &Gpu, bytes: u64) -> Rc<Self> {
        Rc::new(Self(gpu.staging.take(gpu, bytes).expect("a call whose results would not fit a buffer is refused")))
    }

    pub fn buffer(&self) -> &Rc<Buffer> {
        &self.0.buffer
    }

    /// The promise settles once the bytes can be read.
    pub fn map(&self, gpu: &Gpu, bytes: u64) -> Promise {
        let map = || self.buffer().raw().map_async(MAP_READ, 0.0, bytes as f64);
        let mapped = if self.buffer().is_risky() { gpu.ledger.watch(map).0 } else { map() };
        if let Some(interval) = gpu.poll_interval {
            nudge_until(&gpu.raw, &mapped, interval);
        }
        mapped
    }

    pub fn bytes(&self, range: Range<u64>) -> Result<Uint8Array> {
        let length = range.end - range.start;
        match self.buffer().raw().mapped_range(range.start as f64, length.next_multiple_of(4) as f64) {
            Ok(mapped) => Ok(Uint8Array::new_with_byte_offset_and_length(&mapped, 0, length as u32)),
            Err(thrown) => {
                let message = format!("the device was lost before the result was read: {}", message_of(&thrown));
                Err(Error::new(Code::DeviceLost, message))
            }
        }
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        if self.buffer().check().is_ok() {
            self.buffer().inner.unmap();
        }
    }
}

/// What the callers in one submit wait for.
pub struct Download {
    pub ready: Deferred,
    /// Where their results are: a buffer, and the offset of the first.
    pub place: OnceCell<(Rc<Staging>, u64)>,
}

impl Download {
    pub fn new() -> Rc<Self> {
        Rc::new(Self { ready: Deferred::new(), place: OnceCell::new() })
    }

    fn bytes(&self, range: &Range<u64>) -> Result<Uint8Array> {
        match self.place.get().filter(|_| !range.is_empty()) {
            Some((staging, offset)) => staging.bytes(offset + range.start..offset + range.end),
            None => Ok(Uint8Array::new_with_length(0)),
        }
    }
}

/// The results that one call is waiting for.
pub struct Pending {
    pub(super) gpu: Rc<Gpu>,
    /// All that would make it fail.
    pub(super) causes: Vec<Rc<Mark>>,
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
        self.causes.iter().find_map(|mark| mark.get()).map_or(Ok(()), Err)?;
        let mut bytes = self.ranges.iter().map(|range| self.download.bytes(range)).collect::<Result<Vec<_>>>()?;
        let gpu_time_ms = bytes.pop_if(|_| self.timed).map(|stamps| timer::elapsed_ms(&stamps));
        Ok(Results { bytes, gpu_time_ms })
    }
}
