//! BLAS and neural-network kernels on WebGPU. Each module uses only those listed before it;
//! docs/architecture.md says why they are cut this way.

#[macro_use]
mod error;

mod gpu;

mod array;

mod kernels;

mod blas;

mod js;
