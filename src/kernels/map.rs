//! Applies a formula to every element of a matrix, or of a band of it.

use super::binder::{Launch, operation_cost};
use super::formula::{Factor, Formula, MOVES, read, scalar, write};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::{Work, sources};

sources! {
    MAP = "map.wgsl";
    pub BAND = "band.wgsl";
}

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
    if !masked && formula.output().view.rows > 1 {
        formula.flatten();
    }
    let output = &formula.output().view;
    let (rows, cols) = formula.output().shape();
    // Arithmetic limits daxpy, so there a longer pack, which shares the indexing, beats a single access.
    let pack = if scalar == Dtype::F64 && formula.function == "axpy" { 4 } else { (16 / scalar.bytes().max(4)) as u32 };
    // An operand that runs down the columns is read in whole sectors if 8 rows go together.
    let crosses = |view: &View| {
        let down = view.row_stride != 0 && view.col_stride != 0 && !view.runs_along_rows();
        rows > 1 && (down || view.structure.mirror != (false, false))
    };
    let stack = if formula.operands().any(|operand| crosses(&operand.view)) { 8 } else { 1 };
    let adjacent = stack > 1 || output.is_packed(pack);
    let packs = u64::from(rows.next_multiple_of(stack)) * u64::from(cols.div_ceil(pack));
    let threads = work.gpu.limits.threads;
    // A formula has about one product for each argument past its second.
    let products = formula.args.len().max(3) as u64 - 2;
    let cost = u64::from(threads * pack) * (64 + products * operation_cost(scalar));

    Launch::new(if adjacent { "map adjacent" } else { "map spaced" }, scalar, pack, &[&BAND, &MAP])
        .constant("THREADS", threads)
        .constant("STACK", stack)
        .flag("ADJACENT", adjacent)
        .flag("BANDED", masked)
        .region((rows, cols), band)
        .masked(masked)
        .formula(&formula, scalar, adjacent)
        .run(work, packs.div_ceil(threads.into()), cost)
}

/// Copies bit for bit, or converts between f32 and bf16.
pub fn copy(work: &mut Work, from: &View, to: &View) -> Result {
    if from.dtype != to.dtype || from.dtype == Dtype::Bf16 || from.structure.is_special() {
        return map(work, from.dtype.computed(), Formula::new(&MOVES, "same", [read(from), write(to)]));
    }
    let raw = from.dtype.raw();
    map(work, raw, Formula::new(&MOVES, "same", [read(&from.retyped(raw)), write(&to.retyped(raw))]))
}

pub fn fill(work: &mut Work, out: &View, value: &Factor) -> Result {
    map(work, out.dtype.computed(), Formula::new(&MOVES, "same", [scalar(value), write(out)]))
}

/// A plain copy in scratch memory, which runs the same way and has lines that start on whole packs.
pub fn duplicate(work: &mut Work, view: &View) -> Result<View> {
    if !view.runs_along_rows() && view.cols > 1 {
        return Ok(duplicate(work, &view.transposed())?.transposed());
    }
    let padded = view.cols.next_multiple_of(if view.cols > 16 { 4 } else { 1 });
    let twin = View::scratch(work, view.dtype, view.rows, padded)?.block(0, 0, view.rows, view.cols);
    copy(work, view, &twin)?;
    Ok(twin)
}
