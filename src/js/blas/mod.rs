//! A BLAS call, from its arguments to its result.

mod arrays;
mod mixture;
pub mod parse;

use js_sys::{Object, Uint8Array};
use wasm_bindgen::JsValue;

use self::parse::{Answer, Parsed};
use super::argument::Arguments;
use super::context::Context;
use super::outcome::{self, Sink};
use crate::array::{Dtype, View};
use crate::blas::routine::Routine;
use crate::error::{Code, Error, Result};
use crate::gpu::{Work, message_of};
use crate::kernels::Factor;

fn thrown(name: &str) -> impl Fn(JsValue) -> Error {
    move |thrown| Error::new(Code::InvalidArgument, format!("{name}: {}", message_of(&thrown)))
}

/// The caller's own host arrays, or the answer for no elements. Nothing if that takes the GPU.
fn quick_return(args: Arguments, parsed: &Parsed) -> Option<JsValue> {
    let result = Object::new();
    for given in parsed.arrays.iter().filter(|given| given.declared.written && given.gpu.is_none()) {
        outcome::set(&result, given.declared.name, &args.values.value(given.value.at));
    }
    if let Some(Answer { key, dtype, out }) = &parsed.answer {
        let bits = match (out, parsed.call.scalars.first()) {
            (Some(_), _) | (_, Some(Factor::OnGpu(_))) => return None,
            (_, Some(Factor::Known(_, bits))) => *bits,
            _ => [if *dtype == Dtype::U32 { u32::MAX } else { 0 }; 4],
        };
        let bytes = Uint8Array::from(bits.map(u32::to_le_bytes).as_flattened());
        outcome::set(&result, key, &args.values.reader(*dtype as u32).call1(&JsValue::UNDEFINED, &bytes).ok()?);
    }
    Some(result.into())
}

impl Context {
    pub(super) fn blas(
        &self,
        routine: &'static Routine,
        name: &'static str,
        dtype: Dtype,
        args: Arguments,
    ) -> Result<JsValue> {
        let mut parsed = self.parse(routine, dtype, args)?;
        if self.gpu.is_recording() {
            ensure!(parsed.arrays[0].gpu.is_some(), "host arrays cannot be recorded: pass GPU arrays");
            let returns = matches!(parsed.answer, Some(Answer { out: None, .. }));
            ensure!(!returns, "a returned number needs the host, so it cannot be recorded: pass a GpuVector as out");
        }
        if let Some(result) = arrays::is_empty(routine, &parsed)?.then(|| quick_return(args, &parsed)).flatten() {
            return Ok(result);
        }
        let mut work = Work::new(&self.gpu);
        parsed.call.arrays = self.locate(&mut work, routine, &parsed)?;
        if let Some(result) = (routine.idle)(&parsed.call).then(|| quick_return(args, &parsed)).flatten() {
            return Ok(result);
        }

        let mut sinks = Vec::new();
        for (given, view) in parsed.arrays.iter().zip(&parsed.call.arrays).filter(|(given, _)| given.gpu.is_none()) {
            let (name, at, bytes) = (given.declared.name, given.value.at, view.span().end);
            let count = (bytes / dtype.bytes()) as f64;
            self.gpu.upload(&view.buffer, 0, &args.values.bytes(at, count).map_err(thrown(name))?)?;
            if given.declared.written {
                sinks.push(Sink { key: Some(name), convert: args.values.successor(at, count).map_err(thrown(name))? });
                work.read_back(&view.buffer, 0, bytes);
            }
        }
        match &parsed.answer {
            Some(Answer { out: Some(out), .. }) => parsed.call.arrays.push(out.clone()),
            Some(Answer { key, dtype, out: None }) => {
                let buffer = work.parcel(dtype.bytes())?;
                work.read_back(&buffer, 0, dtype.bytes());
                sinks.push(Sink { key: Some(key), convert: args.values.reader(*dtype as u32) });
                parsed.call.arrays.push(View::new(buffer, *dtype, 1, 1));
            }
            None => {}
        }
        (routine.plan)(&mut work, &parsed.call)?;
        self.conclude(name, args, work, sinks)
    }
}
