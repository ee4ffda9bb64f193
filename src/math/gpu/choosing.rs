//! Picks positions in each row of an f32 matrix by their values.

use crate::array::Dtype::{F32, U32x4};
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, read};
use crate::kernels::map::map;
use crate::kernels::reduce::{Reduction, Terms, reduce};
use crate::kernels::select;
use crate::shaders::formulas::keys;
use crate::shaders::reductions::{DRAWN, drawn};

/// As many of the largest as `values` has columns, in descending order.
pub fn top_k(work: &mut Work, x: &View, values: &View, indices: &View) -> Result {
    if values.is_empty() {
        return Ok(());
    }
    let best = select::largest(work, x, values.cols)?;
    map(work, F32, keys::DESCENDING_ENTRY.writing([read(&best)], [&values.as_words(), indices]))
}

/// The position of the largest logit + 64 · noise.
pub fn winners(work: &mut Work, logits: &View, noise: &View, out: &View) -> Result {
    let formula = drawn::DRAWN.writing([Input::Value], [out]);
    reduce(work, Reduction::merged(&DRAWN, F32, U32x4), &Terms::pairs(logits, noise), &formula)
}
