//! Functions of each row of a matrix: sums that accumulate, softmax and norms. For columns, pass transposed views.
//! An output of the matrix's shape may be exactly one of the inputs.

use crate::array::Dtype::{F32, F32x2, U32x4};
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Bounds;
use crate::kernels::Factor;
use crate::kernels::formula::{Input, by_column, integer, read, scalar};
use crate::kernels::reduce::{Reduction, Terms, reduce, reduce_and_spread};
use crate::shaders::formulas::labels::LABEL_LOSS;
use crate::shaders::formulas::{SOFTMAX, norms, softmax, sum};
use crate::shaders::reductions::{EXPONENTIALS, LABELLED, MOMENTS, OWN_PRODUCTS, PLAIN_MOMENTS};

/// outᵢ ← outᵢ + Σⱼ xᵢⱼ
pub fn add_sums(work: &mut Work, x: &View, out: &View) -> Result {
    reduce(work, Reduction::elements(out.dtype), &Terms::of(x), &sum::SUM_OF.updating([Input::Value], [out]))
}

pub fn softmax(work: &mut Work, x: &View, out: &View) -> Result {
    let formula = softmax::SOFTMAX.writing([read(x), Input::Value], [out]);
    reduce_and_spread(work, Reduction::merged(&EXPONENTIALS, F32, F32x2), &Terms::of(x), formula)
}

/// Adds to `x_grad`. y is what `softmax` gave.
pub fn softmax_backward(work: &mut Work, y: &View, grad: &View, x_grad: &View) -> Result {
    let formula = softmax::SOFTMAX_BACKWARD.updating([read(y), read(grad), Input::Value], [x_grad]);
    reduce_and_spread(work, Reduction::products(F32), &Terms::pairs(y, grad), formula)
}

/// lossᵢ ← −log softmax(row i)[labelsᵢ]. The gradient of the losses' sum is added to `grad`.
pub fn softmax_cross_entropy(
    work: &mut Work,
    logits: &View,
    labels: &View,
    loss: &View,
    grad: Option<&View>,
) -> Result {
    let bounds = Bounds::or_none("softmaxCrossEntropy: the label", logits.cols);
    let formula = LABEL_LOSS.writing([Input::Value, read(labels), integer(bounds.count)], [loss]);
    let labels = labels.broadcast(logits.shape());
    let reduction = Reduction { helpers: const { &[&SOFTMAX] }, ..Reduction::merged(&LABELLED, F32, U32x4) };
    let terms = Terms::pairs(logits, &labels);
    reduce(work, reduction, &terms, &formula.reporting(bounds.explain()))?;
    let Some(grad) = grad else { return Ok(()) };
    let inputs = [read(logits), Input::Column, read(&labels), Input::Value];
    reduce_and_spread(work, reduction, &terms, softmax::LABEL_GRADIENT.updating(inputs, [grad]))
}

pub fn squares() -> Reduction {
    Reduction::sum(&OWN_PRODUCTS, F32)
}

pub fn moments() -> Reduction {
    Reduction::new([&MOMENTS, &PLAIN_MOMENTS], F32, U32x4)
}

pub fn row_length(x: &View) -> Input {
    Input::Scalar(Factor::real(F32, x.cols.into()))
}

pub fn rms_norm(work: &mut Work, x: &View, weight: &View, epsilon: &Factor, out: &View) -> Result {
    let inputs = [read(x), by_column(weight, x), Input::Value, row_length(x), scalar(epsilon)];
    reduce_and_spread(work, squares(), &Terms::of(x), norms::RMS_NORM.writing(inputs, [out]))
}

pub fn layer_norm(work: &mut Work, x: &View, weight: &View, bias: &View, epsilon: &Factor, out: &View) -> Result {
    let inputs = [read(x), by_column(weight, x), by_column(bias, x), Input::Value, row_length(x), scalar(epsilon)];
    let formula = norms::LAYER_NORM.writing(inputs, [out]);
    reduce_and_spread(work, moments(), &Terms::of(x), formula)
}
