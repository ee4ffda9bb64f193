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
    export! {
        /// The cross-entropy of each element: out = −expected · log(max(predicted, 1e-7)).
        ///
        /// It is 0 where expected is 0. From scores, `nn.softmaxCrossEntropy` is more accurate.
        /// @param out The result, in that shape too.
        /// @python none
        /// @see crossEntropy
        /// @example
        /// const out = zeros(2);
        /// await nn.crossEntropy(device, array(Float32Array.of(0.5, 0.5)), array(Float32Array.of(1, 0)), out);
        /// console.log(await out.toArray()); // ≈ [0.693, 0]
        "crossEntropy",
        [alike("predicted"), alike("expected"), OUT],
        |work, [predicted, expected, out]| set(work, out, &CROSS_ENTROPY, [predicted, expected])
    },
    export! {
        /// The gradients of `nn.crossEntropy`, which are added to predictedGrad, expectedGrad or both.
        /// @option predictedGrad The gradient of predicted, in its shape. By default it is not computed.
        /// @option expectedGrad That of expected. By default it is not computed.
        /// @throws `INVALID_ARGUMENT` if neither is given.
        /// @python none
        /// @example
        /// const predictedGrad = zeros(1);
        /// await nn.crossEntropyBackward(device, array(Float32Array.of(0.5)), ones(1), ones(1), { predictedGrad });
        /// console.log(await predictedGrad.item()); // ≈ -2
        "crossEntropyBackward",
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
    },
    export! {
        /// A classifier's loss for each line of scores: loss[i] = −log softmax(line i)[labels[i]].
        /// @param logits The scores, with one for each class along `axis`.
        /// @param labels A vector with the right class of each line. 2³² − 1 stands for none: its loss is 0, and it
        ///   adds no gradient.
        /// @param loss A vector with an element for each line.
        /// @throws `OUT_OF_RANGE` if any other label is no class.
        /// @python torch.nn.functional.cross_entropy
        /// @see crossEntropy
        /// @example
        /// const [loss, logitsGrad] = [zeros(1), zeros([1, 2])];
        /// await nn.softmaxCrossEntropy(device, zeros([1, 2]), array(Uint32Array.of(1)), loss, { logitsGrad });
        /// console.log(await loss.item(), await logitsGrad.toArray()); // ≈ 0.693 [[0.5, -0.5]]
        "softmaxCrossEntropy",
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
    },
    export! {
        /// The loss of each yes-or-no score: loss = −expected · log σ(logits) − (1 − expected) · log(1 − σ(logits)).
        ///
        /// σ is `nn.sigmoid`.
        /// @param logits The scores, in any shape.
        /// @param loss The result, in that shape too.
        /// @python torch.nn.functional.binary_cross_entropy_with_logits
        /// @example
        /// const [loss, logitsGrad] = [zeros(1), zeros(1)];
        /// await nn.sigmoidCrossEntropy(device, zeros(1), ones(1), loss, { logitsGrad });
        /// console.log(await loss.item(), await logitsGrad.item()); // ≈ 0.693 -0.5
        "sigmoidCrossEntropy",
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
    },
];
