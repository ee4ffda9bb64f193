//! The gradients of the norms in lines.rs. With y the normalised row and g = weight · grad, that of x is
//! (g − mean(g) − y · mean(g · y)) / spread. An RMS norm has no mean(g).

use super::lines::{add_sums, moments, row_length, squares};
use crate::array::Dtype::F32;
use crate::array::View;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::formula::{Input, by_column, by_row, read, scalar};
use crate::kernels::reduce::{Reduction, Terms, reduce, reduce_and_spread};
use crate::kernels::tasks::Norm;
use crate::kernels::{Factor, Formula};
use crate::shaders::formulas::norms::{LAYER_NORM, LAYER_NORM_BACKWARD, RMS_NORM, RMS_NORM_BACKWARD};

impl Norm<'_> {
    /// Adds to each gradient.
    pub fn backward(
        &self,
        work: &mut Work,
        grad: &View,
        x_grad: &View,
        weight_grad: Option<&View>,
        bias_grad: Option<&View>,
    ) -> Result {
        let (x, count) = (self.x, x_grad.batch.count);
        if x.is_empty() {
            return Ok(());
        }
        let (reduction, terms) = (if self.is_centred { moments() } else { squares() }, Terms::of(x));
        let (length, epsilon) = (|| row_length(x), || scalar(self.epsilon));
        // The norm itself gives grad · y, with grad in the place of its weights.
        let products = &match x.runs_along_rows() {
            true => View::scratch(work, F32, x.shape(), count)?,
            false => View::scratch(work, F32, (x.cols, x.rows), count)?.transposed(),
        };
        let zero = Input::Scalar(Factor::real(F32, 0.0));
        let formula = match self.is_centred {
            true => LAYER_NORM.writing([read(x), read(grad), zero, Input::Value, length(), epsilon()], [products]),
            false => RMS_NORM.writing([read(x), read(grad), Input::Value, length(), epsilon()], [products]),
        };
        reduce_and_spread(work, reduction, &terms, formula)?;

        let mut weighted_sums = |matrix: &View| {
            let sums = View::scratch(work, F32, (x.rows, 1), count)?;
            reduce(work, Reduction::products(F32), &Terms::with_vector(matrix, self.weight), &Formula::store(&sums))?;
            Ok(by_row(&sums, x))
        };
        let (own, weight, along) = (read(x), by_column(self.weight, x), weighted_sums(products)?);
        let formula = match self.is_centred {
            true => LAYER_NORM_BACKWARD.updating(
                [own, weight, read(grad), along, weighted_sums(grad)?, Input::Value, length(), epsilon()],
                [x_grad],
            ),
            false => RMS_NORM_BACKWARD
                .updating([own, weight, read(grad), along, Input::Value, length(), epsilon()], [x_grad]),
        };
        for (sums, terms) in [(weight_grad, products), (bias_grad, grad)] {
            sums.map_or(Ok(()), |sums| add_sums(work, &terms.transposed(), sums))?;
        }
        reduce_and_spread(work, reduction, &terms, formula)
    }
}
