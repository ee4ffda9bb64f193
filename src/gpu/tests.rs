//! The runtime on a real WebGPU, in a browser.

use std::rc::Rc;

use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

use super::{Binding, Buffer, Gpu, Queued, Shader, Traits, Work, Writes};
use crate::error::{Code, Result};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen(inline_js = "
    export const request = async () => (await navigator.gpu.requestAdapter()).requestDevice();
    export const traits = () => ({ hasPackedDot: false, hasNativePackedDot: false });
    export const globals = () => [navigator, Window];
")]
extern "C" {
    fn request() -> Promise;
    fn traits() -> Traits;
    fn globals() -> Vec<JsValue>;
}

async fn gpu() -> Rc<Gpu> {
    Gpu::new(JsFuture::from(request()).await.unwrap().unchecked_ref(), false, &traits()).unwrap()
}

const HEADER: &str = "@group(0) @binding(0) var<uniform> params: vec4u;
@group(0) @binding(1) var<storage, read_write> memory: array<u32>;";

/// Runs a kernel over a buffer, and returns the buffer's first four words.
async fn run(gpu: &Rc<Gpu>, buffer: &Rc<Buffer>, kernel: &str) -> Result<Vec<u32>> {
    let files = vec![("header.wgsl", HEADER.into()), ("kernel.wgsl", kernel.to_owned().into())];
    let shader = Shader { files, constants: vec![("COUNT", 3)], guest: None };
    let bindings = [Binding { buffer: buffer.clone(), offset: 0, size: 16, writable: true }];
    let pipeline = gpu.pipeline(vec![0], &bindings, false, &|| ("test".into(), shader.clone()))?;
    let mut work = Work::new(gpu);
    work.touch(buffer, true, Writes::Part);
    let inputs = Rc::new(super::Inputs { bindings: bindings.into(), holes: Vec::new() });
    work.dispatch(&pipeline, &inputs, vec![0, 0, 10, 0], 1, 1, None)?;
    work.read_back(buffer, 0, 16);
    let Queued::With(pending) = work.queue(false)? else { panic!("a readback has results") };
    let bytes = pending.results().await?.bytes[0].to_vec();
    Ok(bytes.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect())
}

const KERNEL: &str = "@compute @workgroup_size(1)
fn main() {
  for (var k = 0u; k < COUNT; k++) { // unroll
    const step = k + 1u;
    memory[k] += params.z * step;
  }
}";

#[wasm_bindgen_test]
async fn adopts_a_device_at_once_and_restores_the_globals() {
    let before = globals();
    let gpu = gpu().await;
    assert_eq!(globals(), before);
    assert_eq!(run(&gpu, &gpu.allocate(16).unwrap(), KERNEL).await.unwrap(), [10, 20, 30, 0]);
}

#[wasm_bindgen_test]
async fn a_borrowed_buffer_is_the_same_memory() {
    let gpu = gpu().await;
    let own = gpu.allocate(16).unwrap();
    gpu.upload(&own, 12, &Uint8Array::from(&[7, 0, 0, 0][..])).unwrap();
    run(&gpu, &gpu.borrow(own.raw()), KERNEL).await.unwrap();
    assert_eq!(run(&gpu, &own, KERNEL).await.unwrap(), [20, 40, 60, 7]);
}

#[wasm_bindgen_test]
async fn an_error_after_an_unrolled_loop_names_its_own_line() {
    let gpu = gpu().await;
    let broken = format!("{KERNEL}\nconst later = missing;");
    let error = run(&gpu, &gpu.allocate(16).unwrap(), &broken).await.unwrap_err();
    assert_eq!(error.code, Code::Shader);
    assert!(error.message.contains("kernel.wgsl:8: "), "{}", error.message);
}
