//! Losses and their gradients.

use super::activations::SOFTMAX;
use super::call::{Output, Shape};
use super::operation::*;
use crate::array::Dtype::{C64, F32};
use crate::gpu::sources;
use crate::kernels::formula::{Arg, Formula, read, update, write};
use crate::kernels::reduce::{Reduction, Terms, reduce, reduce_and_spread};

sources! {
    LABELLED = "reductions/labelled.wgsl";
}

pub static OPERATIONS: &[Operation] = &[
    Operation {
        name: "crossEntropy",
        doc: doc!("out = −expected · log(max(predicted, 1e-7)), for each element, and 0 where expected is 0."),
        params: &[array("predicted"), array("expected"), OUT],
        in_place: true,
        plan: |work, call| call.elementwise(work, &SOFTMAX, "cross_entropy", Output::Replaced),
    },
    Operation {
        name: "crossEntropyBackward",
        doc: doc!("Adds the gradients of `crossEntropy` to predictedGrad, expectedGrad or both."),
        params: &[
            array("predicted"),
            array("expected"),
            GRAD,
            array("predictedGrad").written().named(),
            array("expectedGrad").written().named(),
        ],
        in_place: true,
        plan: |work, call| {
            let function = match (call.list("predictedGrad"), call.list("expectedGrad")) {
                ([], []) => fail!("needs the option predictedGrad, expectedGrad or both"),
                (_, []) => "predicted_gradient",
                ([], _) => "expected_gradient",
                _ => "both_gradients",
            };
            call.elementwise(work, &SOFTMAX, function, Output::Updated)
        },
    },
    Operation {
        name: "softmaxCrossEntropy",
        doc: doc!(
            "loss[i] = −log softmax(line i of logits)[labels[i]], where lines are as in `softmax`. The gradient of the \
              losses' sum is added to logitsGrad. A label out of range makes its loss and its line's gradient NaN."
        ),
        params: &[
            array("logits"),
            integers("labels"),
            vector("loss").written(),
            AXIS,
            array("logitsGrad").written().named(),
        ],
        in_place: false,
        plan: |work, call| {
            let logits = call.lines("logits")?;
            let per_line = |name| call.shaped(name, Shape::Vector(logits.rows), "logits");
            let (labels, loss) = (per_line("labels")?.view.broadcast(logits.shape()), &per_line("loss")?.view);
            let (reduction, terms) = (Reduction::merged(&LABELLED, F32, C64), Terms::pairs(&logits, &labels));
            reduce(work, reduction, &terms, &Formula::new(&SOFTMAX, "label_loss", [Arg::Value, write(loss)]))?;
            if call.list("logitsGrad").is_empty() {
                return Ok(());
            }
            let args = [read(&logits), Arg::Column, read(&labels), Arg::Value, update(&call.lines("logitsGrad")?)];
            reduce_and_spread(work, reduction, &terms, Formula::new(&SOFTMAX, "label_gradient", args))
        },
    },
];
