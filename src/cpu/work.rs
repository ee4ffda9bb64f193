//! One call while it runs. Kernels compute at once, and this notes what they read and write, so that a failure spoils what
//! it would on a GPU.

use std::ops::Range;
use std::rc::Rc;

use super::{Buffer, Pooled, Processor};
use crate::engine::{Use, Writes, touch};
use crate::error::{Error, Result};

pub struct Work<'a> {
    pub engine: &'a Rc<Processor>,
    pub uses: Vec<Use>,
    /// The bytes to bring back once the call has run.
    pub readbacks: Vec<(Rc<Buffer>, Range<usize>)>,
    /// Those of the host's arrays, which the call holds while it waits.
    pub transferred_bytes: u64,
    fault: Option<Error>,
}

impl<'a> Work<'a> {
    pub fn new(engine: &'a Rc<Processor>) -> Self {
        Self { engine, uses: Vec::new(), readbacks: Vec::new(), transferred_bytes: 0, fault: None }
    }

    /// Memory for intermediate results.
    pub fn scratch(&mut self, bytes: u64) -> Result<Pooled> {
        Ok(Pooled { buffer: self.engine.create_buffer(bytes, true)? })
    }

    /// A buffer to upload into or to read back from.
    pub fn transfer_buffer(&mut self, bytes: u64) -> Result<Rc<Buffer>> {
        self.transferred_bytes += bytes;
        self.engine.create_buffer(bytes, true)
    }

    /// Declares how the next kernel uses a buffer, reads before writes.
    pub fn touch(&mut self, buffer: &Rc<Buffer>, reads: bool, writes: Writes) {
        if !buffer.is_temporary {
            touch(&mut self.uses, buffer, reads, writes);
        }
    }

    pub fn read_back(&mut self, buffer: &Rc<Buffer>, offset: u64, bytes: u64) {
        self.touch(buffer, true, Writes::Nothing);
        self.readbacks.push((buffer.clone(), offset as usize..(offset + bytes) as usize));
    }

    /// Notes a fault in the data. The call goes on, and the first fault spoils all that it writes.
    pub fn report(&mut self, fault: &dyn Fn() -> Error) {
        self.fault.get_or_insert_with(fault);
    }

    /// Passes on the failure that the call's results come from, if any, and gives it.
    pub fn conclude(&self) -> Option<Error> {
        let mut inputs = self.uses.iter().filter(|used| used.reads);
        let failure = inputs.find_map(|used| used.buffer.mark.get()).or(self.fault.clone());
        self.uses.iter().for_each(|used| used.buffer.mark.take_write(used.writes, &failure));
        failure
    }
}
