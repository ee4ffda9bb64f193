//! What a routine is given once its arguments are checked.

use super::routine::Kind;
use crate::array::{Band, Dtype, View};
use crate::kernels::Factor;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Op {
    #[default]
    None,
    Transpose,
    /// The conjugate transpose.
    Adjoint,
}

impl Op {
    pub fn apply(self, matrix: &View) -> View {
        if self == Self::None { matrix.clone() } else { matrix.transposed().conjugated_if(self == Self::Adjoint) }
    }

    /// The shape as stored of a matrix that has this shape after the operation, and the reverse.
    pub fn shape(self, rows: u32, cols: u32) -> (u32, u32) {
        if self == Self::None { (rows, cols) } else { (cols, rows) }
    }
}

/// The sizes and options of a call. A routine without `m` has m = n.
#[derive(Default)]
pub struct Problem {
    pub m: u32,
    pub n: u32,
    pub k: u32,
    /// How many products a batch has.
    pub batch: Option<u32>,
    pub trans: Op,
    pub trans_b: Op,
    /// The elements that `uplo` and the counts of diagonals speak of.
    pub band: Band,
    pub unit: bool,
    pub right_side: bool,
    /// How the first matrix is stored.
    pub storage: Kind,
    pub column_major: bool,
}

/// A checked call. Scalars and arrays are in the order of the declaration.
pub struct Call {
    pub dtype: Dtype,
    pub problem: Problem,
    pub scalars: Vec<Factor>,
    pub arrays: Vec<View>,
}

impl Call {
    pub fn operands<const SCALARS: usize, const ARRAYS: usize>(&self) -> ([&Factor; SCALARS], [&View; ARRAYS]) {
        (std::array::from_fn(|at| &self.scalars[at]), std::array::from_fn(|at| &self.arrays[at]))
    }

    /// The matrix that `stored` stands for. Only its elements in the problem's band exist.
    pub fn logical(&self, stored: &View) -> View {
        let Problem { m, n, band, storage, column_major, .. } = self.problem;
        // Column-major storage is the row-major storage of the transpose.
        match (storage, column_major) {
            (Kind::Band, false) => stored.unfolded(n, band),
            (Kind::Band, true) => stored.transposed().unfolded(m, band.transposed()).transposed(),
            (Kind::Packed, false) => stored.unpacked(n, band),
            (Kind::Packed, true) => stored.unpacked(n, band.transposed()).transposed(),
            _ => stored.clone(),
        }
    }

    /// op(A), and which of its elements exist.
    pub fn operated(&self, stored: &View) -> (View, Band) {
        let Problem { trans, band, .. } = self.problem;
        (trans.apply(&self.logical(stored)), if trans == Op::None { band } else { band.transposed() })
    }
}
