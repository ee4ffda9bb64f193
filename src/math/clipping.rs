//! Scales a list of gradients down together.

use super::vectors::{norms, nrm2, scale};
use crate::array::Dtype::F32;
use crate::array::View;
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::formula::{read, scalar};
use crate::kernels::map::{copy, map};
use crate::shaders::formulas::optimizers::CLIPPING_FACTOR;

/// Makes the Euclidean norm of all their elements `most` or less. `norm` gets what it was before.
pub fn clip(work: &mut Work, grads: &[View], most: &Factor, norm: Option<&View>) -> Result {
    let count = grads[0].batch.count;
    let each = View::scratch(work, F32, (grads.len() as u32, 1), count)?;
    for (grad, at) in grads.iter().zip(0..) {
        let lines = if grad.runs_along_rows() { grad.clone() } else { grad.transposed() };
        let elements = match lines.flattened() {
            Some(row) => row.transposed(),
            None => {
                let of_lines = View::scratch(work, F32, (lines.rows, 1), count)?;
                norms(work, &lines, &of_lines)?;
                of_lines
            }
        };
        nrm2(work, &elements, &each.row_range(at..at + 1))?;
    }
    let total = View::scratch(work, F32, (1, 1), count)?;
    nrm2(work, &each, &total)?;
    if let Some(norm) = norm {
        copy(work, &total, norm)?;
    }
    let factor = each.row_range(0..1);
    map(work, F32, CLIPPING_FACTOR.writing([read(&total), scalar(most)], [&factor]))?;
    grads.iter().try_for_each(|grad| scale(work, &Factor::OnGpu(factor.clone()), grad))
}
