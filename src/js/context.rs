//! What JavaScript holds for each device.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use js_sys::{Function, Uint8Array};

use wasm_bindgen::prelude::*;

use super::argument::{Arguments, Values};
use super::outcome::{self, Sink};
use super::repeats::Repeats;
use crate::array::View;
use crate::error::{Error, Result};
use crate::gpu::{Buffer, Gpu, RawBuffer, RawDevice, Work};
use crate::kernels::transfer;

#[wasm_bindgen]
pub struct Context {
    pub(super) gpu: Rc<Gpu>,
    pub(super) repeats: RefCell<Repeats>,
    buffers: RefCell<HashMap<u32, Rc<Buffer>>>,
}

fn report_uncaptured_errors(device: &RawDevice) {
    let report = Closure::<dyn Fn(web_sys::Event)>::new(|event: web_sys::Event| {
        let error = js_sys::Reflect::get(&event, &"error".into()).unwrap_or_default();
        web_sys::console::error_2(&"ferroblas: uncaptured GPU error:".into(), &crate::gpu::message_of(&error).into());
    });
    let _ = device.add_event_listener_with_callback("uncapturederror", report.into_js_value().unchecked_ref());
}

impl Context {
    pub(super) fn buffer(&self, id: u32) -> Option<Rc<Buffer>> {
        self.buffers.borrow().get(&id).cloned()
    }

    fn register(&self, buffer: Rc<Buffer>) -> u32 {
        let id = buffer.id;
        self.buffers.borrow_mut().insert(id, buffer);
        id
    }

    /// An array with its elements in the order of its layout.
    fn stored_order(&self, args: Arguments) -> Result<View> {
        let array = args.get(0);
        let view = self.view("the array", &array)?;
        Ok(if array.column_major { view.transposed() } else { view })
    }
}

#[wasm_bindgen]
impl Context {
    /// If `loud`, WebGPU's uncaptured errors go to the console.
    #[wasm_bindgen(constructor)]
    pub fn new(device: &RawDevice, timed: bool, loud: bool, has_native_packed_dot: bool) -> Result<Context> {
        let gpu = Gpu::new(device, timed, has_native_packed_dot)?;
        if loud {
            report_uncaptured_errors(device);
        }
        Ok(Self { gpu, repeats: RefCell::default(), buffers: RefCell::default() })
    }

    /// Returns the id of a new, zeroed buffer.
    pub fn allocate(&self, bytes: f64) -> Result<u32> {
        Ok(self.register(self.gpu.allocate(bytes as u64)?))
    }

    /// Returns an id for the caller's buffer.
    pub fn borrow(&self, buffer: &RawBuffer) -> u32 {
        self.register(self.gpu.borrow(buffer))
    }

    #[wasm_bindgen(js_name = gpuBuffer)]
    pub fn gpu_buffer(&self, id: u32) -> Option<RawBuffer> {
        self.buffer(id).map(|buffer| buffer.raw().clone())
    }

    /// Lets go of a buffer, and frees it if `destroy` is set.
    pub fn release(&self, id: u32, destroy: bool) {
        let Some(buffer) = self.buffers.borrow_mut().remove(&id) else { return };
        self.repeats.take();
        self.gpu.forget(&buffer);
        if destroy {
            self.gpu.destroy(&buffer);
        }
    }

    pub fn write(&self, values: &Values, numbers: &[f64], bytes: &Uint8Array) -> Result {
        let write = || {
            let mut work = Work::new(&self.gpu);
            transfer::write(&mut work, &self.stored_order(Arguments { values, numbers })?, bytes)?;
            if !work.plan.is_empty() {
                work.queue(false)?;
            }
            Ok(())
        };
        write().map_err(|error: Error| error.within("write"))
    }

    /// Resolves to what `sink` makes of the elements' bytes.
    pub fn read(&self, values: &Values, numbers: &[f64], sink: Function) -> Result<JsValue> {
        let read = || {
            let mut work = Work::new(&self.gpu);
            transfer::read(&mut work, &self.stored_order(Arguments { values, numbers })?)?;
            Ok(outcome::of(&self.gpu, "read", work.queue(false)?, vec![Sink { key: None, convert: sink }]))
        };
        read().map_err(|error: Error| error.within("read"))
    }

    /// Calls the BLAS routine with this id in `signatures()`.
    pub fn routine(&self, id: usize, values: &Values, numbers: &[f64]) -> Result<JsValue> {
        let Some(routine) = crate::blas::routines().nth(id / 4) else { fail!("no such routine") };
        let (name, dtype) = (routine.name(id % 4).unwrap_or_default(), crate::blas::routine::PRECISIONS[id % 4]);
        let args = Arguments { values, numbers };
        self.make(name, args, &|| self.blas(routine, name, dtype, args))
    }

    /// The same for a neural-network operation.
    pub fn operation(&self, id: usize, values: &Values, numbers: &[f64]) -> Result<JsValue> {
        let Some(operation) = crate::nn::operations().nth(id) else { fail!("no such operation") };
        let args = Arguments { values, numbers };
        self.make(operation.name, args, &|| self.nn(operation, args))
    }

    pub fn flush(&self) {
        self.gpu.flush();
    }

    pub fn close(&self, reason: &str) {
        self.gpu.close(reason);
        self.buffers.take();
    }

    pub fn force(&self, choice: &str, value: Option<u32>) -> Result {
        self.repeats.take();
        self.gpu.force(choice, value)
    }
}
