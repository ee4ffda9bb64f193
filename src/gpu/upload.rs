//! Fills buffers from the host, or with zeros, after every call made so far.

use std::rc::Rc;

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;

use super::{Buffer, Gpu, message_of};
use crate::error::{Code, Error, Result};

/// An upload goes in pieces of this size, since Dawn does not reuse its staging memory for 4 MiB or more.
const PIECE: u32 = 2 << 20;
/// Up to this size, uploading zeros is quicker than a submit that clears.
pub const MAX_UPLOADED_ZEROS: u32 = 64 << 10;

impl Gpu {
    /// Writes whole words. The caller may change `bytes` as soon as this returns.
    pub fn upload(self: &Rc<Self>, buffer: &Rc<Buffer>, offset: u64, bytes: &Uint8Array) -> Result {
        buffer.check()?;
        // A write that has to wait keeps a copy of its bytes.
        if self.send_users_of(buffer).is_some() {
            self.limit_held_memory();
        }
        let is_whole = buffer.is_pooled() || (offset == 0 && u64::from(bytes.length()) >= buffer.used);
        let starts_afresh = self.renew(buffer, is_whole) || is_whole;
        let Some(number) = self.send_users_of(buffer) else { return self.write(buffer, offset, bytes, starts_afresh) };
        let (buffer, copy) = (buffer.clone(), Uint8Array::new(bytes));
        // If it fails, the buffer is spoiled, which is how a later read finds out.
        let write = move |gpu: &Gpu| _ = gpu.write(&buffer, offset, &copy, starts_afresh);
        self.outbox.add_chore(number, bytes.length().into(), Box::new(write));
        Ok(())
    }

    /// If it `starts_afresh`, nothing is left of any failure that spoiled the buffer before.
    fn write(&self, buffer: &Rc<Buffer>, offset: u64, bytes: &Uint8Array, starts_afresh: bool) -> Result {
        let (thrown, report) = self.ledger.watch(|| self.write_in_pieces(buffer, offset, bytes));
        let thrown = thrown.err().map(|thrown| Error::new(Code::GpuFailure, message_of(&thrown)));
        let (buffer, failure) = (buffer.clone(), thrown.clone());
        let _ = self.ledger.enter(async move {
            let failure = buffer.creation.check().err().or(failure).or(report.failure().await);
            if failure.is_some() || starts_afresh {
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

    /// It shares no submit with calls, since one that failed would leave the old contents in place.
    pub(super) fn clear(self: &Rc<Self>, buffer: &Rc<Buffer>) {
        let (last_use, buffer) = (self.send_users_of(buffer), buffer.clone());
        let clear = move |gpu: &Gpu| {
            if buffer.size <= u64::from(MAX_UPLOADED_ZEROS) {
                return gpu.raw_queue.write_start_of(buffer.raw(), 0, &gpu.zeros, 0, buffer.size as u32);
            }
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.clear_buffer(&buffer.inner, 0, None);
            gpu.queue.submit([encoder.finish()]);
        };
        match last_use {
            Some(number) => self.outbox.add_chore(number, 0, Box::new(clear)),
            None => clear(self),
        }
    }
}
