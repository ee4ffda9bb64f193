//! Turns queued work into what a call resolves to.

use js_sys::{Function, Object, Reflect};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::future_to_promise;

use crate::gpu::{Gpu, Queued};

/// Turns the bytes of one readback into a JavaScript value.
pub struct Sink {
    /// Where the value goes in the result. Without a key it is the result.
    pub key: Option<&'static str>,
    pub convert: Function,
}

pub fn set(object: &Object, key: &str, value: &JsValue) {
    // Setting a property of a fresh object cannot throw.
    let _ = Reflect::set(object, &key.into(), value);
}

pub fn of(gpu: &Gpu, queued: Queued, sinks: Vec<Sink>) -> JsValue {
    let Queued::With(pending) = queued else { return gpu.accepted().into() };
    let promise = future_to_promise(async move {
        let results = pending.results().await?;
        let object = Object::new();
        for (sink, bytes) in sinks.iter().zip(&results.bytes) {
            let value = sink.convert.call1(&JsValue::UNDEFINED, bytes)?;
            let Some(key) = sink.key else { return Ok(value) };
            set(&object, key, &value);
        }
        if let Some(time) = results.gpu_time_ms {
            set(&object, "gpuTimeMs", &time.into());
        }
        Ok(object.into())
    });
    promise.into()
}
