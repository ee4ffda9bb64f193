//! Checks indices that only the GPU can see.

use std::rc::Rc;

use super::formula::{integer, read};
use super::map::Map;
use super::{Bounds, Formula};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::{Explain, Work};
use crate::shaders::expressions;
use crate::shaders::formulas::whole_numbers::INDEX_OF;
use crate::shaders::indices::{CHECKED_INDEX, CHECKED_UNLESS_NONE};

impl Bounds {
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
