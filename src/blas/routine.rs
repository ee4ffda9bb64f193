//! How a routine is declared, and what it is given once its arguments are checked.

use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;

pub struct Routine {
    /// Its exported names, each with the element type of its arrays.
    pub names: &'static [(&'static str, Dtype)],
    /// Becomes the doc comment.
    pub doc: &'static str,
    /// The arguments after `device`. A routine with a matrix also takes a trailing `layout`.
    pub params: &'static [Param],
    /// Whether the scalars leave nothing to do.
    pub idle: fn(&Call) -> bool,
    pub plan: fn(&mut Work, &Call) -> Result,
}

pub enum Param {
    Trans(&'static str),
    Size(&'static str),
    Scalar(&'static str),
    /// Two arguments: the array, then its increment or leading dimension.
    Array(Array),
    /// A number in the result under this key, or an optional trailing GPU vector `out` for it.
    Answer(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Vector,
    /// A vector for which reference BLAS silently does nothing if the increment is negative.
    ForwardVector,
    Matrix,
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

// Unless they are `shaped`, vectors have n elements and matrices are m × n.
pub const X: Array = vector("x", "incx");
pub const Y: Array = vector("y", "incy");
pub const A: Array = matrix("A", "lda");
pub const B: Array = matrix("B", "ldb");
pub const C: Array = matrix("C", "ldc");
pub const M: Param = Param::Size("m");
pub const N: Param = Param::Size("n");
pub const K: Param = Param::Size("k");
pub const ALPHA: Param = Param::Scalar("alpha");
pub const BETA: Param = Param::Scalar("beta");
pub const TRANS: Param = Param::Trans("trans");
pub const TRANS_A: Param = Param::Trans("transA");
pub const TRANS_B: Param = Param::Trans("transB");

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Op {
    #[default]
    None,
    Transpose,
}

impl Op {
    pub fn apply(self, matrix: &View) -> View {
        match self {
            Self::None => matrix.clone(),
            Self::Transpose => matrix.transposed(),
        }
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
    pub trans: Op,
    pub trans_b: Op,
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
}

pub fn never(_: &Call) -> bool {
    false
}

pub fn alpha_is_zero(call: &Call) -> bool {
    call.scalars[0].is(0.0)
}

/// α = 0 and β = 1. Callers of the f32 routines expect a fresh array even then.
pub fn keeps_output(call: &Call) -> bool {
    let no_product = alpha_is_zero(call) || call.arrays[0].is_empty();
    call.dtype != Dtype::F32 && no_product && call.scalars[1].is(1.0)
}

impl Routine {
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
