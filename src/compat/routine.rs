//! What the adapter needs to know about a routine besides its declaration.

use super::arrays::{Form, Given};
use super::{phrases, quick_return};
use crate::call::{Call, Export, Sizes};
use crate::error::Result;

pub struct Routine {
    pub export: Export,
    pub quirks: Quirks,
}

impl Export {
    pub(super) const fn with(self, quirks: Quirks) -> Routine {
        Routine { export: self, quirks }
    }
}

/// Where routines differ in how they are called and checked. Most of it is there because wgblas does so.
#[derive(Clone, Copy)]
pub struct Quirks {
    /// How its vectors and matrices are stored.
    pub vectors: Form,
    pub matrices: Form,
    /// Whether `layout` may follow the other arguments.
    pub takes_layout: bool,
    /// If so, a negative n counts as 0.
    pub allows_negative_n: bool,
    /// Reference BLAS silently does nothing with a negative increment in some routines. Those refuse one.
    pub allows_negative_increments: bool,
    /// Whether a leading dimension under 1 is refused at once, even where the problem is empty.
    pub needs_positive_ld: bool,
    /// What is still checked of a matrix when the problem is empty.
    pub checks_ld_when_empty: bool,
    pub checks_matrix_when_empty: bool,
    /// Whether the call does nothing whatever its arrays are, so that their lengths are not even checked.
    pub is_void: fn(&Call) -> Result<bool>,
    /// Refuses a problem before any memory is taken for it.
    pub admit: fn(&Call, &[Given]) -> Result,
    /// Whether the scalars leave nothing to do, once the arrays have been checked.
    pub is_idle: fn(&Call) -> bool,
    /// The bits of the number that it returns for no elements, unless only the GPU knows them.
    pub empty_answer: fn(&Call) -> Option<[u32; 4]>,
    /// What the message about a NaN scalar calls it, if not by its own name.
    pub nan_subject: Option<&'static str>,
    /// What a leading dimension that is too small is told to reach, if not the rows or columns as stored.
    pub least_ld: fn(&Given, &Sizes) -> Option<&'static str>,
    /// The message for a call with some arrays on the host and some on the GPU.
    pub mixture: fn(&[Given]) -> String,
}

pub const LEVEL_1: Quirks = Quirks {
    vectors: Form::Vector,
    matrices: Form::Full,
    takes_layout: false,
    allows_negative_n: true,
    allows_negative_increments: true,
    needs_positive_ld: false,
    checks_ld_when_empty: false,
    checks_matrix_when_empty: false,
    is_void: |_| Ok(false),
    admit: |_, _| Ok(()),
    is_idle: |_| false,
    empty_answer: |_| Some([0; 4]),
    nan_subject: None,
    least_ld: |_, _| None,
    mixture: phrases::mixed_vectors,
};

pub const LEVEL_2: Quirks = Quirks {
    takes_layout: true,
    allows_negative_n: false,
    checks_ld_when_empty: true,
    checks_matrix_when_empty: true,
    least_ld: phrases::least_ld_of_level_2,
    mixture: phrases::mixed_matrix_and_vectors,
    ..LEVEL_1
};

pub const LEVEL_3: Quirks = Quirks {
    takes_layout: true,
    allows_negative_n: false,
    is_idle: quick_return::keeps_output,
    mixture: phrases::mixed_product,
    ..LEVEL_1
};
