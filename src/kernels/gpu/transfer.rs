//! Moves an array's elements, in row-major order, from or to the host. WebGPU's own copies serve
//! contiguous whole words; a kernel gathers or spreads the rest, so gaps never travel.

use js_sys::Uint8Array;

use super::map::copy_elements;
use crate::array::{Tensor, View};
use crate::error::Result;
use crate::gpu::Work;

/// Whether WebGPU's own copies can reach it: it has no gaps, and starts on a word.
fn starts_plainly(tensor: &Tensor) -> bool {
    let contiguous = tensor.grouped([0, 0]).is_some_and(|row| row.col_stride == 1 || row.cols == 1);
    contiguous && tensor.span().start.is_multiple_of(4) && tensor.start.buffer.allows_copies()
}

/// Copies in pieces that fit a binding, since a transfer has no limit but the buffer's.
fn copy_in_pieces(work: &mut Work, from: &Tensor, to: &Tensor) -> Result {
    let limit = work.engine.limits.max_storage_buffer_binding_size;
    let Some(too_wide) = [from, to].into_iter().find(|tensor| tensor.window_size() > limit) else {
        return copy_elements(work, from, to);
    };
    let reach = |axis: &usize| u64::from(too_wide.axes[*axis].0 - 1) * too_wide.axes[*axis].1.unsigned_abs();
    let axis = (0..from.rank()).max_by_key(reach).unwrap_or_default();
    let size = from.axes[axis].0;
    [0..size / 2, size / 2..size]
        .into_iter()
        .try_for_each(|half| copy_in_pieces(work, &from.part(axis, half.clone()), &to.part(axis, half)))
}

fn bytes_of(tensor: &Tensor) -> u64 {
    tensor.len() * tensor.dtype().bytes()
}

/// A row-major array in a transfer buffer, filled with `bytes` if there are any.
fn without_gaps(work: &mut Work, like: &Tensor, bytes: Option<&Uint8Array>) -> Result<Tensor> {
    let buffer = work.transfer_buffer(bytes_of(like))?;
    if let Some(bytes) = bytes {
        work.engine.upload(&buffer, 0, bytes)?;
    }
    Ok(Tensor::dense(&View::new(buffer, like.dtype(), 0, 0), &like.shape()))
}

/// `bytes` holds the elements, padded to whole words.
pub fn write(work: &mut Work, tensor: &Tensor, bytes: &Uint8Array) -> Result {
    if tensor.is_empty() {
        return Ok(());
    }
    let (span, buffer) = (tensor.span(), &tensor.start.buffer);
    if starts_plainly(tensor) && (span.end.is_multiple_of(4) || span.end == buffer.used) {
        return work.engine.upload(buffer, span.start, bytes);
    }
    let packed = without_gaps(work, tensor, Some(bytes))?;
    tensor.will_be_replaced(work);
    copy_in_pieces(work, &packed, tensor)
}

/// Adds the elements to the work's readbacks.
pub fn read(work: &mut Work, tensor: &Tensor) -> Result {
    let bytes = bytes_of(tensor);
    if tensor.is_empty() || starts_plainly(tensor) {
        work.read_back(&tensor.start.buffer, tensor.span().start, bytes);
        return Ok(());
    }
    let packed = without_gaps(work, tensor, None)?;
    copy_in_pieces(work, tensor, &packed)?;
    work.read_back(&packed.start.buffer, 0, bytes);
    Ok(())
}
