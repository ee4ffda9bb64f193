//! Reduces rows that fit a workgroup's registers, and applies a formula to them there; see shaders/reduce/held.wgsl.

use super::layout::Layout;
use super::{Reduction, Terms};
use crate::array::Band;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::formula::Input;
use crate::kernels::gpu::binder::Launch;
use crate::shaders::BAND;
use crate::shaders::reduce::{FIRST_PASS, HELD, TREE};
use crate::tuning::{Choice, Tuning};

/// The elements that a thread holds: if there are threads enough, and at most.
const ELEMENTS: (u32, u32) = (16, 32);

pub struct Held {
    pack: u32,
    lanes: u32,
    /// The packs that each lane holds.
    each: u32,
}

impl Held {
    pub fn choose(tuning: &Tuning, layout: &Layout, terms: &Terms) -> Option<Self> {
        let (length, threads) = (terms.a.shape().1, tuning.threads);
        let pack = if length.is_multiple_of(layout.pack) { layout.pack } else { 1 };
        let fewest = length.div_ceil(ELEMENTS.0).min(threads).next_power_of_two();
        let lanes = tuning.choose(Choice::ReduceLanes, layout.lanes.max(fewest));
        let each = length.div_ceil(lanes * pack).next_power_of_two();
        let fits = layout.along && length > 0 && each * pack <= ELEMENTS.1;
        (fits && tuning.choose(Choice::ReduceHeld, 1) != 0).then_some(Self { pack, lanes, each })
    }

    pub fn run(self, work: &mut Work, reduction: Reduction, terms: &Terms, mut formula: Formula) -> Result {
        let (Self { pack, lanes, each }, threads) = (self, work.tuning.threads);
        for input in &mut formula.inputs {
            if matches!(input, Input::Read(read) if read.view.coincides(&terms.a.view)) {
                *input = Input::Held;
            }
        }
        Launch::new("along held", reduction.scalar, pack, &[&BAND, &TREE, &FIRST_PASS, &HELD])
            .include(&reduction.sources)
            .include(reduction.helpers)
            .constant("THREADS", threads)
            .constant("TOTALS", 1)
            .constant("EACH", each)
            .lean(true)
            .flag("UNROLLED", work.tuning.unrolls())
            .region(terms.a.shape(), Band::ALL)
            .param("lane_bits", lanes.ilog2())
            .input("a", &terms.a, true)
            .input("b", &terms.b, true)
            .formula(&formula, reduction.total, true)
            .run(work, terms.a.shape().0.div_ceil(threads / lanes).into(), u64::from(64 * threads * (each * pack + 1)))
    }
}
