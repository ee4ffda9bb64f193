//! Applies a formula to every element of a matrix, or of a band of it.

use super::Operand;
use super::binder::{Launch, operation_cost};
use super::formula::{Formula, MOVES, read, write};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::{Work, sources};

sources! {
    MAP = "map.wgsl";
    pub BAND = "band.wgsl";
}

const THREADS: u32 = 256;

/// `scalar` is the type that the formula computes in.
pub fn map(work: &mut Work, scalar: Dtype, formula: Formula) -> Result {
    map_band(work, scalar, formula, Band::ALL)
}

pub fn map_band(work: &mut Work, scalar: Dtype, mut formula: Formula, mut band: Band) -> Result {
    if !formula.output().view.runs_along_rows() {
        formula.transpose();
        band = band.transposed();
    }
    let masked = band != Band::ALL;
    if !masked && formula.operands().all(|operand| operand.view.flattened().is_some()) {
        formula.rearrange(&|operand| Operand { view: operand.view.flattened().unwrap_or(operand.view.clone()) });
    }
    let output = &formula.output().view;
    let (rows, cols) = output.shape();
    let pack = (16 / scalar.bytes().max(4)) as u32;
    // An operand that runs down the columns is read in whole sectors if 8 rows go together.
    let crosses = |view: &View| rows > 1 && view.row_stride != 0 && view.col_stride != 0 && !view.runs_along_rows();
    let stack = if formula.operands().any(|operand| crosses(&operand.view)) { 8 } else { 1 };
    let adjacent = stack > 1 || output.is_packed(pack);
    let packs = u64::from(rows.next_multiple_of(stack)) * u64::from(cols.div_ceil(pack));

    Launch::new(if adjacent { "map adjacent" } else { "map spaced" }, scalar, pack, &[&BAND, &MAP])
        .constant("THREADS", THREADS)
        .constant("STACK", stack)
        .flag("ADJACENT", adjacent)
        .flag("BANDED", masked)
        .region((rows, cols), band)
        .masked(masked)
        .formula(&formula, scalar, adjacent)
        .run(work, packs.div_ceil(THREADS.into()), u64::from(THREADS * pack) * (64 + operation_cost(scalar)))
}

/// Copies bit for bit, or converts between f32 and bf16.
pub fn copy(work: &mut Work, from: &View, to: &View) -> Result {
    if from.dtype != to.dtype || from.dtype == Dtype::Bf16 {
        return map(work, Dtype::F32, Formula::new(&MOVES, "same", [read(from), write(to)]));
    }
    let raw = from.dtype.raw();
    map(work, raw, Formula::new(&MOVES, "same", [read(&from.retyped(raw)), write(&to.retyped(raw))]))
}
