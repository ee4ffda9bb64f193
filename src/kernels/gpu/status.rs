//! Lets the GPU decide whether launches run. A factorisation learns of a zero pivot only on the GPU, long
//! after its later steps were queued. It leaves a status word there, and those steps then do nothing.

use crate::array::{Batch, Dtype, View};
use crate::error::Result;
use crate::gpu::{StatusWords, Work};

/// The launches that `plan` makes are skipped if `status` is not zero when their turn comes.
///
/// `status` is one u32, or a batch of them that skips each matrix by itself. Those launches must not write to
/// its buffer: WGSL would no longer believe that a whole workgroup reads the same value, as barriers require.
pub fn unless_set(work: &mut Work, status: &View, plan: &dyn Fn(&mut Work) -> Result) -> Result {
    let outer = work.status.replace(status.into());
    let planned = plan(work);
    work.status = outer;
    planned
}

impl From<&View> for StatusWords {
    fn from(view: &View) -> Self {
        Self { buffer: view.buffer.clone(), origin: view.origin, stride: view.batch.stride, count: view.batch.count }
    }
}

fn view_of(words: &StatusWords) -> View {
    let mut view = View::new(words.buffer.clone(), Dtype::U32, 1, 1);
    (view.origin, view.batch) = (words.origin, Batch::new(words.count, words.stride));
    view
}

/// The status that a launch over `count` matrices obeys, if any.
pub(super) fn for_launch(work: &Work, count: u32) -> Option<View> {
    // Work that all the matrices of a batch share, such as copying their common operand, is always done.
    work.status.as_ref().filter(|words| count > 1 || words.count == 1).map(view_of)
}

/// A status that every launch obeys besides: the word that ends a recorded loop.
pub(super) fn gate(work: &Work) -> Option<View> {
    work.engine.gate().as_ref().map(view_of)
}

/// How many bindings those two may take.
pub fn bindings(work: &Work) -> usize {
    usize::from(work.status.is_some()) + usize::from(work.engine.gate().is_some())
}
