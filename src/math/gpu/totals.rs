//! The functions of vectors.rs that need a reduction of their own.

use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Factor;
use crate::kernels::formula::{Input, scalar};
use crate::kernels::reduce::{Reduction, Terms, keep, reduce};
use crate::shaders::reductions::{self, largest_magnitude, squares_f32, squares_f64, widened_products};

fn pairs(x: &View, y: &View) -> Terms {
    Terms::with_vector(&x.transposed(), y)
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

/// `asum` of each row
pub fn sums_of_magnitudes(work: &mut Work, x: &View, out: &View) -> Result {
    let reduction = Reduction::new([&reductions::REAL_SUM, &reductions::MAGNITUDES], x.dtype, x.dtype.real());
    reduce(work, reduction, &Terms::of(x), &keep(out))
}

/// `nrm2` of each row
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
