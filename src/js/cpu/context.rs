//! What JavaScript holds for a device: how its arrays are made, written, read and freed, and how its calls are made.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use super::job::{Job, outcome_of, task};
use crate::array::{Tensor, View};
use crate::call::outcome::Sink;
use crate::call::{Arguments, Buffers, Call, Values};
use crate::cpu::{Buffer, Outcome, Processor, Work};
use crate::engine::{Refusal, Writes};
use crate::error::{Code, Error, Result};
use crate::js::exports::by_id;
use crate::kernels::map::copy_elements;

#[wasm_bindgen]
pub struct Context {
    pub(super) engine: Rc<Processor>,
    pub(super) buffers: Buffers,
    /// The program that is being recorded, and the gate for its next calls.
    pub(super) recorded: RefCell<Vec<Rc<Job>>>,
    pub(super) gate: RefCell<Option<Rc<Buffer>>>,
}

#[wasm_bindgen]
pub struct Refused(Refusal);

fn bytes_of(array: &Tensor) -> u64 {
    array.len() * array.dtype().bytes()
}

fn has_no_gaps(array: &Tensor) -> bool {
    array.grouped([0, 0]).is_some_and(|row| row.col_stride == 1 || row.cols <= 1)
}

/// A row-major array like this one, in another buffer.
fn packed(like: &Tensor, buffer: Rc<Buffer>) -> Tensor {
    Tensor::dense(&View::new(buffer, like.dtype(), 0, 0), &like.shape())
}

fn write(work: &mut Work, array: &Tensor, upload: Rc<Buffer>) -> Result {
    array.will_be_replaced(work);
    let left = if has_no_gaps(array) { array.start.buffer.adopt(upload) } else { Some(upload) };
    left.map_or(Ok(()), |upload| copy_elements(work, &packed(array, upload), array))
}

fn read(work: &mut Work, array: &Tensor) -> Result {
    if has_no_gaps(array) || array.is_empty() {
        work.read_back(&array.start.buffer, array.span().start, bytes_of(array));
        return Ok(());
    }
    let buffer = work.transfer_buffer(bytes_of(array))?;
    work.read_back(&buffer, 0, bytes_of(array));
    copy_elements(work, array, &packed(array, buffer))
}

#[wasm_bindgen]
impl Context {
    /// `after_turn` calls the function that it is given once the event loop has turned.
    #[wasm_bindgen(constructor)]
    pub fn new(largest_array: f64, after_turn: Function) -> Self {
        let engine = Processor::new(largest_array as u64, after_turn);
        Self { engine, buffers: Buffers::default(), recorded: RefCell::default(), gate: RefCell::default() }
    }

    /// Returns the id of a new buffer of zeros.
    pub fn allocate(&self, bytes: f64) -> Result<u32> {
        Ok(self.buffers.add(self.engine.allocate(bytes as u64)?))
    }

    /// Its memory is freed once no waiting call uses it.
    pub fn release(&self, id: u32) {
        self.buffers.remove(id);
    }

    /// `bytes` may have padding after the elements.
    pub fn write(&self, values: &Values, numbers: &[f64], bytes: &Uint8Array) -> Outcome {
        let array = self.buffers.only_array(values, numbers)?;
        array.check_writable("the array")?;
        if array.is_empty() {
            return Ok(JsValue::UNDEFINED);
        }
        let upload = Work::new(&self.engine).transfer_buffer(bytes_of(&array))?;
        self.engine.upload(&upload, 0, bytes)?;
        array.start.buffer.refusals.take();
        let held_bytes = upload.used;
        let action = move |work: &mut Work| {
            let done = write(work, &array, upload);
            if let Err(error) = &done {
                work.report(&|| error.clone());
                work.touch(&array.start.buffer, false, Writes::Part);
            }
            outcome_of(work, done, &[])
        };
        self.engine.queue.submit(false, held_bytes, task(&self.engine, action))
    }

    /// Gives what `sink` makes of the elements' bytes, row after row, or a promise of that.
    pub fn read(&self, values: &Values, numbers: &[f64], sink: Function) -> Outcome {
        let array = self.buffers.only_array(values, numbers)?;
        let action = move |work: &mut Work| {
            let done = read(work, &array);
            outcome_of(work, done, &[Sink { key: None, convert: sink }])
        };
        self.engine.queue.submit(true, 0, task(&self.engine, action))
    }

    /// Returns the call's result, or a promise of it; `undefined` stands for an empty object. For `result`, see `Edge::read`.
    pub fn call(&self, id: usize, values: &Values, numbers: &[f64], result: Option<u32>) -> Outcome {
        let ((export, edge), dtype) = by_id(id)?;
        let mut call = Call::new(&self.engine, export, dtype, Arguments { values, numbers, buffers: &self.buffers });
        if let Some(quick_result) = edge.read(&mut call, result)? {
            return Ok(quick_result);
        }
        let sinks = call.meet_host()?;
        let Work { uses, readbacks, transferred_bytes, .. } = call.work;
        let job = Job { export, values: call.values, uses, gate: self.gate.borrow().clone() };
        if self.engine.is_recording() {
            return self.record(&[Rc::new(job)]);
        }
        job.buffers(true).for_each(|output| _ = output.refusals.take());
        let action = move |work: &mut Work| {
            work.readbacks = readbacks;
            let done = job.run(work);
            outcome_of(work, done, &sinks)
        };
        let is_awaited = !edge.is_primitive() && result.is_none();
        self.engine.queue.submit(is_awaited, transferred_bytes, task(&self.engine, action))
    }

    /// For a buffer that a refused call would have written. Returns what `forgive` takes, once the caller has heard.
    pub fn refuse(&self, id: u32, code: &str, message: String) -> Option<Refused> {
        Some(Refused(self.engine.spoil_until_heard(self.buffers.get(id)?, Error::new(Code::named(code), message))))
    }

    pub fn forgive(&self, refused: Refused, is_awaited: bool) {
        self.engine.forgive(refused.0, is_awaited);
    }

    /// Nobody else can look at the memory, so there is nothing to hurry for.
    pub fn flush(&self) {}

    pub fn close(&self, reason: &str) {
        self.engine.queue.abandon(&Error::new(Code::DeviceLost, reason));
        self.buffers.clear();
    }
}
