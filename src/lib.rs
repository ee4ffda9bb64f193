//! BLAS and neural-network kernels on WebGPU. Each group of modules uses only those listed before it;
//! docs/architecture.md follows a call through them.

// Some of what the layers offer has only tests for callers so far. The build with every feature finds what is truly
// dead.
#![cfg_attr(not(feature = "development"), allow(dead_code))]

#[macro_use]
mod error;
mod shaders;
mod tuning;

mod gpu;

mod array;

mod kernels;

mod math;

#[macro_use]
mod call;

mod compat;
mod nn;

mod js;
