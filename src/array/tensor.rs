//! An array as its user sees it: any number of axes, each with a size and a signed stride.

use std::ops::Range;

use super::{Axis, Dtype, View, shape};
use crate::engine::{Work, Writes};
use crate::error::Result;

/// Sees an array as a batch of matrices. The axes before the first number count the matrices, those from there to the
/// second number count the rows, and the rest count the columns.
pub type Cuts = [usize; 2];

#[derive(Clone)]
pub struct Tensor {
    /// The memory, the element type and the origin. Its own shape means nothing.
    pub start: View,
    pub axes: Vec<Axis>,
}

impl From<&View> for Tensor {
    fn from(view: &View) -> Self {
        Self { start: view.clone(), axes: view.axes().into() }
    }
}

/// Neighbouring axes as one, if a single stride leads through them.
fn merged(axes: &[Axis], stride_of_none: i64) -> Option<Axis> {
    let mut whole = axes.last().copied().unwrap_or((1, stride_of_none));
    for &(size, stride) in axes.iter().rev().skip(1).filter(|(size, _)| *size != 1) {
        whole = match whole {
            (1, _) => (size, stride),
            (inner, step) if stride == i64::from(inner) * step || inner == 0 || size == 0 => {
                (inner.saturating_mul(size), step)
            }
            _ => return None,
        };
    }
    Some(whole)
}

impl Tensor {
    /// Row-major and without gaps, from the view's origin.
    pub fn dense(start: &View, shape: &[u32]) -> Self {
        let mut axes: Vec<Axis> = shape.iter().map(|&size| (size, 0)).collect();
        let mut step = 1i64;
        for (size, stride) in axes.iter_mut().rev() {
            *stride = step;
            step = step.wrapping_mul((*size).max(1).into());
        }
        Self { start: start.clone(), axes }
    }

    /// With unspecified contents, for as long as a view of it exists.
    pub fn scratch(work: &mut Work, dtype: Dtype, shape: &[u32]) -> Result<Self> {
        let Ok(count) = i32::try_from(shape::count(shape).max(1)) else {
            fail!(TooLarge, "a working copy of shape {} is too large for this device", shape::shown(shape));
        };
        Ok(Self::dense(&View::scratch(work, dtype, (1, count as u32), 1)?, shape))
    }

    /// Each element is its own index along one axis. See `View::counter`.
    pub fn counting(any: &View, shape: &[u32], axis: usize) -> Self {
        let start = any.counter(0, (0, 0), (0, 0));
        Self { start, axes: shape.iter().enumerate().map(|(at, &size)| (size, (at == axis).into())).collect() }
    }

    pub fn dtype(&self) -> Dtype {
        self.start.dtype
    }

    pub fn rank(&self) -> usize {
        self.axes.len()
    }

    pub fn shape(&self) -> Vec<u32> {
        self.axes.iter().map(|(size, _)| *size).collect()
    }

    pub fn len(&self) -> u64 {
        self.axes.iter().fold(1, |product: u64, (size, _)| product.saturating_mul((*size).into()))
    }

    pub fn is_empty(&self) -> bool {
        self.axes.iter().any(|(size, _)| *size == 0)
    }

    /// Repeated to fill a shape that it broadcasts to.
    pub fn spread_over(&self, shape: &[u32]) -> Self {
        let mut axes: Vec<Axis> = shape.iter().map(|&size| (size, 0)).collect();
        for (axis, own) in axes.iter_mut().rev().zip(self.axes.iter().rev()).filter(|(axis, own)| axis.0 == own.0) {
            *axis = *own;
        }
        Self { start: self.start.clone(), axes }
    }

    /// With a size of 1 along the axes that only repeat.
    pub fn without_repeats(&self) -> Self {
        let axes = self.axes.iter().map(|&(size, stride)| (if stride == 0 { size.min(1) } else { size }, stride));
        Self { start: self.start.clone(), axes: axes.collect() }
    }

    /// None if one of the three groups of axes cannot be merged.
    pub fn grouped(&self, [rows, cols]: Cuts) -> Option<View> {
        let axes = if self.is_empty() { &Self::dense(&self.start, &self.shape()).axes } else { &self.axes };
        Some(self.start.with_axes([
            merged(&axes[..rows], 0)?,
            merged(&axes[rows..cols], 0)?,
            merged(&axes[cols..], 1)?,
        ]))
    }

    /// The bytes from the first element in memory to the end of the last.
    pub fn span(&self) -> Range<u64> {
        self.start.span_along(&self.axes)
    }

    /// The bytes that a binding needs to reach every element.
    pub fn window_size(&self) -> u64 {
        let window = self.start.window_around(self.span());
        window.end - window.start
    }

    /// The elements whose index along one axis is in the range.
    pub fn part(&self, axis: usize, range: Range<u32>) -> Self {
        let mut part = self.clone();
        part.start.origin += i64::from(range.start) * self.axes[axis].1;
        part.axes[axis].0 = range.end - range.start;
        part
    }

    /// Whether it holds every element of its buffer, given that it repeats none.
    fn covers_buffer(&self) -> bool {
        self.len() * self.dtype().bytes() >= self.start.buffer.used
    }

    /// Declares that the plan will write every element and read none first, however many kernels that takes. So no
    /// earlier failure is left in them.
    pub fn will_be_replaced(&self, work: &mut Work) {
        if self.covers_buffer() {
            work.touch(&self.start.buffer, false, Writes::Whole);
        }
    }

    /// Whether each element is the same as its counterpart, if the one with fewer axes gets more in front.
    pub fn coincides(&self, other: &Self) -> bool {
        let identity = |View { buffer, dtype, origin, structure, .. }: &View| (buffer.id, *dtype, *origin, *structure);
        let axis = |tensor: &Self, from_end: usize| match tensor.axes.iter().rev().nth(from_end) {
            Some((1, _)) | None => (1, 0),
            Some(axis) => *axis,
        };
        identity(&self.start) == identity(&other.start)
            && (0..self.rank().max(other.rank())).all(|at| axis(self, at) == axis(other, at))
    }
}
