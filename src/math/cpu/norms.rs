//! The norms of a transformer and their gradients, in double precision. ../gpu/norm_gradients.rs has the formula for those.

use crate::array::View;
use crate::cpu::{Work, filled};
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::tasks::Norm;

impl Norm<'_> {
    /// Normalises a row, and gives what it was multiplied by. That is NaN if its squares overflow f32, as on a GPU.
    fn normalise(&self, row: &mut [f64], epsilon: f64) -> f64 {
        let length = row.len() as f64;
        let mean = if self.is_centred { row.iter().sum::<f64>() / length } else { 0.0 };
        let squares: f64 = row.iter().map(|x| (x - mean) * (x - mean)).sum();
        let inverse = if squares <= f32::MAX.into() { 1.0 / (squares / length + epsilon).sqrt() } else { f64::NAN };
        row.iter_mut().for_each(|x| *x = (*x - mean) * inverse);
        inverse
    }

    fn forward(&self, work: &mut Work, bias: Option<&View>, out: &View) -> Result {
        let (source, weights, epsilon) =
            (self.x.to_read(work)?, self.weight.to_read(work)?.to_vec::<f64>(0)?, self.epsilon.value(work)?.re);
        let biases = bias.map_or_else(|| filled(weights.len(), -0.0), |bias| bias.to_read(work)?.to_vec(0))?;
        let (target, mut row) = (out.to_replace(work)?, source.new_row()?);
        for line in out.all_rows() {
            source.load_row(line, &mut row);
            self.normalise(&mut row, epsilon);
            row.iter_mut().zip(weights.iter().zip(&biases)).for_each(|(y, (weight, bias))| *y = weight * *y + bias);
            target.store_row(line, &mut row);
        }
        Ok(())
    }

    /// Adds to each gradient.
    pub fn backward(
        &self,
        work: &mut Work,
        grad: &View,
        x_grad: &View,
        weight_grad: Option<&View>,
        bias_grad: Option<&View>,
    ) -> Result {
        let (weights, epsilon) = (self.weight.to_read(work)?.to_vec::<f64>(0)?, self.epsilon.value(work)?.re);
        let (all, length) = ([self.x.to_read(work)?, grad.to_read(work)?, x_grad.to_update(work)?], weights.len());
        let row = || filled(length, 0.0);
        let (mut rows, mut of_weights, mut of_biases) = ([row()?, row()?, row()?], row()?, row()?);
        for line in x_grad.all_rows() {
            all.iter().zip(&mut rows).for_each(|(elements, row)| elements.load_row(line, row));
            let [y, grad, sums] = &mut rows;
            let (inverse, mut total, mut along) = (self.normalise(y, epsilon), 0.0, 0.0);
            for at in 0..length {
                total += if self.is_centred { weights[at] * grad[at] } else { 0.0 };
                along += weights[at] * grad[at] * y[at];
                of_weights[at] += grad[at] * y[at];
                of_biases[at] += grad[at];
            }
            (0..length).for_each(|at| {
                sums[at] += inverse * (weights[at] * grad[at] - (total + y[at] * along) / length as f64)
            });
            all[2].store_row(line, sums);
        }
        for (out, changes) in [(weight_grad, of_weights), (bias_grad, of_biases)] {
            let Some(out) = out.map(|out| out.to_update(work)).transpose()? else { continue };
            (0..).zip(changes).for_each(|(at, change)| out.set(0, at, 0, out.at::<f64>(0, at, 0) + change));
        }
        Ok(())
    }
}

pub fn rms_norm(work: &mut Work, x: &View, weight: &View, epsilon: &Factor, out: &View) -> Result {
    Norm { x, weight, epsilon, is_centred: false }.forward(work, None, out)
}

pub fn layer_norm(work: &mut Work, x: &View, weight: &View, bias: &View, epsilon: &Factor, out: &View) -> Result {
    Norm { x, weight, epsilon, is_centred: true }.forward(work, Some(bias), out)
}
