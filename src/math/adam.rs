//! One step of Adam with decoupled weight decay, in f32.

use crate::array::Dtype::F32;
use crate::array::View;
use crate::engine::Work;
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::formula::{Input, read, scalar};
use crate::kernels::map::map;
use crate::shaders::formulas::optimizers::{ADAM, COUNT_STEP};

pub struct Adam<'a> {
    pub learning_rate: &'a Factor,
    pub beta1: &'a Factor,
    pub beta2: &'a Factor,
    pub epsilon: &'a Factor,
    pub weight_decay: &'a Factor,
}

impl Adam<'_> {
    /// Adds one to `step`, and gives the bias corrections. They are the same for every element, so one thread works them out.
    pub fn count_step(&self, work: &mut Work, step: &View) -> Result<View> {
        let corrections = View::scratch(work, F32, (2, 1), step.batch.count)?;
        let [first, second] = [0, 1].map(|at| corrections.row_range(at..at + 1).as_words());
        let inputs = [scalar(self.beta1), scalar(self.beta2), read(step)];
        map(work, F32, COUNT_STEP.writing(inputs, [step, &first, &second])).map(|()| corrections)
    }

    /// m and v are the running means of the gradient and its square.
    pub fn step(&self, work: &mut Work, corrections: &View, [param, grad, m, v]: [&View; 4]) -> Result {
        let inputs = [
            read(grad),
            scalar(self.beta1),
            scalar(self.beta2),
            // Read as a pair, they take one of the few bindings and not two.
            Input::Scalar(Factor::OnGpu(corrections.as_pair())),
            scalar(self.learning_rate),
            scalar(self.epsilon),
            scalar(self.weight_decay),
        ];
        map(work, F32, ADAM.updating(inputs, [param, m, v]))
    }
}
