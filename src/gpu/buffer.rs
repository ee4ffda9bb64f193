//! Makes, borrows, shares and frees GPU buffers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen::JsCast;
use wgpu::BufferUsages;

use super::ledger::Creation;
use super::raw::RawBuffer;
use super::{Gpu, adopt};
use crate::engine::{Mark, Refusals};
use crate::error::{Error, Result};

/// Allocations from this size up may plausibly fail.
pub const LARGE: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// One of our arrays. Dropping it frees nothing, since its `GPUBuffer` may have been handed out.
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
    /// Whether the contents come from a failure, as far as the trail has been played.
    pub mark: Rc<Mark>,
    pub refusals: RefCell<Option<Refusals>>,
    /// The number of the last submit that uses the buffer.
    pub(super) last_use: Cell<u64>,
    /// That of the last one that its holder cannot wait for: the call returned no promise, or was on an earlier array.
    pub(super) last_hidden_use: Cell<u64>,
    /// Whether it still holds what an earlier array left in it, where its own array should have zeros.
    pub(super) is_stale: Cell<bool>,
    pub(super) is_recorded: Cell<bool>,
    is_shared: Cell<bool>,
    owner: Owner,
    destroyed: Cell<bool>,
}

impl Buffer {
    fn new(id: u32, inner: wgpu::Buffer, used: u64, owner: Owner) -> Rc<Self> {
        Rc::new(Self {
            id,
            size: inner.size(),
            used,
            inner,
            creation: Creation::default(),
            mark: Rc::default(),
            refusals: RefCell::default(),
            last_use: Cell::default(),
            last_hidden_use: Cell::default(),
            is_stale: Cell::default(),
            is_recorded: Cell::default(),
            is_shared: Cell::new(owner == Owner::Caller),
            owner,
            destroyed: Cell::default(),
        })
    }

    /// The one that a device starts with. All others have ids from 1.
    pub(super) fn permanent(inner: wgpu::Buffer) -> Rc<Self> {
        Self::new(0, inner, 0, Owner::Pool)
    }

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

    /// Whether the caller has the `GPUBuffer`, and so may use it behind our back.
    pub fn is_shared(&self) -> bool {
        self.is_shared.get()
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
        let buffer = Buffer::new(self.next_id(), inner, bytes, owner);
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
    pub fn allocate(self: &Rc<Self>, bytes: u64) -> Result<Rc<Buffer>> {
        let limit = self.limits.max_buffer_size & !3;
        ensure!(
            bytes <= limit,
            TooLarge,
            "{bytes} bytes is too large for this device: maxBufferSize is {limit} (and \
             maxStorageBufferBindingSize {})",
            self.limits.max_storage_buffer_binding_size
        );
        if let Some(spare) = self.take_spare(bytes) {
            return Ok(spare);
        }
        self.make_room_for(bytes);
        self.limit_held_memory();
        Ok(self.create_buffer(bytes, super::storage_usage() | BufferUsages::VERTEX, Owner::Array))
    }

    pub fn borrow(&self, raw: &RawBuffer) -> Rc<Buffer> {
        let buffer = Buffer::new(self.next_id(), adopt::buffer(raw), raw.size() as u64, Owner::Caller);
        buffer.creation.settle(None);
        buffer
    }

    /// Readies a buffer to be handed out: it then holds the results of every call but those whose promises are pending.
    pub fn share(self: &Rc<Self>, buffer: &Rc<Buffer>) {
        let was_shared = buffer.is_shared.replace(true);
        if was_shared && self.outbox.has_sent(buffer.last_hidden_use.get()) {
            return;
        }
        if self.send_users_of(buffer).is_some() && !self.outbox.has_sent(buffer.last_hidden_use.get()) {
            self.send_all();
        }
        self.renew(buffer, false);
    }

    /// Frees the memory, after every call made so far.
    pub(super) fn destroy(self: &Rc<Self>, buffer: Rc<Buffer>) {
        self.forget(&buffer);
        buffer.destroyed.set(true);
        let (last_use, size) = (self.send_users_of(&buffer), buffer.size);
        let free = move |gpu: &Rc<Gpu>| {
            buffer.inner.destroy();
            // Dawn frees nothing until the next submit, so a loop of allocations would run out.
            if size >= 1 << 20 {
                gpu.queue.submit([]);
            }
        };
        match last_use {
            Some(number) => self.outbox.add_chore(number, size, Box::new(free)),
            None => free(self),
        }
    }
}
