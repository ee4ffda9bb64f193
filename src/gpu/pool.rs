//! Bounded pools of reusable buffers.

use std::cell::RefCell;
use std::rc::Rc;

use super::Gpu;
use super::buffer::{Buffer, Owner};
use crate::error::Result;

/// What one pool keeps between calls: enough for a 256 MiB transfer and small change.
const MAX_IDLE_BYTES: u64 = 288 << 20;
const MAX_IDLE_BUFFERS: usize = 128;

pub struct Pool {
    usage: wgpu::BufferUsages,
    /// Least recently used first.
    idle: RefCell<Vec<Rc<Buffer>>>,
}

/// A pooled buffer with unspecified contents. It goes back when this is dropped.
pub struct Lease {
    pub buffer: Rc<Buffer>,
    pool: Rc<Pool>,
}

/// Few sizes, so that buffers get reused: powers of two, and above 1 MiB sixteenths of them.
fn size_class(bytes: u64) -> u64 {
    let power = bytes.max(256).next_power_of_two();
    if power <= 1 << 20 { power } else { bytes.next_multiple_of(power / 16) }
}

impl Pool {
    pub fn new(usage: wgpu::BufferUsages) -> Rc<Self> {
        Rc::new(Self { usage, idle: RefCell::default() })
    }

    pub fn lease(self: &Rc<Self>, gpu: &Gpu, bytes: u64) -> Result<Lease> {
        let limit = gpu.limits.max_buffer_size;
        ensure!(
            bytes <= limit,
            TooLarge,
            "{bytes} bytes of working memory is too large for this device: maxBufferSize is {limit}"
        );
        let size = size_class(bytes).min(limit);
        let mut idle = self.idle.borrow_mut();
        idle.retain(|buffer| buffer.check().is_ok());
        // Always the oldest, so that a loop gets the same buffers and finds its bind groups again.
        let found = (0..idle.len()).filter(|&at| idle[at].size == size).min_by_key(|&at| idle[at].id);
        let buffer = match found {
            Some(at) => idle.remove(at),
            None => gpu.create_buffer(size, self.usage, Owner::Pool),
        };
        Ok(Lease { buffer, pool: self.clone() })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.buffer.size > MAX_IDLE_BYTES {
            return;
        }
        let mut idle = self.pool.idle.borrow_mut();
        idle.push(self.buffer.clone());
        while idle.len() > MAX_IDLE_BUFFERS || idle.iter().map(|buffer| buffer.size).sum::<u64>() > MAX_IDLE_BYTES {
            idle.remove(0);
        }
    }
}
