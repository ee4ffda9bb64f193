//! A BLAS call, from its arguments to its result.

mod arrays;
mod parse;

use js_sys::{Array, Function, Object, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use self::parse::{Answer, Parsed};
pub use self::parse::{LAYOUTS, trans_values};
use super::context::Context;
use super::outcome::{self, Sink};
use crate::array::{Dtype, View};
use crate::blas::routine::Routine;
use crate::error::{Code, Error, Result};
use crate::gpu::{Work, message_of};
use crate::kernels::formula::{MOVES, scalar, write};
use crate::kernels::map::map;
use crate::kernels::{Factor, Formula};

fn thrown(name: &str) -> impl Fn(JsValue) -> Error {
    move |thrown| Error::new(Code::InvalidArgument, format!("{name}: {}", message_of(&thrown)))
}

impl Context {
    pub(super) fn blas(
        &self,
        routine: &'static Routine,
        name: &'static str,
        dtype: Dtype,
        args: &Array,
    ) -> Result<JsValue> {
        let mut parsed = self.parse(routine, dtype, args)?;
        if arrays::is_empty(routine, &parsed)? {
            return self.quick_return(name, &parsed);
        }
        let mut work = Work::new(&self.gpu);
        parsed.call.arrays = self.locate(&mut work, routine, &parsed)?;
        if (routine.idle)(&parsed.call) {
            return self.quick_return(name, &parsed);
        }

        let mut sinks = Vec::new();
        for (given, view) in parsed.arrays.iter().zip(&parsed.call.arrays).filter(|(given, _)| given.gpu.is_none()) {
            let (name, bytes) = (given.declared.name, view.span().end);
            let count = (bytes / dtype.bytes()) as f64;
            self.gpu.upload(&view.buffer, 0, &given.value.bytes(count).map_err(thrown(name))?)?;
            if given.declared.written {
                sinks.push(Sink { key: Some(name), convert: given.value.successor(count).map_err(thrown(name))? });
                work.read_back(&view.buffer, 0, bytes);
            }
        }
        match &parsed.answer {
            Some(Answer { out: Some(out), .. }) => parsed.call.arrays.push(out.clone()),
            Some(Answer { key, dtype, out: None }) => {
                let buffer = work.parcel(dtype.bytes())?;
                work.read_back(&buffer, 0, dtype.bytes());
                sinks.push(Sink { key: Some(key), convert: self.reader_of(*dtype) });
                parsed.call.arrays.push(View::new(buffer, *dtype, 1, 1));
            }
            None => {}
        }
        (routine.plan)(&mut work, &parsed.call)?;
        Ok(outcome::of(&self.gpu, name, work.queue(true)?, sinks))
    }

    fn reader_of(&self, dtype: Dtype) -> Function {
        self.reader.call1(&JsValue::UNDEFINED, &(dtype as u32).into()).unwrap_or_default().unchecked_into()
    }

    /// The caller's own host arrays, and the answer for no elements.
    fn quick_return(&self, name: &'static str, parsed: &Parsed) -> Result<JsValue> {
        let result = Object::new();
        for given in parsed.arrays.iter().filter(|given| given.declared.written && given.gpu.is_none()) {
            outcome::set(&result, given.declared.name, &given.value.source());
        }
        let Some(Answer { key, dtype, out }) = &parsed.answer else { return Ok(result.into()) };
        let bits = [0; 4];
        if let Some(out) = out {
            let mut work = Work::new(&self.gpu);
            map(&mut work, *dtype, Formula::new(&MOVES, "same", [scalar(&Factor::Known(*dtype, bits)), write(out)]))?;
            return Ok(outcome::of(&self.gpu, name, work.queue(false)?, Vec::new()));
        }
        let bytes = Uint8Array::from(bits.map(u32::to_le_bytes).as_flattened());
        outcome::set(&result, key, &self.reader_of(*dtype).call1(&JsValue::UNDEFINED, &bytes).map_err(thrown(key))?);
        Ok(result.into())
    }
}
