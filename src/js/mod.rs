//! The wasm-bindgen boundary: JavaScript values in, checked operands and errors out.

mod argument;
mod blas;
mod context;
mod nn;
mod outcome;
mod program;
mod repeats;
mod rotations;
#[cfg(feature = "signatures")]
mod signature;

#[cfg(not(test))]
#[wasm_bindgen::prelude::wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
