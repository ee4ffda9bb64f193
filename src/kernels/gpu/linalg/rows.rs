//! The constants of shaders/linalg/rows.wgsl, by which Cholesky and LU eliminate in registers.

use super::unrolls;
use crate::array::{Dtype, View};
use crate::gpu::Work;
use crate::kernels::gpu::binder::Launch;
use crate::shaders::linalg::ROWS;

/// The elements that a thread loads at once, if each row has `cols` to load and store.
pub fn pack(cols: u32, views: [&View; 2]) -> u32 {
    let is_wide = views[0].dtype == Dtype::F32 && cols.is_multiple_of(4) && views.iter().all(|view| view.is_packed(4));
    if is_wide { 4 } else { 1 }
}

/// A thread has `each` rows of `side` elements, which come from `a` and go to `out`.
pub fn bind<'a>(work: &Work, launch: &mut Launch<'a>, [each, side, pack]: [u32; 3], a: &'a View, out: &'a View) {
    launch
        .include(&[&ROWS])
        .constant("EACH", each)
        .constant("PACKS", side / pack)
        .flag("UNROLLED", unrolls(work, a.dtype));
    launch.read("a", a, true).write("out", out, true);
}
