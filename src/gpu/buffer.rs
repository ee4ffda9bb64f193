//! Makes, borrows, fills and frees GPU buffers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use wgpu::BufferUsages;

use super::ledger::Creation;
use super::raw::{RawBuffer, message_of};
use super::{Gpu, adopt};
use crate::error::{Code, Error, Result};

/// Allocations from this size up may plausibly fail.
pub const LARGE: u64 = 16 << 20;
/// An upload goes in pieces of this size, since Dawn does not reuse its staging memory for 4 MiB or more.
const PIECE: u32 = 2 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// One of our arrays. Only `destroy` frees it, since its `GPUBuffer` may have been handed out.
    Array,
    /// A pool, which frees it once no plan uses it.
    Pool,
    /// The caller, who may destroy or map it behind our back.
    Caller,
}

pub struct Buffer {
    pub id: u32,
    pub size: u64,
    /// The bytes that hold elements; the rest is padding.
    pub used: u64,
    pub(super) inner: wgpu::Buffer,
    pub(super) creation: Creation,
    /// The failure that the contents derive from, if any. Reading a spoiled buffer rejects with it.
    pub(super) spoiled: RefCell<Option<Error>>,
    /// The id of the last submit that used the buffer.
    pub(super) last_submit: Cell<u32>,
    owner: Owner,
    destroyed: Cell<bool>,
}

impl Buffer {
    pub fn raw(&self) -> &RawBuffer {
        self.inner.as_webgpu().expect("WebGPU is the only backend").unchecked_ref()
    }

    /// Whether WebGPU's own copies, in and out, may be used.
    pub fn allows_copies(&self) -> bool {
        const COPY_SRC_AND_DST: u32 = 4 | 8;
        !self.is_borrowed() || self.raw().usage() & COPY_SRC_AND_DST == COPY_SRC_AND_DST
    }

    pub(super) fn is_borrowed(&self) -> bool {
        self.owner == Owner::Caller
    }

    pub(super) fn is_pooled(&self) -> bool {
        self.owner == Owner::Pool
    }

    /// Whether a submit that uses the buffer may fail through no fault of ours.
    pub(super) fn is_risky(&self) -> bool {
        self.is_borrowed() || (self.size >= LARGE && self.creation.is_pending())
    }

    pub(super) fn check(&self) -> Result {
        ensure!(!self.destroyed.get(), Destroyed, "an operand has been destroyed");
        self.creation.check()
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if self.is_pooled() {
            self.inner.destroy();
        }
    }
}

impl Gpu {
    fn track(&self, inner: wgpu::Buffer, used: u64, owner: Owner) -> Rc<Buffer> {
        Rc::new(Buffer {
            id: self.next_id(),
            size: inner.size(),
            used,
            inner,
            creation: Creation::default(),
            spoiled: RefCell::default(),
            last_submit: Cell::new(u32::MAX),
            owner,
            destroyed: Cell::default(),
        })
    }

    /// Whenever a buffer is dropped, wgpu looks through all the others of its `Device`, so freeing
    /// thousands would take seconds. So after every 256 buffers we take a new handle on the same device.
    fn allocator(&self) -> wgpu::Device {
        let (device, made) = &mut *self.allocator.borrow_mut();
        *made = made.wrapping_add(1);
        if *made == 0 {
            *device = adopt::device(&self.raw).0;
        }
        device.clone()
    }

    pub(super) fn create_buffer(&self, bytes: u64, usage: BufferUsages, owner: Owner) -> Rc<Buffer> {
        // Whole 16-byte cells, so that vec4 bindings reach the last element.
        let size = bytes.max(1).next_multiple_of(16).min(self.limits.max_buffer_size);
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        let (inner, report) = self.ledger.watch(|| self.allocator().create_buffer(&descriptor));
        let buffer = self.track(inner, bytes, owner);
        let created = buffer.clone();
        let _ = self.ledger.enter(async move {
            created.creation.settle(report.failure().await.map(|error| {
                let message = format!("could not allocate {size} bytes of GPU memory: {}", error.message);
                Error::new(error.code, message)
            }));
        });
        buffer
    }

    /// A zeroed buffer for an array.
    pub fn allocate(&self, bytes: u64) -> Result<Rc<Buffer>> {
        let limit = self.limits.max_buffer_size & !3;
        ensure!(
            bytes <= limit,
            TooLarge,
            "{bytes} bytes is too large for this device: maxBufferSize is {limit} (and \
             maxStorageBufferBindingSize {})",
            self.limits.max_storage_buffer_binding_size
        );
        Ok(self.create_buffer(bytes, super::storage_usage() | BufferUsages::VERTEX, Owner::Array))
    }

    pub fn borrow(&self, raw: &RawBuffer) -> Rc<Buffer> {
        let buffer = self.track(adopt::buffer(raw), raw.size() as u64, Owner::Caller);
        buffer.creation.settle(None);
        buffer
    }

    /// Writes whole words, after every call made so far.
    pub fn upload(&self, buffer: &Rc<Buffer>, offset: u64, bytes: &Uint8Array) -> Result {
        buffer.check()?;
        self.flush_users_of(buffer);
        let (thrown, report) = self.ledger.watch(|| self.write_in_pieces(buffer, offset, bytes));
        let whole = buffer.is_pooled() || (offset == 0 && u64::from(bytes.length()) >= buffer.used);
        let thrown = thrown.err().map(|thrown| Error::new(Code::GpuFailure, message_of(&thrown)));
        let (buffer, failure) = (buffer.clone(), thrown.clone());
        let _ = self.ledger.enter(async move {
            let failure = buffer.creation.check().err().or(failure).or(report.failure().await);
            if failure.is_some() || whole {
                buffer.spoiled.replace(failure);
            }
        });
        thrown.map_or(Ok(()), Err)
    }

    /// Small pieces go through staging memory that the browser reuses, where a large one gets fresh pages.
    fn write_in_pieces(&self, buffer: &Buffer, offset: u64, bytes: &Uint8Array) -> std::result::Result<(), JsValue> {
        for start in (0..bytes.length()).step_by(PIECE as usize) {
            if start > 0 {
                self.queue.submit([]);
            }
            self.raw_queue.write_buffer(
                buffer.raw(),
                (offset + u64::from(start)) as f64,
                &bytes.subarray(start, start.saturating_add(PIECE)),
            )?;
        }
        Ok(())
    }

    /// Submits any waiting calls that use the buffer, which an upload or `destroy` would otherwise overtake.
    fn flush_users_of(&self, buffer: &Buffer) {
        if buffer.is_borrowed() || buffer.last_submit.get() == self.open_submit_id() {
            self.flush();
        }
    }

    pub fn destroy(&self, buffer: &Buffer) {
        self.flush_users_of(buffer);
        buffer.destroyed.set(true);
        buffer.inner.destroy();
        // Dawn frees nothing until the next submit, so a loop of allocations would run out.
        if buffer.size >= 1 << 20 {
            self.queue.submit([]);
        }
    }
}
