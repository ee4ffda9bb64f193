//! Checks indices that only the GPU can see. One that is out of range spoils all that its call writes.

use std::rc::Rc;

use super::Formula;
use super::formula::{integer, read};
use super::map::Map;
use crate::array::{Dtype, View};
use crate::call::number_text;
use crate::error::{Code, Error, Result};
use crate::gpu::{Explain, Work};
use crate::shaders::expressions;
use crate::shaders::formulas::whole_numbers::INDEX_OF;
use crate::shaders::indices::{CHECKED_INDEX, CHECKED_UNLESS_NONE};

/// What some indices may be.
#[derive(Clone, Copy)]
pub struct Bounds {
    /// What messages call one, with the name of the function.
    pub subject: &'static str,
    /// Each is less than this.
    pub count: u32,
    /// Whether one may also be 2³² − 1, for none.
    pub allows_none: bool,
}

impl Bounds {
    /// As all of `nn` has them.
    pub fn or_none(subject: &'static str, count: u32) -> Self {
        Self { subject, count, allows_none: true }
    }

    fn refusal(self, index: f64, lowest: f64) -> Error {
        let (subject, index, lowest, highest) =
            (self.subject, number_text(index), number_text(lowest), i64::from(self.count) - 1);
        let message = format!("{subject} {index} is out of range: it must be an integer from {lowest} to {highest}");
        Error::new(Code::OutOfRange, message)
    }

    /// For a kernel that makes the check of shaders/indices.wgsl itself.
    pub fn explain(self) -> Explain {
        Rc::new(move |[index, ..]| self.refusal(index.into(), 0.0))
    }

    /// `formula` gets the place for its results.
    fn apply(work: &mut Work, given: &View, formula: &dyn Fn(&View) -> Formula) -> Result<View> {
        let (scalar, out) =
            (given.dtype.computed(), View::scratch(work, Dtype::U32, given.shape(), given.batch.count)?);
        // For the conversions between f32 and integers.
        let sources: &'static [_] = if scalar == Dtype::F32 { const { &[&expressions::F32] } } else { &[] };
        Map { sources, ..Map::new(scalar) }.run(work, formula(&out)).map(|()| out)
    }

    /// In a dispatch of its own.
    pub fn check(self, work: &mut Work, indices: &View) -> Result {
        let function = if self.allows_none { &CHECKED_UNLESS_NONE } else { &CHECKED_INDEX };
        let formula =
            |out: &View| function.writing([read(indices), integer(self.count)], [out]).reporting(self.explain());
        Self::apply(work, indices, &formula).map(drop)
    }

    /// The indices that numbers stand for. If it `wraps`, negative ones count from the end.
    pub fn indices_of(self, work: &mut Work, numbers: &View, wraps: bool) -> Result<View> {
        if numbers.dtype == Dtype::U32 {
            return Ok(numbers.clone());
        }
        let is_double = numbers.dtype.is_double();
        let explain: Explain = Rc::new(move |[low, high, sign]| {
            let size = if is_double {
                f64::from_bits(u64::from(high) << 32 | u64::from(low))
            } else {
                f32::from_bits(high).into()
            };
            self.refusal(if sign == 1 { -size } else { size }, if wraps { -f64::from(self.count) } else { 0.0 })
        });
        let inputs = || [read(numbers), integer(self.count), integer(wraps.into())];
        Self::apply(work, numbers, &|out| INDEX_OF.writing(inputs(), [out]).reporting(explain.clone()))
    }
}
