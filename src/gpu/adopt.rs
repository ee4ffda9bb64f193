//! Turns JavaScript's WebGPU objects into wgpu's, synchronously. stand-in.js explains how.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use wasm_bindgen::prelude::*;

use super::raw::{RawBuffer, RawDevice};

#[wasm_bindgen(module = "/src/gpu/stand-in.js")]
extern "C" {
    #[wasm_bindgen(js_name = showStandIn)]
    fn show_stand_in(global: &JsValue, device: &JsValue);
    #[wasm_bindgen(js_name = hideStandIn)]
    fn hide_stand_in();
    #[wasm_bindgen(js_name = answerRequests)]
    fn answer_requests();
    #[wasm_bindgen(js_name = deviceThatGives)]
    fn device_that_gives(buffer: &RawBuffer) -> JsValue;

    pub type Compiler;
    #[wasm_bindgen(js_name = compilerOn)]
    pub fn compiler_on(device: &RawDevice) -> Compiler;
    #[wasm_bindgen(method, getter)]
    pub fn ready(this: &Compiler) -> js_sys::Promise;
}

fn answered<T, E>(request: impl Future<Output = Result<T, E>>) -> T {
    answer_requests();
    match pin!(request).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Ok(answer)) => answer,
        _ => unreachable!("the stand-in answers every request"),
    }
}

pub fn device(raw: &JsValue) -> (wgpu::Device, wgpu::Queue) {
    show_stand_in(&js_sys::global(), raw);
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    hide_stand_in();
    let adapter = answered(instance.request_adapter(&Default::default()));
    answered(adapter.request_device(&Default::default()))
}

pub fn buffer(raw: &RawBuffer) -> wgpu::Buffer {
    let (stand_in, _) = device(&device_that_gives(raw));
    stand_in.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: raw.size() as u64,
        usage: wgpu::BufferUsages::STORAGE,
        mapped_at_creation: false,
    })
}
