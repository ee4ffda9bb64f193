//! Turns what work brings back into what a call resolves to.

use js_sys::{Function, Object, Reflect, Uint8Array};
use wasm_bindgen::JsValue;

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

/// Each sink's value under its key, or else the only value.
pub fn gather(sinks: &[Sink], bytes: &mut dyn Iterator<Item = Uint8Array>) -> Result<Object, JsValue> {
    let object = Object::new();
    for (sink, bytes) in sinks.iter().zip(bytes) {
        let value = sink.convert.call1(&JsValue::UNDEFINED, &bytes)?;
        let Some(key) = sink.key else { return Ok(value.into()) };
        set(&object, key, &value);
    }
    Ok(object)
}
