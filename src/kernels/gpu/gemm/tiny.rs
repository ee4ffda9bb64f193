//! Products with a narrow side and a short k, and batches of small ones; see shaders/gemm/tiny.wgsl.

use super::Product;
use crate::array::Band;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::gpu::binder::Launch;
use crate::shaders::{BAND, gemm::TINY};
use crate::tuning::Tuning;

/// Past this side a tile is faster, since it loads each element once for many sums.
const LONGEST_SIDE: u32 = 16;
/// A thread takes all of k by itself. It may have more terms than the first of these only if the GPU is full anyway.
const DEPTHS: (u32, u32) = (16, 256);

pub fn suits(tuning: &Tuning, product: &Product, batch_count: u32) -> bool {
    let ((m, n), depth) = (product.shape(), product.depth());
    let elements = u64::from(m) * u64::from(n);
    let is_full = elements * u64::from(batch_count) >= u64::from(tuning.profile.cores) * 1024;
    let is_short = depth <= DEPTHS.0 || depth <= DEPTHS.1 && elements <= 1024 && is_full && batch_count > 1;
    m.min(n) <= LONGEST_SIDE && is_short
}

pub fn launch(work: &mut Work, product: &Product, formula: &Formula) -> Result {
    let (scalar, (m, n), depth, count) = (product.scalar, product.shape(), product.depth(), formula.batch_count());
    let widest = if scalar.is_double() { 1 } else { 16 / scalar.bytes() as u32 };
    let (threads, pack, step) = (work.tuning.threads, n.clamp(1, widest), depth.clamp(1, widest));
    let packs = u64::from(m) * u64::from(n.div_ceil(pack)) * u64::from(count);
    // Its loads take longer than its arithmetic.
    let cost = u64::from(threads * pack) * (64 + u64::from(depth) * (16 + product.term_cost));
    product
        .describe_a(&mut Launch::new("gemm tiny", scalar, pack, &[&BAND, &TINY]))
        .teamed()
        .constant("THREADS", threads)
        .constant("STEP", step)
        .flag("TRIANGULAR", product.a_band != Band::ALL)
        .region((m, n), product.band)
        .masked(product.is_banded())
        .param("count", count)
        .input("a", &product.a, pack == widest && step == widest)
        .input("b", &product.b, pack == widest)
        .formula(formula, scalar, pack == widest)
        .run(work, packs.div_ceil(threads.into()), cost)
}
