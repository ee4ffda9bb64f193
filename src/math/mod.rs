//! The mathematics, as plain functions on views. Each gives its kernels to a `Work`, so a factorisation can
//! call many in turn, on blocks of its matrix, and the GPU gets them as one plan. What is composed of kernels alone is
//! here. For the rest each engine has a folder with its own methods, under the same names.
//!
//! They check nothing: shapes and types must agree, and an output must not overlap an input unless the
//! function says so. A vector is one column. Any view may be a batch, and inputs may be shared by it.

pub mod adam;
pub mod clipping;
pub mod conventions;
#[cfg(feature = "processor")]
mod cpu;
pub mod expression;
#[cfg(feature = "gpu")]
mod gpu;
pub mod matrix_vector;
pub mod products;
pub mod projections;
pub mod random;
pub mod rotations;
pub mod solve;
pub mod vectors;

#[cfg(feature = "processor")]
pub use self::cpu::*;
#[cfg(feature = "gpu")]
pub use self::gpu::*;

/// Where the special matrix stands in a product.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}
