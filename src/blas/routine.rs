//! How a routine is declared.

use super::call::{Call, Op, Problem};
use crate::array::Dtype::{self, C32, C64, F32, F64};
use crate::error::Result;
use crate::gpu::Work;

pub struct Routine {
    /// Its exported names for s, d, c and z arrays, with spaces between. A dash stands for none.
    pub names: &'static str,
    /// Becomes the doc comment.
    #[cfg_attr(not(feature = "signatures"), expect(dead_code))]
    pub doc: &'static str,
    /// The arguments after `device`. A routine with a matrix also takes a trailing `layout`.
    pub params: &'static [Param],
    /// Whether the scalars leave nothing to do.
    pub idle: fn(&Call) -> bool,
    pub plan: fn(&mut Work, &Call) -> Result,
}

pub const PRECISIONS: [Dtype; 4] = [F32, F64, C32, C64];

pub enum Param {
    /// With the operations that it allows on complex matrices.
    Trans(&'static str, &'static [Op]),
    Uplo,
    Diag,
    Side,
    Size(&'static str),
    Scalar(&'static str),
    /// One that is real even if the arrays are not.
    RealScalar(&'static str),
    /// rotm's host array. It becomes four scalars.
    Rotation,
    /// The array, then its increment or leading dimension unless it is packed.
    Array(Array),
    /// A number in the result under this key, or an optional trailing GPU vector `out` for it.
    /// The function gives its type from the arrays'.
    Answer(&'static str, fn(Dtype) -> Dtype),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Vector,
    /// A vector for which reference BLAS silently does nothing if the increment is negative.
    ForwardVector,
    Matrix,
    /// A matrix that holds the diagonals of another.
    Band,
    /// A vector that holds several matrices. Its leading dimension is followed by their stride, of this name.
    Batch(&'static str),
    /// A vector that holds a triangle.
    Packed,
}

#[derive(Clone, Copy)]
pub struct Array {
    pub name: &'static str,
    /// The name of its increment or leading dimension.
    pub step: &'static str,
    pub kind: Kind,
    /// Rows and columns as stored, before any transposition. A vector is one column.
    pub shape: fn(&Problem) -> (u32, u32),
    pub written: bool,
}

impl Array {
    pub fn is_vector(&self) -> bool {
        matches!(self.kind, Kind::Vector | Kind::ForwardVector)
    }

    /// Whether it has a leading dimension.
    pub fn has_lines(&self) -> bool {
        matches!(self.kind, Kind::Matrix | Kind::Band | Kind::Batch(_))
    }

    /// Whether it is a `GpuMatrix` on the GPU.
    pub fn is_matrix(&self) -> bool {
        matches!(self.kind, Kind::Matrix | Kind::Band)
    }

    pub const fn batched(self, stride: &'static str) -> Self {
        Self { kind: Kind::Batch(stride), ..self }
    }

    pub const fn forward(self) -> Self {
        Self { kind: Kind::ForwardVector, ..self }
    }

    pub const fn shaped(self, shape: fn(&Problem) -> (u32, u32)) -> Self {
        Self { shape, ..self }
    }

    pub const fn input(self) -> Param {
        Param::Array(self)
    }

    pub const fn output(self) -> Param {
        Param::Array(Self { written: true, ..self })
    }
}

const fn vector(name: &'static str, step: &'static str) -> Array {
    Array { name, step, kind: Kind::Vector, shape: |p| (p.n, 1), written: false }
}

const fn matrix(name: &'static str, step: &'static str) -> Array {
    Array { name, step, kind: Kind::Matrix, shape: |p| (p.m, p.n), written: false }
}

fn saturated(count: u64) -> u32 {
    count.min(u32::MAX.into()) as u32
}

// Unless they are `shaped`, vectors have n elements and matrices are m × n.
pub const X: Array = vector("x", "incx");
pub const Y: Array = vector("y", "incy");
pub const A: Array = matrix("A", "lda");
pub const B: Array = matrix("B", "ldb");
pub const C: Array = matrix("C", "ldc");
pub const A_BAND: Array = Array { kind: Kind::Band, ..A }.shaped(|p| match saturated(p.band.width()) {
    width if p.column_major => (width, p.n),
    width => (p.m, width),
});
pub const AP: Array = Array { kind: Kind::Packed, ..vector("AP", "n") }
    .shaped(|p| (saturated(u64::from(p.n) * (u64::from(p.n) + 1) / 2), 1));
pub const M: Param = Param::Size("m");
pub const N: Param = Param::Size("n");
pub const K: Param = Param::Size("k");
pub const ALPHA: Param = Param::Scalar("alpha");
pub const BETA: Param = Param::Scalar("beta");
pub const REAL_ALPHA: Param = Param::RealScalar("alpha");
pub const REAL_BETA: Param = Param::RealScalar("beta");
pub const ANY_OP: &[Op] = &[Op::None, Op::Transpose, Op::Adjoint];
pub const TRANS: Param = Param::Trans("trans", ANY_OP);
pub const TRANS_A: Param = Param::Trans("transA", ANY_OP);
pub const TRANS_B: Param = Param::Trans("transB", ANY_OP);

pub fn never(_: &Call) -> bool {
    false
}

pub fn alpha_is_zero(call: &Call) -> bool {
    call.scalars[0].is(0.0)
}

/// α = 0 and β = 1. Callers of the f32 routines expect a fresh array even then.
pub fn keeps_output(call: &Call) -> bool {
    let no_product = alpha_is_zero(call) || call.arrays[0].is_empty();
    call.dtype != F32 && no_product && call.scalars[1].is(1.0)
}

impl Routine {
    pub fn name(&self, precision: usize) -> Option<&'static str> {
        self.names.split(' ').nth(precision).filter(|name| name.len() > 1)
    }

    pub fn arrays(&self) -> impl Iterator<Item = &Array> {
        self.params.iter().filter_map(|param| if let Param::Array(array) = param { Some(array) } else { None })
    }

    pub fn level(&self) -> u32 {
        match (self.arrays().all(Array::is_vector), self.arrays().any(Array::is_vector)) {
            (true, _) => 1,
            (false, true) => 2,
            (false, false) => 3,
        }
    }
}
