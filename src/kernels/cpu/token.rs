//! The GPU has a kernel for one token, and multiplies by several matrices at once, to save dispatches. Here neither would gain.

use super::tasks::{Layer, Projection};
use crate::array::View;
use crate::cpu::Work;
use crate::error::Result;

pub fn as_one_token(_: &mut Work, _: &Layer, _: &[Projection]) -> Option<Result> {
    None
}

pub fn most_side_by_side(_: &Work, _: &View, _: &[Projection]) -> usize {
    1
}
