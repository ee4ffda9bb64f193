//! Level 1 of BLAS. The functions that work element by element take matrices too.

use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, read, scalar};
use crate::kernels::map::{Map, map};
use crate::kernels::reduce::{Reduction, Terms, keep, reduce};
use crate::kernels::{Factor, Formula};
use crate::shaders::formulas::{arithmetic, blas, f64_axpy, moves};
use crate::shaders::reductions::{self, largest_magnitude, squares_f32, squares_f64, widened_products};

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

fn pairs(x: &View, y: &View) -> Terms {
    Terms::with_vector(&x.transposed(), y)
}

/// out ← Σ xᵢyᵢ
pub fn dot(work: &mut Work, x: &View, y: &View, out: &View) -> Result {
    reduce(work, Reduction::products(x.dtype), &pairs(x, y), &Formula::store(out))
}

fn widened_products() -> Reduction {
    Reduction::new([&reductions::F64_PRODUCTS, &reductions::WIDENED_PRODUCTS], Dtype::F64, Dtype::F64)
}

/// out ← Σ xᵢyᵢ, where x and y are f32, and the sum and `out` are f64
pub fn wide_dot(work: &mut Work, x: &View, y: &View, out: &View) -> Result {
    reduce(work, widened_products(), &pairs(x, y), &keep(out))
}

/// out ← first + Σ xᵢyᵢ, where all are f32 but the sum is f64
pub fn narrowed_dot(work: &mut Work, first: &Factor, x: &View, y: &View, out: &View) -> Result {
    let formula = widened_products::NARROWED_SUM.writing([scalar(first), Input::Value], [out]);
    reduce(work, widened_products(), &pairs(x, y), &formula)
}

/// out ← Σ |re xᵢ| + |im xᵢ|
pub fn asum(work: &mut Work, x: &View, out: &View) -> Result {
    sums_of_magnitudes(work, &x.transposed(), out)
}

/// The same for each row of a matrix
pub fn sums_of_magnitudes(work: &mut Work, x: &View, out: &View) -> Result {
    let reduction = Reduction::new([&reductions::REAL_SUM, &reductions::MAGNITUDES], x.dtype, x.dtype.real());
    reduce(work, reduction, &Terms::of(x), &keep(out))
}

/// out ← ‖x‖₂, with no overflow or underflow on the way
pub fn nrm2(work: &mut Work, x: &View, out: &View) -> Result {
    norms(work, &x.transposed(), out)
}

/// The same for each row of a matrix
pub fn norms(work: &mut Work, x: &View, out: &View) -> Result {
    let (root, total) =
        if x.dtype.is_double() { (&squares_f64::ROOT, Dtype::U32x4) } else { (&squares_f32::ROOT, Dtype::U32x2) };
    let reduction = Reduction::new([root.0.source, &reductions::NORM], x.dtype.computed(), total);
    reduce(work, reduction, &Terms::of(x), &root.writing([Input::Value], [out]))
}

/// out ← the first position of the largest |re xᵢ| + |im xᵢ|
pub fn iamax(work: &mut Work, x: &View, out: &View) -> Result {
    let reduction = Reduction::merged(&reductions::LARGEST_MAGNITUDE, x.dtype, Dtype::U32x4);
    reduce(work, reduction, &Terms::of(&x.transposed()), &largest_magnitude::POSITION.writing([Input::Value], [out]))
}
