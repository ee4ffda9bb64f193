//! What wasm exports to JavaScript: a `Context` for each device, and its methods.

mod context;
mod exports;
mod profile;
mod program;
mod repeats;
mod rotations;
#[cfg(feature = "development")]
mod signature;
#[cfg(feature = "development")]
mod trials;

#[cfg(not(test))]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
