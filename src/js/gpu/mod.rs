//! What the wasm for WebGPU exports.

mod calls;
mod context;
mod profile;
mod program;
mod repeats;
mod rotations;
#[cfg(feature = "development")]
mod signature;
#[cfg(feature = "development")]
pub mod trials;
