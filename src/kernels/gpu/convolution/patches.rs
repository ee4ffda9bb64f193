//! A convolution as a matrix product. Its left operand has a row for each pixel of the result, which holds the *patch* that the
//! filter covers there. That matrix is never stored: it is a view of the padded pictures, with folds.

use super::{CHANNEL, COLUMN, Convolution, PICTURE, ROW, SET};
use crate::array::{Batch, Tensor, View, as_matrices, shape};
use crate::call::MAX_ELEMENTS;
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::gemm::{Product, gemm};
use crate::kernels::map::{copy, copy_elements, fill};
use crate::kernels::{Factor, Formula};

/// In f64 the patches are written out if they take no more than this, since the fast product cannot take folds.
const MOST_STORED_BYTES: u64 = 128 << 20;

/// That of the pictures with all the zeros that the filter reaches, unless the device cannot hold so many.
pub fn padded_shape(work: &Work, &Convolution { x, filter, out, slides }: &Convolution) -> Option<Vec<u32>> {
    let mut shape = x.shape();
    for (axis, slide) in [ROW, COLUMN].into_iter().zip(slides) {
        let reach = (out.axes[axis].0 - 1) * slide.step + (filter.axes[axis].0 - 1) * slide.dilation + 1;
        shape[axis] = reach.max(slide.before + shape[axis]);
    }
    let most = (work.engine.limits.max_storage_buffer_binding_size / out.dtype().bytes()).min(MAX_ELEMENTS);
    (shape::count(&shape) <= most).then_some(shape)
}

/// These axes of an array, from that with the smallest steps.
fn innermost_first(tensor: &Tensor, axes: &[usize]) -> Vec<usize> {
    let mut order = tensor.innermost_first();
    order.retain(|axis| axes.contains(axis));
    order
}

/// Scratch memory in which these axes lie innermost, in this order, and any others outside them.
fn scratch_in_order(work: &mut Work, like: &Tensor, shape: &[u32], inner: &[usize]) -> Result<Tensor> {
    let (mut tensor, mut stride) = (Tensor::scratch(work, like.dtype(), shape)?, 1);
    for axis in inner.iter().copied().chain((0..shape.len()).rev().filter(|axis| !inner.contains(axis))) {
        tensor.axes[axis].1 = stride;
        stride *= i64::from(shape[axis]);
    }
    Ok(tensor)
}

fn padded(work: &mut Work, &Convolution { x, slides, .. }: &Convolution, shape: &[u32]) -> Result<Tensor> {
    if shape == x.shape() {
        return Ok(x.clone());
    }
    let padded = scratch_in_order(work, x, shape, &x.innermost_first())?;
    let all = padded.start.arranged((1, padded.len() as u32), (0, 1));
    fill(work, &all, &Factor::real(x.dtype().computed(), 0.0))?;
    let middle = |whole: &Tensor, axis: usize, before: u32| whole.part(axis, before..before + x.axes[axis].0);
    copy_elements(work, x, &middle(&middle(&padded, ROW, slides[0].before), COLUMN, slides[1].before))?;
    Ok(padded)
}

/// A matrix for each set. `rows` and `cols` list axes from the innermost.
fn matrices(tensor: &Tensor, rows: &[usize], cols: &[usize]) -> View {
    let mut view = as_matrices(std::slice::from_ref(tensor), rows, cols).remove(0);
    view.batch = Batch::new(tensor.axes[SET].0, tensor.axes[SET].1);
    view
}

pub fn multiply(work: &mut Work, convolution: &Convolution, padded_shape: &[u32]) -> Result {
    let Convolution { filter, out, slides, .. } = *convolution;
    let (scalar, mut patches) = (out.dtype(), padded(work, convolution, padded_shape)?);
    // Pixels and terms are both counted in the order of the pictures' memory, so that those can be loaded in packs.
    let mut taps = patches.clone();
    for (axis, slide) in [ROW, COLUMN].into_iter().zip(slides) {
        let stride = patches.axes[axis].1;
        patches.axes[axis] = (out.axes[axis].0, stride * i64::from(slide.step));
        taps.axes[axis] = (filter.axes[axis].0, stride * i64::from(slide.dilation));
    }
    let (pixels, terms) =
        (innermost_first(&patches, &[PICTURE, ROW, COLUMN]), innermost_first(&taps, &[ROW, COLUMN, CHANNEL]));
    patches.axes.extend(&taps.axes[ROW..=COLUMN]);
    let in_patch: Vec<_> = terms.iter().map(|&axis| if axis == CHANNEL { axis } else { CHANNEL + axis }).collect();
    let mut a = matrices(&patches, &pixels, &in_patch);
    if scalar.is_double() && !a.folds().is_empty() && patches.len() <= MOST_STORED_BYTES / scalar.bytes() {
        let stored = View::scratch(work, scalar, a.shape(), a.batch.count)?;
        copy(work, &a, &stored)?;
        a = stored;
    }

    // All the operands of a launch must have the same folds or none, so these two go through copies if they have any.
    let mut b = matrices(filter, &terms, &[PICTURE]);
    if !b.folds().is_empty() {
        let plain = scratch_in_order(work, filter, &filter.shape(), &[&[PICTURE], &terms[..]].concat())?;
        copy_elements(work, filter, &plain)?;
        b = matrices(&plain, &terms, &[PICTURE]);
    }
    let product = Product::new(scalar, &a, &b);
    let c = matrices(out, &pixels, &[CHANNEL]);
    if c.folds().is_empty() {
        return gemm(work, product, Formula::store(&c));
    }
    let plain = scratch_in_order(work, out, &out.shape(), &[&[CHANNEL], &pixels[..]].concat())?;
    gemm(work, product, Formula::store(&matrices(&plain, &pixels, &[CHANNEL])))?;
    copy_elements(work, &plain, out)
}
