//! What JavaScript holds for each device, and how its arrays are made, written, read and freed.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use super::calls::outcome_of;
use super::repeats::Repeats;
use crate::call::outcome::Sink;
use crate::call::{Buffers, Values};
use crate::engine::Refusal;
use crate::error::{Code, Error, Result, message_of};
use crate::gpu::{Gpu, RawBuffer, RawDevice, Traits, Work};
use crate::kernels::transfer;

#[wasm_bindgen]
pub struct Context {
    pub(super) gpu: Rc<Gpu>,
    pub(super) repeats: RefCell<Repeats>,
    pub(super) buffers: Buffers,
    /// For tests: a status that every call obeys.
    #[cfg(feature = "development")]
    pub(super) status: RefCell<Option<crate::gpu::StatusWords>>,
}

#[wasm_bindgen]
pub struct Refused(Refusal);

fn report_uncaptured_errors(device: &RawDevice) {
    let report = Closure::<dyn Fn(web_sys::Event)>::new(|event: web_sys::Event| {
        let error = js_sys::Reflect::get(&event, &"error".into()).unwrap_or_default();
        web_sys::console::error_2(&"ferroblas: uncaptured GPU error:".into(), &message_of(&error).into());
    });
    let _ = device.add_event_listener_with_callback("uncapturederror", report.into_js_value().unchecked_ref());
}

#[wasm_bindgen]
impl Context {
    /// If `loud`, WebGPU's uncaptured errors go to the console.
    #[wasm_bindgen(constructor)]
    pub fn new(device: &RawDevice, timed: bool, loud: bool, traits: &Traits) -> Result<Context> {
        let gpu = Gpu::new(device, timed, traits)?;
        if loud {
            report_uncaptured_errors(device);
        }
        Ok(Self {
            gpu,
            repeats: RefCell::default(),
            buffers: Buffers::default(),
            #[cfg(feature = "development")]
            status: RefCell::default(),
        })
    }

    /// Returns the id of a new, zeroed buffer.
    pub fn allocate(&self, bytes: f64) -> Result<u32> {
        Ok(self.buffers.add(self.gpu.allocate(bytes as u64)?))
    }

    /// Returns an id for the caller's buffer.
    pub fn borrow(&self, buffer: &RawBuffer) -> u32 {
        self.buffers.add(self.gpu.borrow(buffer))
    }

    #[wasm_bindgen(js_name = gpuBuffer)]
    pub fn gpu_buffer(&self, id: u32) -> Option<RawBuffer> {
        self.buffers.get(id).map(|buffer| buffer.raw().clone())
    }

    /// To be called before the caller is given the `GPUBuffer`.
    pub fn share(&self, id: u32) {
        self.buffers.get(id).inspect(|buffer| self.gpu.share(buffer));
    }

    /// See `Gpu::lend`.
    pub fn lend(&self, id: u32, is_replaced: bool, copy: Function) {
        if let Some(buffer) = self.buffers.get(id) {
            self.gpu.lend(buffer, is_replaced, copy);
        }
    }

    /// Takes back the buffer of an array that was `destroyed`, or else collected.
    pub fn release(&self, id: u32, destroyed: bool) {
        let Some(buffer) = self.buffers.remove(id) else { return };
        if destroyed || !buffer.is_shared() {
            return self.gpu.release(buffer);
        }
        // The caller may still be using it, so only the garbage collector can free it, once nothing here refers to it.
        self.repeats.borrow_mut().forget_users_of(&buffer);
        self.gpu.forget(&buffer);
    }

    pub fn write(&self, values: &Values, numbers: &[f64], bytes: &Uint8Array) -> Result {
        let mut work = Work::new(&self.gpu);
        let array = self.buffers.only_array(values, numbers)?;
        array.check_writable("the array")?;
        transfer::write(&mut work, &array, bytes)?;
        work.queue_unawaited()
    }

    /// Resolves to what `sink` makes of the elements' bytes, row after row.
    pub fn read(&self, values: &Values, numbers: &[f64], sink: Function) -> Result<JsValue> {
        let mut work = Work::new(&self.gpu);
        transfer::read(&mut work, &self.buffers.only_array(values, numbers)?)?;
        Ok(outcome_of(&self.gpu, work.queue(false)?, vec![Sink { key: None, convert: sink }]))
    }

    /// For a buffer that a refused call would have written. Returns what `forgive` takes, once the caller has heard.
    pub fn refuse(&self, id: u32, code: &str, message: String) -> Option<Refused> {
        Some(Refused(self.gpu.spoil_until_heard(self.buffers.get(id)?, Error::new(Code::named(code), message))))
    }

    pub fn forgive(&self, refused: Refused, is_awaited: bool) {
        self.gpu.forgive(refused.0, is_awaited);
    }

    pub fn flush(&self) {
        self.gpu.flush();
    }

    pub fn close(&self, reason: &str) {
        self.gpu.close(reason);
        self.buffers.clear();
    }
}
