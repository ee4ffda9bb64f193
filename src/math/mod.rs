//! The mathematics, as plain functions on views. Each adds its launches to a `Work`, so a factorisation can
//! call many in turn, on blocks of its matrix, and the GPU gets them as one plan.
//!
//! They check nothing: shapes and types must agree, and an output must not overlap an input unless the
//! function says so. A vector is one column. Any view may be a batch, and inputs may be shared by it.

pub mod adam;
pub mod choosing;
pub mod clipping;
pub mod expression;
pub mod linalg;
pub mod lines;
pub mod matrix_vector;
pub mod norm_gradients;
pub mod products;
pub mod projections;
pub mod random;
pub mod rotations;
pub mod solve;
pub mod sorting;
pub mod statistics;
pub mod vectors;

/// Where the special matrix stands in a product.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}
