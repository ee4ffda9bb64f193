//! Launches the kernels of the factorisations, which are in shaders/linalg. They share numbers.wgsl and formulas.wgsl.

pub mod condense;
pub mod merge;
pub mod panels;
mod rows;
pub mod small;

use super::binder::Launch;
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::{Explain, Work};
use crate::shaders::Source;
use crate::shaders::formulas::ARITHMETIC;
use crate::shaders::linalg::{F32, F64, FORMULAS, NUMBERS, REPORT_FAILURE, TRUST};

/// What to do to a matrix with a scale, 2^power, that is kept on the GPU. Shaders multiply the power by this value and
/// then halve it, so that a square root needs no fraction.
#[derive(Clone, Copy)]
pub enum Rescale {
    Not = 0,
    Multiply = 2,
    /// By the square of the scale.
    MultiplyTwice = 4,
    Divide = -2,
    /// By its square root, which is the scale of a Cholesky factor.
    DivideByRoot = -1,
}

/// The files that every kernel and formula here may call into.
pub fn helpers(scalar: Dtype) -> &'static [&'static Source] {
    match scalar.is_double() {
        true => const { &[&F64, &ARITHMETIC, &NUMBERS, &FORMULAS, &TRUST] },
        false => const { &[&F32, &ARITHMETIC, &NUMBERS, &FORMULAS, &TRUST] },
    }
}

fn launch<'a>(
    variant: &'static str,
    scalar: Dtype,
    threads: u32,
    pack: u32,
    sources: &[&'static Source],
) -> Launch<'a> {
    let mut launch = Launch::new(variant, scalar, pack, helpers(scalar));
    // These kernels work in place, or on parts of their operands.
    launch.include(sources).constant("THREADS", threads).masked(true);
    launch
}

/// What a workgroup costs if it makes this many steps of arithmetic, each with its loads and its share of the barriers.
fn cost(scalar: Dtype, steps: u64) -> u64 {
    steps * (16 + 2 * super::binder::operation_cost(scalar))
}

/// Writing loops out would gain f64 nothing, since each of its operations is long.
fn unrolls(work: &Work, scalar: Dtype) -> bool {
    work.tuning.unrolls() && !scalar.is_double()
}

/// Reports a matrix's place in the vector `info`, and its status, unless that is 0. `first` has its number from 1, or
/// is absent for the only one.
pub fn report_failure(work: &mut Work, info: &View, first: &View, explain: Explain) -> Result {
    Launch::new("report failure", Dtype::U32, 1, &[&REPORT_FAILURE])
        .constant("THREADS", 1)
        .reporting(Some(explain))
        .read("info", info, false)
        .read("first", first, false)
        .run(work, 1, 1)
}
