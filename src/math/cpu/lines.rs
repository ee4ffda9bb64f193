//! Functions of each row of a matrix, in double precision. An output of the matrix's shape may be exactly one of the inputs.

pub use super::norms::{layer_norm, rms_norm};
use super::statistics::sums;
use crate::array::{Dtype, View};
use crate::cpu::Work;
use crate::error::Result;
use crate::kernels::formula::read;
use crate::kernels::map::map;
use crate::kernels::reduce::Terms;
use crate::kernels::{Bounds, softmax};
use crate::shaders::formulas::sum::SUM_OF;

pub fn add_sums(work: &mut Work, x: &View, out: &View) -> Result {
    let totals = View::scratch(work, Dtype::F64, out.shape(), out.batch.count)?;
    sums(work, &Terms::of(x), &totals)?;
    map(work, Dtype::F64, SUM_OF.updating([read(&totals)], [out]))
}

pub fn softmax(work: &mut Work, x: &View, out: &View) -> Result {
    let (source, target) = (x.to_read(work)?, out.to_replace(work)?);
    let mut shares = source.new_row()?;
    for line in out.all_rows() {
        source.load_row(line, &mut shares);
        softmax::softmax(&mut shares);
        target.store_row(line, &mut shares);
    }
    Ok(())
}

pub fn softmax_backward(work: &mut Work, y: &View, grad: &View, x_grad: &View) -> Result {
    let all = [y.to_read(work)?, grad.to_read(work)?, x_grad.to_update(work)?];
    let mut rows = [all[0].new_row::<f64>()?, all[0].new_row()?, all[0].new_row()?];
    for line in x_grad.all_rows() {
        all.iter().zip(&mut rows).for_each(|(elements, row)| elements.load_row(line, row));
        let [y, grad, sums] = &mut rows;
        let mean: f64 = y.iter().zip(&*grad).map(|(y, grad)| y * grad).sum();
        sums.iter_mut().zip(y.iter().zip(grad)).for_each(|(sum, (y, grad))| *sum += y * (*grad - mean));
        all[2].store_row(line, sums);
    }
    Ok(())
}

pub fn softmax_cross_entropy(
    work: &mut Work,
    logits: &View,
    labels: &View,
    loss: &View,
    grad: Option<&View>,
) -> Result {
    let bounds = Bounds::or_none("softmaxCrossEntropy: the label", logits.cols);
    let (source, labels, grad) =
        (logits.to_read(work)?, labels.to_read(work)?, grad.map(|grad| grad.to_update(work)).transpose()?);
    let (losses, mut shares, mut sums) = (loss.to_replace(work)?, source.new_row::<f64>()?, source.new_row::<f64>()?);
    for line @ (matrix, row) in loss.all_rows() {
        let Some(label) = bounds.checked(work, labels.at(matrix, row, 0)) else {
            losses.set(matrix, row, 0, 0.0);
            continue;
        };
        source.load_row(line, &mut shares);
        let own = shares[label as usize];
        let (largest, log_total) = softmax::softmax(&mut shares);
        // The two logits come first, or their size would swallow the digits of the logarithm.
        losses.set(matrix, row, 0, (largest - own) + log_total);
        let Some(grad) = grad else { continue };
        shares[label as usize] -= 1.0;
        grad.load_row(line, &mut sums);
        sums.iter_mut().zip(&shares).for_each(|(sum, change)| *sum += change);
        grad.store_row(line, &mut sums);
    }
    Ok(())
}
