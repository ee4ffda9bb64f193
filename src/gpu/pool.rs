//! Keeps buffers for reuse, up to a bound, since making one is slow and needs a new bind group too.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::Gpu;
use super::buffer::{Buffer, Owner};
use crate::error::Result;

/// What one pool keeps between calls: enough for a 256 MiB transfer, and some small buffers beside it.
pub const MAX_IDLE_BYTES: u64 = 288 << 20;
const MAX_IDLE_BUFFERS: usize = 128;
const SMALL: u64 = 1 << 20;

pub struct Pool {
    usage: wgpu::BufferUsages,
    /// Least recently used first.
    idle: RefCell<Vec<Rc<Buffer>>>,
    /// Buffers that the pool has let go of. A program or spares.rs may still keep one alive, and then using it again costs no
    /// memory.
    evicted: RefCell<Vec<Weak<Buffer>>>,
}

/// A pooled buffer with unspecified contents. It goes back when this is dropped.
pub struct Pooled {
    pub buffer: Rc<Buffer>,
    pool: Rc<Pool>,
}

/// Few sizes, so that buffers get reused: powers of two, and above 1 MiB sixteenths of them.
fn size_class(bytes: u64) -> u64 {
    let power = bytes.max(256).next_power_of_two();
    if power <= SMALL { power } else { bytes.next_multiple_of(power / 16) }
}

impl Pool {
    pub fn new(usage: wgpu::BufferUsages) -> Rc<Self> {
        Rc::new(Self { usage, idle: RefCell::default(), evicted: RefCell::default() })
    }

    /// Whether it has a buffer of at least this size, which `take` is likely to use.
    pub fn has(&self, bytes: u64) -> bool {
        let is_enough = |buffer: &Rc<Buffer>| buffer.size >= bytes;
        self.idle.borrow().iter().any(is_enough)
            || self.evicted.borrow().iter().any(|buffer| buffer.upgrade().as_ref().is_some_and(is_enough))
    }

    pub fn take(self: &Rc<Self>, gpu: &Gpu, bytes: u64) -> Result<Pooled> {
        let limit = gpu.limits.max_buffer_size;
        ensure!(
            bytes <= limit,
            TooLarge,
            "{bytes} bytes of working memory is too large for this device: maxBufferSize is {limit}"
        );
        let size = size_class(bytes).min(limit);
        let mut idle = self.idle.borrow_mut();
        idle.splice(..0, self.evicted.take().iter().filter_map(Weak::upgrade));
        idle.retain(|buffer| buffer.check().is_ok());
        // A large buffer also serves a smaller need, or a plan of many sizes would hold one of each.
        let suitable = size..=if size > SMALL { 4 * size } else { size };
        // The oldest of the smallest is taken, so that each round of a loop gets the same buffers, and can reuse
        // its bind groups.
        let found = (0..idle.len())
            .filter(|&at| suitable.contains(&idle[at].size))
            .min_by_key(|&at| (idle[at].size, idle[at].id));
        let buffer = match found {
            Some(at) => idle.remove(at),
            None => gpu.create_buffer(size, self.usage, Owner::Pool),
        };
        Ok(Pooled { buffer, pool: self.clone() })
    }
}

impl Drop for Pooled {
    fn drop(&mut self) {
        let (mut idle, mut evicted) = (self.pool.idle.borrow_mut(), self.pool.evicted.borrow_mut());
        // Buffers are let go from the front. One that is too large to keep is put there, so that the others can stay.
        let place = if self.buffer.size > MAX_IDLE_BYTES { 0 } else { idle.len() };
        idle.insert(place, self.buffer.clone());
        while idle.len() > MAX_IDLE_BUFFERS || idle.iter().map(|buffer| buffer.size).sum::<u64>() > MAX_IDLE_BYTES {
            evicted.push(Rc::downgrade(&idle.remove(0)));
        }
    }
}
