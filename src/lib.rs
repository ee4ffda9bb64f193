//! BLAS and neural-network kernels on WebGPU. Each module uses only those listed before it;
//! docs/architecture.md says why they are cut this way.

#[macro_use]
mod error;

/// The description of an export. Only the build that writes the types has its text.
macro_rules! doc {
    ($text:literal) => {
        if cfg!(feature = "signatures") { $text } else { "" }
    };
}

mod gpu;

mod array;

mod kernels;

mod blas;
mod nn;

mod js;
