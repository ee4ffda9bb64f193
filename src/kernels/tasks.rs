//! The operands of the kernels that have many. Each engine gives these their methods.

use super::{Bounds, Factor};
use crate::array::{Dtype, Tensor, View};

/// Rotary position embedding.
pub struct Rotary<'a> {
    pub frequencies: &'a View,
    pub positions: &'a View,
    pub interleaved: bool,
    /// Whether it turns the other way and adds to its output, which gives the gradient.
    pub is_backward: bool,
}

pub const MAX_HEAD_SIZE: u32 = 256;

pub struct Attention<'a> {
    pub q: &'a View,
    pub keys: &'a View,
    pub values: &'a View,
    /// For each row of q: the last key that it sees, or if not causal how many.
    pub positions: &'a View,
    pub is_causal: bool,
    pub head_size: u32,
    pub scale: Factor,
}

impl Attention<'_> {
    pub fn bounds(&self) -> Bounds {
        match self.is_causal {
            true => Bounds::or_none("attention: the position", self.keys.rows),
            false => Bounds::or_none("attention: the length", self.keys.rows + 1),
        }
    }

    /// How many heads of q share each head of the cache.
    pub fn sharing(&self) -> u32 {
        self.q.cols / self.keys.cols
    }
}

pub const CACHE_POSITION: &str = "linear: the position in the cache";

/// out ← x · weightsᵀ + bias, where x and out have a row for each token.
#[derive(Clone)]
pub struct Projection {
    pub weights: View,
    pub bias: Option<View>,
    pub out: View,
    /// Whether rotary embedding is applied to it. Those that have it come first.
    pub is_turned: bool,
    /// Whether `out` is a cache, in which each token has the row of its position. Those that are come last.
    pub is_cached: bool,
}

/// What all the projections of one x have in common.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub x: &'a View,
    /// The weights and the epsilon of an RMS norm of x.
    pub norm: Option<(&'a View, &'a Factor)>,
    pub positions: Option<&'a View>,
    /// Rotary's frequencies, and whether its pairs are interleaved.
    pub rotary: Option<(&'a View, bool)>,
    /// Whether there are two projections with one output, which gets silu(first) · second.
    pub is_gated: bool,
    pub accumulates: bool,
}

pub struct Norm<'a> {
    pub x: &'a View,
    pub weight: &'a View,
    pub epsilon: &'a Factor,
    /// Whether the mean is taken off, as a layer norm does.
    pub is_centred: bool,
}

/// How the filter moves along one axis. Tap k of result i is at i · step + k · dilation − before, and beyond the edges are zeros.
#[derive(Clone, Copy)]
pub struct Slide {
    pub step: u32,
    pub dilation: u32,
    pub before: u32,
}

/// Slides filters over pictures. Their channels come in *sets* that do not mix, which PyTorch calls groups. The filters are
/// not flipped, so strictly this is a correlation.
pub struct Convolution<'a> {
    /// Pictures × rows × columns × sets × channels.
    pub x: &'a Tensor,
    /// Outputs × rows × columns × sets × channels.
    pub filter: &'a Tensor,
    /// Pictures × rows × columns × sets × outputs, and row-major.
    pub out: &'a Tensor,
    /// Down, and across.
    pub slides: [Slide; 2],
}

/// The axes of those three.
pub const PICTURE: usize = 0;
pub const ROW: usize = 1;
pub const COLUMN: usize = 2;
pub const SET: usize = 3;
pub const CHANNEL: usize = 4;

/// A Fourier transform of the columns of a batch of matrices.
#[derive(Clone, Copy)]
pub struct Transform {
    /// The complex type that it computes in.
    pub scalar: Dtype,
    /// A column of the input is cut or padded with zeros to this. The output takes as many results as it has rows.
    pub length: u32,
    pub is_inverse: bool,
    pub scale: f64,
}

/// A matrix as compressed rows. All but `values` are u32 that are known to be in range.
pub struct Sparse<'a> {
    /// These three share the work out on the GPU; see src/kernels/gpu/sparse.rs. The first has a row for each share, and one that marks the end.
    pub shares: &'a View,
    /// A row for each of the matrix's that has several shares, and how many shares those have together.
    pub long_rows: &'a View,
    pub parts: u32,
    /// The first entry of each row, and the end of the last.
    pub starts: &'a View,
    pub columns: &'a View,
    /// Where each entry is in `values`, if they are in another order.
    pub places: Option<&'a View>,
    pub values: &'a View,
}

/// See src/math/gpu/linalg/balance.rs.
pub const BALANCING_SWEEPS: u32 = 12;
