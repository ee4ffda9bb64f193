//! Checks indices that only the GPU can see. One that is out of range spoils all that its call writes.

use std::rc::Rc;

use super::formula::{integer, read};
use super::map::Map;
use crate::array::{Dtype, View};
use crate::call::number_text;
use crate::error::{Code, Error, Result};
use crate::gpu::{Explain, Work};
use crate::shaders::Function;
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

    fn apply(self, work: &mut Work, function: &'static Function<2, 1>, explain: Explain, given: &View) -> Result<View> {
        let out = View::scratch(work, Dtype::U32, given.shape(), given.batch.count)?;
        let formula = function.writing([read(given), integer(self.count)], [&out]).reporting(explain);
        Map { pack: 1, ..Map::new(given.dtype) }.run(work, formula)?;
        Ok(out)
    }

    /// In a dispatch of its own.
    pub fn check(self, work: &mut Work, indices: &View) -> Result {
        let function = if self.allows_none { &CHECKED_UNLESS_NONE } else { &CHECKED_INDEX };
        self.apply(work, function, self.explain(), indices).map(drop)
    }

    /// The indices that numbers in f64 stand for, where negative ones count from the end.
    pub fn indices_of(self, work: &mut Work, numbers: &View) -> Result<View> {
        let explain = move |[low, high, _]: [u32; 3]| {
            self.refusal(f64::from_bits(u64::from(high) << 32 | u64::from(low)), -f64::from(self.count))
        };
        self.apply(work, &INDEX_OF, Rc::new(explain), numbers)
    }
}
