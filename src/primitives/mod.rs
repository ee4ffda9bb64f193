//! Declares the primitives, from which JavaScript composes all of `ferroblas/math`. They are exports like those of `nn`,
//! except that they make their own results and return at once.
//!
//! Each has a rule, which knows only shapes and types, and a plan, which calls src/math. Both serve either engine.

mod elementwise;
mod guest;
mod indexing;
mod linalg;
mod lines;
mod product;
mod reduction;
mod signals;
mod sparse;

use crate::call::Export;

pub struct Primitive {
    pub export: Export,
    #[cfg(feature = "development")]
    pub derivative: Derivative,
}

/// What a gradient does at a primitive. Composed functions need nothing of their own.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "development", derive(serde::Serialize), serde(rename_all = "camelCase"))]
pub enum Derivative {
    /// It has a rule, in pkg-template/grad/rules. Rules are JavaScript, so that only a program which takes gradients
    /// downloads them.
    HasRule,
    /// It has none, for this reason.
    None(&'static str),
}

impl Export {
    const fn primitive(self, _derivative: Derivative) -> Primitive {
        Primitive {
            export: self,
            #[cfg(feature = "development")]
            derivative: _derivative,
        }
    }
}

pub static GROUPS: [&[Primitive]; 11] = [
    elementwise::PRIMITIVES,
    reduction::PRIMITIVES,
    lines::PRIMITIVES,
    indexing::PRIMITIVES,
    product::PRIMITIVES,
    sparse::PRIMITIVES,
    signals::PRIMITIVES,
    guest::PRIMITIVES,
    linalg::SOLVERS,
    linalg::FACTORISATIONS,
    linalg::CHECKS,
];

/// Everything that a primitive is written with.
mod prelude {
    pub use super::Derivative::{self, HasRule};
    pub use super::Primitive;
    pub use crate::array::{Dtype, Tensor, View, shape};
    pub use crate::call::prelude::*;
    pub use crate::engine::Work;
    pub use crate::error::Result;

    pub const OUT: Param = result("out");
    pub const AXIS: Param = option("axis", Kind::Axis);

    pub fn check_ordered(dtype: Dtype) -> Result {
        ensure!(!dtype.is_complex(), "complex numbers have no order: use re(), im() or abs() in an expression first");
        Ok(())
    }
}
