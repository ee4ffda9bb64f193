//! Moves a view's elements, row after row, from or to the host. WebGPU's own copies serve
//! contiguous whole words; a kernel gathers or spreads the rest, so gaps never travel.

use js_sys::Uint8Array;

use super::map::copy;
use crate::array::{Batch, View, regroup};
use crate::error::Result;
use crate::gpu::Work;

/// Whether WebGPU's own copies can reach it: it has no gaps, and starts on a word.
fn starts_plainly(view: &View) -> bool {
    let as_row = view.stacked().and_then(|rows| rows.flattened());
    let contiguous = as_row.is_some_and(|row| row.col_stride == 1 || row.cols == 1);
    contiguous && view.span().start.is_multiple_of(4) && view.buffer.allows_copies()
}

/// Copies in pieces that fit a binding, since a transfer has no limit but the buffer's.
fn copy_in_pieces(work: &mut Work, from: &View, to: &View) -> Result {
    let limit = work.gpu.limits.max_storage_buffer_binding_size;
    if [from, to].iter().all(|view| view.window().end - view.window().start <= limit) {
        let (mut from, mut to) = (from.clone(), to.clone());
        regroup(&mut [&mut to, &mut from]);
        return copy(work, &from, &to);
    }
    let count = from.batch.count;
    if count > 1 {
        for half in [0..count / 2, count / 2..count] {
            copy_in_pieces(work, &from.matrices(half.clone()), &to.matrices(half))?;
        }
        return Ok(());
    }
    if from.rows == 1 {
        return copy_in_pieces(work, &from.transposed(), &to.transposed());
    }
    for half in [0..from.rows / 2, from.rows / 2..from.rows] {
        copy_in_pieces(work, &from.row_range(half.clone()), &to.row_range(half))?;
    }
    Ok(())
}

fn bytes_of(view: &View) -> u64 {
    u64::from(view.batch.count) * view.len() * view.dtype.bytes()
}

/// Row-major matrices in a transfer buffer, filled with `bytes` if there are any.
fn without_gaps(work: &mut Work, like: &View, bytes: Option<&Uint8Array>) -> Result<View> {
    let buffer = work.transfer_buffer(bytes_of(like))?;
    if let Some(bytes) = bytes {
        work.gpu.upload(&buffer, 0, bytes)?;
    }
    let mut view = View::new(buffer, like.dtype, like.rows, like.cols);
    view.batch = Batch::new(like.batch.count, like.len() as i64);
    Ok(view)
}

/// `bytes` holds the elements, padded to whole words.
pub fn write(work: &mut Work, view: &View, bytes: &Uint8Array) -> Result {
    if view.is_empty() {
        return Ok(());
    }
    let span = view.span();
    if starts_plainly(view) && (span.end.is_multiple_of(4) || span.end == view.buffer.used) {
        return work.gpu.upload(&view.buffer, span.start, bytes);
    }
    let packed = without_gaps(work, view, Some(bytes))?;
    copy_in_pieces(work, &packed, view)
}

/// Adds the elements to the work's readbacks.
pub fn read(work: &mut Work, view: &View) -> Result {
    let bytes = bytes_of(view);
    if view.is_empty() || starts_plainly(view) {
        work.read_back(&view.buffer, view.span().start, bytes);
        return Ok(());
    }
    let packed = without_gaps(work, view, None)?;
    copy_in_pieces(work, view, &packed)?;
    work.read_back(&packed.buffer, 0, bytes);
    Ok(())
}
