//! How an operation is declared.

use super::call::Call;
use crate::array::Dtype;
use crate::error::Result;
use crate::gpu::Work;

pub struct Operation {
    pub name: &'static str,
    /// Becomes the doc comment.
    #[cfg_attr(not(feature = "signatures"), expect(dead_code))]
    pub doc: &'static str,
    /// The arguments after `device`, then the options. The first is an array.
    pub params: &'static [Param],
    /// Whether an output may be exactly one of the inputs.
    pub in_place: bool,
    pub plan: fn(&mut Work, &Call) -> Result,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A vector or a matrix.
    Array,
    Vector,
    Matrix,
    /// A finite number or a one-element vector, of the type that the first array computes in.
    Factor,
    /// The same, but any number that such an array can hold.
    Element,
    /// An unsigned 32-bit integer.
    Whole,
    Flag,
    Axis,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Required,
    /// If it is left out, the first argument stands in.
    OrFirst,
    /// In the trailing object of options.
    Named,
}

#[derive(Clone, Copy)]
pub struct Param {
    pub name: &'static str,
    pub kind: Kind,
    pub types: &'static [Dtype],
    pub written: bool,
    /// Whether it may be a list of arrays.
    pub listed: bool,
    pub place: Place,
}

pub const fn param(name: &'static str, kind: Kind) -> Param {
    Param { name, kind, types: &[Dtype::F32], written: false, listed: false, place: Place::Required }
}

pub const fn array(name: &'static str) -> Param {
    param(name, Kind::Array)
}

pub const fn vector(name: &'static str) -> Param {
    param(name, Kind::Vector)
}

pub const fn matrix(name: &'static str) -> Param {
    param(name, Kind::Matrix)
}

pub const fn integers(name: &'static str) -> Param {
    vector(name).of(&[Dtype::U32])
}

pub const fn factor(name: &'static str) -> Param {
    param(name, Kind::Factor)
}

pub const fn flag(name: &'static str) -> Param {
    param(name, Kind::Flag).named()
}

impl Param {
    pub const fn of(self, types: &'static [Dtype]) -> Self {
        Self { types, ..self }
    }

    pub const fn written(self) -> Self {
        Self { written: true, ..self }
    }

    pub const fn listed(self) -> Self {
        Self { listed: true, ..self }
    }

    pub const fn or_first(self) -> Self {
        Self { place: Place::OrFirst, ..self }
    }

    pub const fn named(self) -> Self {
        Self { place: Place::Named, ..self }
    }
}

pub const X: Param = array("x");
pub const OUT: Param = array("out").written();
pub const GRAD: Param = array("grad");
pub const AXIS: Param = param("axis", Kind::Axis).named();

pub const FLOATS: &[Dtype] = &[Dtype::F32, Dtype::F64];
pub const SINGLES: &[Dtype] = &[Dtype::F32, Dtype::Bf16];
pub const REALS: &[Dtype] = &[Dtype::F32, Dtype::F64, Dtype::Bf16, Dtype::U32];
