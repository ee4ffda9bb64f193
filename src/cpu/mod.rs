//! Runs work on the processor: memory, the order of calls, and failures. It knows no mathematics.

mod buffer;
mod memory;
mod queue;
mod work;

use std::cell::Cell;
use std::rc::Rc;

use js_sys::{Function, Uint8Array};

pub use self::buffer::{Buffer, Pooled, recast};
pub use self::memory::{check_room, filled, out_of_memory};
pub use self::queue::{Outcome, Queue};
pub use self::work::Work;
use crate::engine::{Mark, Writes};
use crate::error::Result;

pub struct Limits {
    /// The bytes of the largest array. It has the name that WebGPU gives its own limit.
    pub max_storage_buffer_binding_size: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Running,
    Recording,
    /// Calls are checked, and will never run.
    Rehearsing,
}

pub struct Processor {
    pub limits: Limits,
    pub queue: Rc<Queue>,
    pub mode: Cell<Mode>,
    last_id: Cell<u32>,
}

impl Processor {
    /// For `after_turn`, see `Queue`.
    pub fn new(largest_array: u64, after_turn: Function) -> Rc<Self> {
        Rc::new(Self {
            limits: Limits { max_storage_buffer_binding_size: largest_array },
            queue: Queue::new(after_turn),
            mode: Cell::new(Mode::Running),
            last_id: Cell::default(),
        })
    }

    pub fn is_recording(&self) -> bool {
        self.mode.get() != Mode::Running
    }

    pub fn is_rehearsing(&self) -> bool {
        self.mode.get() == Mode::Rehearsing
    }

    fn create_buffer(&self, bytes: u64, is_temporary: bool) -> Result<Rc<Buffer>> {
        let limit = self.limits.max_storage_buffer_binding_size;
        ensure!(bytes <= limit, TooLarge, "{bytes} bytes is too large for this device: maxBufferSize is {limit}");
        self.last_id.set(self.last_id.get().wrapping_add(1));
        Ok(Rc::new(Buffer::new(self.last_id.get(), bytes, is_temporary)))
    }

    /// A buffer of zeros for an array.
    pub fn allocate(&self, bytes: u64) -> Result<Rc<Buffer>> {
        self.create_buffer(bytes, false)
    }

    /// Fills a new transfer buffer. No waiting call uses that yet, so this need not wait.
    pub fn upload(&self, buffer: &Buffer, offset: u64, bytes: &Uint8Array) -> Result {
        let target = &buffer.elements::<u8>(offset == 0)?[offset as usize..][..bytes.length() as usize];
        // SAFETY: the target has that many bytes, and cells may be written through a shared reference.
        unsafe { bytes.raw_copy_to_ptr(target.as_ptr().cast_mut().cast()) };
        Ok(())
    }

    /// Notes that from now on some or all of what `to` stands for comes from `from`, or else from nothing that can fail.
    /// That waits for the event loop, and so do later calls, since a refusal may be forgiven until then.
    pub fn note_write(&self, from: Option<Rc<Mark>>, to: &Rc<Mark>, writes: Writes) {
        let to = to.clone();
        self.queue.later(move || to.take_write(writes, &from.as_ref().and_then(|mark| mark.get())));
    }
}
