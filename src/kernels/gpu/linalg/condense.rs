//! Reflects a Hermitian matrix into a real tridiagonal one, or a square matrix into a real bidiagonal one.
//!
//! A step takes two dispatches. One finds the reflector that clears a row. The other goes through the rest of the
//! matrix, to multiply it by that reflector's vector, and on the way applies what the steps before have left pending. A
//! matrix that is not Hermitian has its columns cleared too. They are the rows of a second copy, its conjugate
//! transpose, and the steps take the copies in turn. So one pair of kernels does both jobs, and always reads along
//! memory.

use super::{cost, launch};
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::kernels::map::fill;
use crate::shaders::linalg::condense::{REFLECT, SWEEP};
use crate::shaders::linalg::{REFLECTOR, TOTALS};
use crate::tuning::Choice;

/// A row-major copy of the matrix, whose rows are padded to whole packs.
pub struct WorkingCopy {
    /// Afterwards, row i has the tail of its reflector, still to be multiplied by `reflectors[i][1]`.
    pub matrix: View,
    /// τ, and that scale.
    pub reflectors: View,
}

/// A Hermitian matrix has one copy. Any other has two, of which the first is the conjugate transpose of the second. `couplings` gets β
/// of each step: the subdiagonal, or the diagonal and the superdiagonal in turns. `diagonal` is only for a Hermitian
/// matrix.
pub fn condense(work: &mut Work, copies: &[WorkingCopy], diagonal: &View, couplings: &View) -> Result {
    let View { dtype, rows: n, batch, .. } = copies[0].matrix;
    let (threads, is_hermitian) = (work.tuning.threads, copies.len() == 1);
    let pack = if dtype.is_double() { 1 } else { 16 / dtype.bytes() as u32 };
    let padded = n.next_multiple_of(4);
    let vectors = View::scratch(work, dtype, (7, padded), batch.count)?;
    let product = View::scratch(work, dtype, (1, padded), batch.count)?;
    for zeroed in [&vectors, &product] {
        fill(work, zeroed, &Factor::real(dtype, 0.0))?;
    }
    let mut kernels = Vec::new();
    for WorkingCopy { matrix, reflectors } in copies {
        let begin = |variant, kernel| {
            let mut launch = launch(variant, dtype, threads, pack, &[&TOTALS, &REFLECTOR, kernel]);
            launch
                .scaled()
                .flag("HERMITIAN", is_hermitian)
                .param("step", 0)
                .param("line", 0)
                .param("start", 0)
                .param("lanes", 0);
            launch.param("cols", n).update("a", matrix, true);
            launch
        };
        let reflect = begin("condense reflect", &REFLECT)
            .with_hidden_zero()
            .update("vectors", &vectors, true)
            .read("product", &product, true)
            .write("diagonal", diagonal, false)
            .write("couplings", couplings, false)
            .write("reflectors", reflectors, false)
            .bound(work)?;
        let sweep = begin("condense sweep", &SWEEP)
            .read("vectors", &vectors, true)
            .write("product", &product, false)
            .bound(work)?;
        kernels.push((reflect, sweep));
    }
    for step in 0..if is_hermitian { n } else { 2 * n - 1 } {
        let (line, start) = if is_hermitian { (step, step + 1) } else { (step / 2, step.div_ceil(2)) };
        let ((reflect, sweep), length) = (&kernels[step as usize % copies.len()], n - line);
        let lanes = lanes(work, dtype, length, pack);
        let params = [step, line, start, lanes];
        reflect.run(work, &params, 1, cost(dtype, 8 * u64::from(length + threads)))?;
        let rows = threads / lanes;
        sweep.run(
            work,
            &params,
            (length - 1).div_ceil(rows).into(),
            cost(dtype, 2 * u64::from(rows * length + threads)),
        )?;
    }
    Ok(())
}

/// The threads that share a row in a sweep.
fn lanes(work: &Work, dtype: Dtype, length: u32, pack: u32) -> u32 {
    let loads = work.tuning.choose(Choice::LinalgLoads, if dtype.is_double() { 16 } else { 4 });
    length.div_ceil(pack * loads).next_power_of_two().clamp(32, work.tuning.threads)
}
