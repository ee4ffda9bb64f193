//! Copies arrays, and converts their elements by the simplest of expressions.

use super::Expression;
use crate::array::{Dtype, Tensor, View, regroup};
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::map::{copy, copy_elements};

/// out ← x, converted, where both have one shape. Within a type, every bit is kept. A complex x needs a complex `out`.
pub fn assign(work: &mut Work, x: &Tensor, out: &Tensor) -> Result {
    if x.is_empty() {
        return Ok(());
    }
    if x.dtype().has_blocks() {
        // Weights are only ever unpacked whole, and into a matrix.
        let [from, to] = [x, out].map(|matrix| matrix.grouped([0, matrix.rank() - 1]).expect("it is a matrix"));
        return copy(work, &from, &to);
    }
    if x.dtype() == out.dtype() {
        return copy_elements(work, x, out);
    }
    let is_wide = out.dtype().is_double() || out.dtype() == Dtype::I32;
    let mut expression = Expression::new(x.dtype().widened(if is_wide { Dtype::F64 } else { Dtype::F32 }), out.shape());
    expression.push_array(x);
    expression.convert_into(work, out)
}

/// The same for views. Within a type, they may have a structure.
pub fn convert(work: &mut Work, x: &View, out: &View) -> Result {
    if x.dtype != out.dtype {
        return assign(work, &x.into(), &out.into());
    }
    let (mut x, mut out) = (x.clone(), out.clone());
    regroup(&mut [&mut out, &mut x]);
    copy(work, &x, &out)
}

impl Tensor {
    /// A row-major copy in scratch memory.
    pub fn copied(&self, work: &mut Work, dtype: Dtype) -> Result<Self> {
        let copy = Self::scratch(work, dtype, &self.shape())?;
        assign(work, self, &copy).map(|()| copy)
    }

    /// A copy that repeats what this repeats, and so stores each element once.
    pub fn converted(&self, work: &mut Work, dtype: Dtype) -> Result<Self> {
        Ok(self.without_repeats().copied(work, dtype)?.spread_over(&self.shape()))
    }
}
