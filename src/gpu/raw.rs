//! The few WebGPU calls that are made past wgpu: transfers, which wgpu would copy through wasm
//! memory, and errors, which it reports without their messages or meets with a panic.

use js_sys::{ArrayBuffer, Promise, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(extends = web_sys::EventTarget, typescript_type = "GPUDevice")]
    #[derive(Clone)]
    pub type RawDevice;
    #[wasm_bindgen(method, getter)]
    pub fn queue(this: &RawDevice) -> RawQueue;
    #[wasm_bindgen(method, getter)]
    pub fn limits(this: &RawDevice) -> JsValue;
    #[wasm_bindgen(method, getter = adapterInfo)]
    pub fn adapter_info(this: &RawDevice) -> Option<AdapterInfo>;
    #[wasm_bindgen(method, js_name = pushErrorScope)]
    pub fn push_error_scope(this: &RawDevice, filter: &JsValue);
    #[wasm_bindgen(method, js_name = popErrorScope)]
    pub fn pop_error_scope(this: &RawDevice) -> Promise;

    pub type AdapterInfo;
    #[wasm_bindgen(method, getter = isFallbackAdapter)]
    pub fn is_fallback(this: &AdapterInfo) -> Option<bool>;
    #[wasm_bindgen(method, getter)]
    pub fn vendor(this: &AdapterInfo) -> Option<String>;

    /// What pkg-template/platform.js knows of the browser and the GPU.
    pub type Traits;
    #[wasm_bindgen(method, getter = hasPackedDot)]
    pub fn has_packed_dot(this: &Traits) -> bool;
    #[wasm_bindgen(method, getter = hasNativePackedDot)]
    pub fn has_native_packed_dot(this: &Traits) -> bool;
    #[wasm_bindgen(method, getter = pollInterval)]
    pub fn poll_interval(this: &Traits) -> Option<u32>;

    pub type RawQueue;
    #[wasm_bindgen(method, catch, js_name = writeBuffer)]
    pub fn write_buffer(this: &RawQueue, buffer: &RawBuffer, offset: f64, data: &Uint8Array) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = writeBuffer)]
    pub fn write_start_of(this: &RawQueue, buffer: &RawBuffer, offset: u32, data: &Uint8Array, from: u32, size: u32);

    #[wasm_bindgen(typescript_type = "GPUBuffer")]
    #[derive(Clone)]
    pub type RawBuffer;
    #[wasm_bindgen(method, getter)]
    pub fn size(this: &RawBuffer) -> f64;
    #[wasm_bindgen(method, getter)]
    pub fn usage(this: &RawBuffer) -> u32;
    #[wasm_bindgen(method, js_name = mapAsync)]
    pub fn map_async(this: &RawBuffer, mode: u32, offset: f64, size: f64) -> Promise;
    #[wasm_bindgen(method, catch, js_name = getMappedRange)]
    pub fn mapped_range(this: &RawBuffer, offset: f64, size: f64) -> Result<ArrayBuffer, JsValue>;

}

#[wasm_bindgen(module = "/src/gpu/timers.js")]
extern "C" {
    #[wasm_bindgen(js_name = sleepFor)]
    fn sleep_for(milliseconds: u32) -> Promise;
    #[wasm_bindgen(js_name = nudgeUntil)]
    pub fn nudge_until(device: &RawDevice, read: &Promise, own_interval: u32);
}

pub async fn sleep(milliseconds: u32) {
    let _ = wasm_bindgen_futures::JsFuture::from(sleep_for(milliseconds)).await;
}
