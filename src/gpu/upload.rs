//! Fills buffers from the host, from a picture or with zeros, after every call made so far.

use std::rc::Rc;

use js_sys::{Function, Uint8Array};
use wasm_bindgen::JsValue;

use super::outbox::Chore;
use super::submit::Submit;
use super::{Buffer, Gpu, Writes};
use crate::engine::Mark;
use crate::error::{Code, Error, Result, message_of};

/// An upload goes in pieces of this size, since Dawn does not reuse its staging memory for 4 MiB or more.
const PIECE: u32 = 2 << 20;
/// Up to this size, uploading zeros is quicker than a submit that clears.
pub const MAX_UPLOADED_ZEROS: u32 = 64 << 10;
/// A smaller upload to a buffer of our own fails only if the buffer does not exist, which any use of it finds out.
const SMALLEST_WATCHED: u32 = 64 << 10;

type Thrown = std::result::Result<(), JsValue>;

impl Gpu {
    /// Writes whole words. The caller may change `bytes` as soon as this returns.
    pub fn upload(self: &Rc<Self>, buffer: &Rc<Buffer>, offset: u64, bytes: &Uint8Array) -> Result {
        buffer.check()?;
        // A write that has to wait keeps a copy of its bytes.
        if self.send_users_of(buffer).is_some() {
            self.limit_held_memory();
        }
        let is_whole = buffer.is_pooled() || (offset == 0 && u64::from(bytes.length()) >= buffer.used);
        let is_watched = bytes.length() >= SMALLEST_WATCHED;
        let (last_use, mark) = self.begin_write(buffer, is_whole);
        let Some(number) = last_use else {
            return self.write(buffer, is_watched, mark, &|| self.write_in_pieces(buffer, offset, bytes));
        };
        let (buffer, copy) = (buffer.clone(), Uint8Array::new(bytes));
        // If it fails, the buffer is spoiled, which is how a later read finds out.
        let write = move |gpu: &Rc<Gpu>| {
            _ = gpu.write(&buffer, is_watched, mark, &|| gpu.write_in_pieces(&buffer, offset, &copy));
        };
        self.outbox.add_chore(number, bytes.length().into(), Box::new(write));
        Ok(())
    }

    /// Calls `copy` with the `GPUBuffer` when its turn comes, for a copy that JavaScript submits itself. If that fails, the
    /// buffer is spoiled. Unlike sharing the buffer, this makes no shader compile in the foreground.
    pub fn lend(self: &Rc<Self>, buffer: Rc<Buffer>, is_replaced: bool, copy: Function) {
        let ((last_use, mark), bytes) = (self.begin_write(&buffer, is_replaced), buffer.size);
        let chore = move |gpu: &Rc<Gpu>| {
            _ = gpu.write(&buffer, true, mark, &|| copy.call1(&JsValue::UNDEFINED, buffer.raw()).map(drop));
        };
        match last_use {
            Some(number) => self.outbox.add_chore(number, bytes, Box::new(chore)),
            None => chore(self),
        }
    }

    /// Gives the submit that a write must wait for, if any, and the mark for its failure.
    fn begin_write(self: &Rc<Self>, buffer: &Rc<Buffer>, is_whole: bool) -> (Option<u64>, Rc<Mark>) {
        self.renew(buffer, is_whole);
        let (last_use, mark) = (self.send_users_of(buffer), Rc::<Mark>::default());
        buffer.refusals.take();
        self.note_write(Some(mark.clone()), &buffer.mark, if is_whole { Writes::Whole } else { Writes::Part });
        (last_use, mark)
    }

    /// `mark` gets its failure.
    fn write(&self, buffer: &Rc<Buffer>, is_watched: bool, mark: Rc<Mark>, calls: &dyn Fn() -> Thrown) -> Result {
        let write = || {
            mark.set(calls().err().map(|thrown| Error::new(Code::GpuFailure, message_of(&thrown))));
            mark.get().map_or(Ok(()), Err)
        };
        if !is_watched && !buffer.is_shared() && !buffer.is_risky() {
            return write();
        }
        let ((written, report), buffer) = (self.ledger.watch(write), buffer.clone());
        let _ = self.ledger.enter(async move {
            let reported = report.failure().await;
            mark.set(buffer.creation.check().err().or(mark.get()).or(reported));
        });
        written
    }

    /// Small pieces go through staging memory that the browser reuses, where a large one gets fresh pages.
    fn write_in_pieces(&self, buffer: &Buffer, offset: u64, bytes: &Uint8Array) -> Thrown {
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

    /// It shares no submit with calls, since one that failed would leave the old contents in place.
    pub(super) fn clear(self: &Rc<Self>, buffer: &Rc<Buffer>) {
        let (last_use, buffer) = (self.send_users_of(buffer), buffer.clone());
        let clear: Chore = if buffer.size <= u64::from(MAX_UPLOADED_ZEROS) {
            Box::new(move |gpu| gpu.raw_queue.write_start_of(buffer.raw(), 0, &gpu.zeros, 0, buffer.size as u32))
        } else {
            let submit = Submit::clearing(buffer.clone());
            self.note_write(Some(submit.outcome.mark.clone()), &buffer.mark, Writes::Whole);
            Box::new(move |gpu| gpu.send(submit))
        };
        match last_use {
            Some(number) => self.outbox.add_chore(number, 0, clear),
            None => clear(self),
        }
    }
}
