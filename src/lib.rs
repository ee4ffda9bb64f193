//! Arrays as in NumPy, linear algebra, BLAS and neural-network kernels on WebGPU, with real f64. Each group of modules
//! uses only those listed before it; docs/architecture.md follows a call through them.

// Only the development build calls some of what the layers offer, so that is the build which reports dead code.
#![cfg_attr(not(feature = "development"), allow(dead_code))]

#[macro_use]
mod error;
mod shaders;
#[cfg(feature = "gpu")]
mod tuning;

#[cfg(feature = "processor")]
mod cpu;
mod engine;
#[cfg(feature = "gpu")]
mod gpu;

mod array;

mod kernels;

mod math;

#[macro_use]
mod call;

mod compat;
mod nn;
mod primitives;

mod js;
