//! Solves a triangular system that is small enough for one workgroup per group of columns.

use super::binder::{Launch, operation_cost};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::shaders::BAND;
use crate::shaders::substitute::{BLOCKS, F64, TURNS};
use crate::tuning::{Choice, Tuning};

const THREADS: u32 = 128;

/// The rows that one thread has.
fn pack(dtype: Dtype) -> u32 {
    if dtype.is_double() { 1 } else { 16 / dtype.bytes() as u32 }
}

/// The largest system that `substitute` takes with these right-hand sides.
pub fn largest_order(tuning: &Tuning, b: &View) -> u32 {
    let profile = &tuning.profile;
    let steps = if b.cols == 1 { profile.substitute_steps_for_vector } else { profile.substitute_steps_for_matrix };
    // Between its blocks, f64 has products that take longer than their steps.
    let steps = if b.cols == 1 && b.dtype == Dtype::F64 { THREADS.min(2 * steps) } else { steps };
    pack(b.dtype) * tuning.choose(Choice::SubstituteSteps, steps)
}

/// b ← a⁻¹b
pub fn substitute(work: &mut Work, a: &View, band: Band, b: &View) -> Result {
    // The shader skips the divisions by a unit diagonal, so its loads need not supply the ones.
    let (unit, a) = (a.structure.unit, &a.unit_if(false));
    let pack = pack(b.dtype);
    let lanes = (THREADS / a.rows.div_ceil(pack).next_power_of_two()).min(b.cols.next_power_of_two());
    let wide = pack > 1 && a.rows > 16;
    let turned = wide && a.transposed().is_packed(pack);
    let memory = if turned { a.transposed() } else { a.clone() };
    Launch::new("substitute", b.dtype, pack, &[&BAND, &TURNS, if b.dtype == Dtype::F64 { &F64 } else { &BLOCKS }])
        .constant("THREADS", THREADS)
        .flag("UPPER", !band.is_lower())
        .flag("TURNED", turned)
        .flag("WHOLE", (wide || pack == 1) && a.rows.is_multiple_of(pack) && band.width() >= u64::from(a.rows))
        .region(a.shape(), band)
        .param("columns", b.cols)
        .param("lane_bits", lanes.ilog2())
        .param("unit", unit.into())
        .read("a", &memory, wide)
        .update("b", b, false)
        .run(work, b.cols.div_ceil(lanes).into(), a.len() * u64::from(lanes) * 16 * operation_cost(b.dtype))
}
