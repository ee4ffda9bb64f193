//! Declares losses and their gradients.

use super::params::*;
use crate::array::Dtype::F32;
use crate::kernels::formula::read;
use crate::kernels::map::Map;
use crate::math::lines::softmax_cross_entropy;
use crate::shaders::formulas::sigmoid_loss::{SIGMOID_GRADIENT, SIGMOID_LOSS};
use crate::shaders::formulas::softmax::{BOTH_GRADIENTS, CROSS_ENTROPY, EXPECTED_GRADIENT, PREDICTED_GRADIENT};
use crate::shaders::formulas::{ACTIVATIONS, SOFTMAX};

pub static OPERATIONS: &[Export] = &[
    export!(
        "crossEntropy",
        "out = −expected · log(max(predicted, 1e-7)), for each element, and 0 where expected is 0.",
        [alike("predicted"), alike("expected"), OUT],
        |work, [predicted, expected, out]| set(work, out, &CROSS_ENTROPY, [predicted, expected])
    ),
    export!(
        "crossEntropyBackward",
        "Adds the gradients of `crossEntropy` to predictedGrad, expectedGrad or both.",
        [
            alike("predicted"),
            alike("expected"),
            GRAD,
            alike("predictedGrad").in_place().option(),
            alike("expectedGrad").in_place().option()
        ],
        |work, [predicted, expected, grad, of_predicted, of_expected]| {
            let inputs = [predicted, expected, grad];
            match (of_predicted.is_absent(), of_expected.is_absent()) {
                (false, true) => update(work, [of_predicted], &PREDICTED_GRADIENT, inputs),
                (true, _) => update(work, [of_expected], &EXPECTED_GRADIENT, inputs),
                (false, false) => update(work, [of_predicted, of_expected], &BOTH_GRADIENTS, inputs),
            }
        },
        |_, [.., of_predicted, of_expected]| {
            let has_one = !of_predicted.is_absent() || !of_expected.is_absent();
            ensure!(has_one, "needs the option predictedGrad, expectedGrad or both");
            Ok(())
        }
    ),
    export!(
        "softmaxCrossEntropy",
        "loss[i] = −log softmax(line i of logits)[labels[i]], where lines are as in `softmax`. The gradient of the \
         losses' sum is added to logitsGrad. The label 4294967295 stands for none: its loss is 0, and it adds no \
         gradient.",
        [
            along_axis("logits"),
            integers("labels", vector(M)),
            array("loss", vector(M)).written(),
            axis(),
            along_axis("logitsGrad").written().option()
        ],
        |work, [logits, labels, loss, axis, grad]| {
            let grad = (!grad.is_absent()).then(|| grad.lines(axis));
            let [labels, loss] = [labels, loss].map(|vector| vector.for_lines_of(logits));
            softmax_cross_entropy(work, &logits.lines(axis), &labels, &loss, grad.as_ref())
        }
    ),
    export!(
        "sigmoidCrossEntropy",
        "loss = −expected · log σ(logits) − (1 − expected) · log(1 − σ(logits)), for each element, where σ is `sigmoid`. \
         The gradient of the losses' sum is added to logitsGrad.",
        [alike("logits"), alike("expected"), alike("loss").in_place(), alike("logitsGrad").written().option()],
        |work, [logits, expected, loss, grad]| {
            let inputs = || [read(logits.view()), read(expected.view())];
            let map = || Map::of_cost(F32, 40, const { &[&ACTIVATIONS, &SOFTMAX] });
            // The gradient comes first, since the loss may take the place of an input.
            if let Some(grad) = grad.given() {
                map().run(work, SIGMOID_GRADIENT.updating(inputs(), [grad]))?;
            }
            map().run(work, SIGMOID_LOSS.writing(inputs(), [loss.view()]))
        }
    ),
];
