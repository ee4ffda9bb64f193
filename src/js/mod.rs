//! What wasm exports to JavaScript: a `Context` for each device, and its methods.

#[cfg(feature = "processor")]
mod cpu;
mod exports;
#[cfg(feature = "gpu")]
mod gpu;

/// Planning a call is mostly small allocations. This makes them faster than Rust's own allocator, in less code.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[cfg(not(test))]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
