//! Level 1 of BLAS. The functions that work element by element take matrices too.

pub use super::totals::*;
use crate::array::{Banded, Dtype, View};
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::formula::{Input, read, scalar};
use crate::kernels::map::{Map, map};
use crate::kernels::matvec::multiply;
use crate::kernels::{Factor, Formula};
use crate::shaders::formulas::{arithmetic, blas, f64_axpy, moves};

/// x ← αx
pub fn scale(work: &mut Work, alpha: &Factor, x: &View) -> Result {
    map(work, x.dtype, arithmetic::PRODUCT.updating([scalar(alpha)], [x]))
}

/// x ← αx, for a real α
pub fn scale_by_real(work: &mut Work, alpha: &Factor, x: &View) -> Result {
    map(work, x.dtype, arithmetic::PRODUCT_WITH_REAL.updating([scalar(alpha)], [x]))
}

/// x ↔ y, bit for bit
pub fn swap(work: &mut Work, x: &View, y: &View) -> Result {
    map(work, x.dtype.as_words(), moves::SWAPPED.updating([], [&x.as_words(), &y.as_words()]))
}

/// y ← αx + y
pub fn axpy(work: &mut Work, alpha: &Factor, x: &View, y: &View) -> Result {
    let inputs = [scalar(alpha), read(x)];
    if y.dtype != Dtype::F64 {
        return map(work, y.dtype, blas::AXPY.updating(inputs, [y]));
    }
    // In f64 the arithmetic sets the speed, not the memory. So a thread takes more elements, which share its indexing.
    Map { pack: 4, ..Map::new(y.dtype) }.run(work, f64_axpy::F64_AXPY.updating(inputs, [y]))
}

/// (x, y) ← (cx + sy, cy − sx), for real c and s
pub fn rotate(work: &mut Work, x: &View, y: &View, c: &Factor, s: &Factor) -> Result {
    map(work, x.dtype, blas::ROTATE.updating([scalar(c), scalar(s)], [x, y]))
}

/// (x, y) ← (h11·x + h12·y, h21·x + h22·y), where `h` is [h11, h21, h12, h22]
pub fn mix(work: &mut Work, x: &View, y: &View, h: [f64; 4]) -> Result {
    map(work, x.dtype, blas::MIX_PAIR.updating(h.map(|h| Input::Scalar(Factor::real(x.dtype.real(), h))), [x, y]))
}

/// out ← Σ xᵢyᵢ
pub fn dot(work: &mut Work, x: &View, y: &View, out: &View) -> Result {
    multiply(work, &Banded::whole(&x.transposed()), y, &Formula::store(out))
}

/// out ← Σ |re xᵢ| + |im xᵢ|
pub fn asum(work: &mut Work, x: &View, out: &View) -> Result {
    sums_of_magnitudes(work, &x.transposed(), out)
}

/// out ← ‖x‖₂, with no overflow or underflow on the way
pub fn nrm2(work: &mut Work, x: &View, out: &View) -> Result {
    norms(work, &x.transposed(), out)
}
