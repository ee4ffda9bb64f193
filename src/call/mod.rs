//! The front end. It takes every call, of a primitive, of `nn` or of BLAS, from JavaScript's arguments to a plan, by the
//! declaration of its export. The steps are:
//!
//! 1. read.rs checks each argument's class and type, and makes a `Value` of it;
//! 2. shape.rs checks that sizes agree, and the export's own rule broadcasts, promotes and says what the results are;
//! 3. results.rs allocates those;
//! 4. overlap.rs finds the outputs that share memory with an input;
//! 5. stand_ins.rs puts a copy in the place of each array that the plan cannot take as it is;
//! 6. plan.rs uploads host arrays, notes what must come back, and runs the export's plan.
//!
//! The BLAS routines state their sizes and strides as arguments, so src/compat does the first two its own way.

mod arguments;
mod axes;
mod buffers;
#[macro_use]
mod declaration;
mod limits;
mod operands;
pub mod outcome;
mod overlap;
#[cfg(feature = "gpu")]
mod pattern;
mod plan;
mod read;
mod results;
mod shape;
mod stand_ins;
mod value;
mod words;

use std::rc::Rc;

pub use self::arguments::{Argument, Arguments, Content, Values, listing, number_text};
pub use self::buffers::Buffers;
pub use self::declaration::{Absent, Export, Kind, Param, Takes};
pub use self::limits::{MAX_ELEMENTS, check_binding, check_number, check_size};
#[cfg(feature = "development")]
pub use self::operands::LEAVES;
pub use self::operands::Operands;
pub use self::overlap::Overlap;
pub use self::plan::plan;
pub use self::results::Made;
pub use self::shape::{Classes, Dimensions, Shape, Size, Sizes, Switch};
pub use self::value::{Array, Need, Value};
pub use self::words::Word;
#[cfg(feature = "gpu")]
pub use self::{arguments::Class, pattern::Pattern};
use crate::array::Dtype;
use crate::engine::{Engine, Work};

/// Everything that a declaration is written with.
pub mod prelude {
    pub use super::declaration::Element::{Double, Integers, RealPart};
    pub use super::declaration::{
        Kind, Param, Range, array, axis, flag, operand, option, result, scalar_param, size, word,
    };
    pub use super::shape::Size::{K, L, M, N};
    pub use super::shape::{Classes, lines, matrix, rows, vector};
    pub use super::{Dimensions, Export, Shape, Size, Switch, Value, Word};
    pub use crate::array::Dtypes;
}

/// A call on its way through those steps.
pub struct Call<'a> {
    pub export: &'static Export,
    pub args: Arguments<'a>,
    /// The type that it computes in, which the rules for element types refer to.
    pub dtype: Dtype,
    pub sizes: Sizes,
    /// One for each parameter that has been read.
    pub values: Vec<Value>,
    pub made: Vec<Made>,
    pub work: Work<'a>,
}

impl<'a> Call<'a> {
    /// `dtype` holds unless the export's first argument is an array that may have several types.
    pub fn new(engine: &'a Rc<Engine>, export: &'static Export, dtype: Dtype, args: Arguments<'a>) -> Self {
        let values = Vec::with_capacity(export.params().len());
        Self { export, args, dtype, sizes: Sizes::default(), values, made: Vec::new(), work: Work::new(engine) }
    }

    pub fn params(&self) -> impl Iterator<Item = (&'static Param, &Value)> {
        self.export.params().iter().zip(&self.values)
    }
}
