//! An array as NumPy sees it: a shape of one to three axes.

use std::fmt;

use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::math::expression::convert;

/// The sizes are those of a batch: its count, rows and columns. A matrix lacks the first and a vector the first two,
/// which are then 1. So a vector is one row here, and shapes line up from the right, as broadcasting needs.
#[derive(Clone, Copy, PartialEq)]
pub struct Shape {
    pub rank: usize,
    pub sizes: [u32; 3],
}

impl Shape {
    /// Of at most three sizes. With none it is a single number, which is a vector of one element.
    pub fn new(given: &[u32]) -> Self {
        let mut sizes = [1; 3];
        sizes[3 - given.len()..].copy_from_slice(given);
        Self { rank: given.len().max(1), sizes }
    }

    pub fn as_slice(&self) -> &[u32] {
        &self.sizes[3 - self.rank..]
    }

    pub fn len(self) -> u64 {
        self.sizes.iter().fold(1, |product: u64, &size| product.saturating_mul(size.into()))
    }

    /// With other sizes, or none, in place of one axis. Axes are counted in `sizes`.
    pub fn replacing(self, axis: usize, others: &[u32]) -> Result<Self> {
        let sizes = [&self.sizes[3 - self.rank..axis], others, &self.sizes[axis + 1..]].concat();
        ensure!(sizes.len() <= 3, "the result would have {} axes, and an array has at most 3", sizes.len());
        Ok(Self::new(&sizes))
    }

    pub fn broadcast(self, other: Self) -> Result<Self> {
        let mut both = Self { rank: self.rank.max(other.rank), ..self };
        for (size, other_size) in both.sizes.iter_mut().zip(other.sizes) {
            if *size == 1 {
                *size = other_size;
            } else if other_size != 1 && other_size != *size {
                let (short, long) = if self.rank < other.rank { (self, other) } else { (other, self) };
                let advice = match short.rank == 1 && long.rank > 1 && short.sizes[2] == long.sizes[1] {
                    true => format!(". A vector is a row; to make it a column, use asMatrix({}, 1)", short.sizes[2]),
                    false => String::new(),
                };
                fail!("shapes {self} and {other} do not broadcast: from the right, sizes must be equal or 1{advice}");
            }
        }
        Ok(both)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (at, size) in self.as_slice().iter().enumerate() {
            write!(out, "{}{size}", if at == 0 { "[" } else { ", " })?;
        }
        out.write_str("]")
    }
}

#[derive(Clone)]
pub struct Tensor {
    pub view: View,
    pub rank: usize,
}

impl Tensor {
    /// Row-major and without gaps, from the view's origin.
    pub fn dense(view: &View, Shape { rank, sizes: [count, rows, cols] }: Shape) -> Self {
        let row = i64::from(cols);
        Self { view: view.with_axes([(count, i64::from(rows) * row), (rows, row), (cols, 1)]), rank }
    }

    pub fn scratch(work: &mut Work, dtype: Dtype, shape: Shape) -> Result<Self> {
        Ok(Self::dense(&View::scratch(work, dtype, (1, shape.len().max(1) as u32), 1)?, shape))
    }

    pub fn shape(&self) -> Shape {
        Shape { rank: self.rank, sizes: self.view.axes().map(|(size, _)| size) }
    }

    pub fn dtype(&self) -> Dtype {
        self.view.dtype
    }

    /// All its elements as one row, in row-major order, if one stride leads through them.
    pub fn as_row(&self) -> Option<View> {
        self.view.stacked()?.flattened()
    }

    pub fn is_dense(&self) -> bool {
        self.as_row().is_some_and(|row| row.col_stride == 1 || row.cols <= 1)
    }

    /// A dense copy in scratch memory.
    pub fn copied(&self, work: &mut Work, dtype: Dtype) -> Result<Self> {
        let copy = Self::scratch(work, dtype, self.shape())?;
        if !copy.view.is_empty() {
            convert(work, &self.view, &copy.view)?;
        }
        Ok(copy)
    }

    /// Itself if its elements load as `dtype`, or else a copy that does.
    pub fn computed_in(self, work: &mut Work, dtype: Dtype) -> Result<Self> {
        if self.dtype().computed() == dtype && !self.dtype().has_blocks() { Ok(self) } else { self.copied(work, dtype) }
    }

    /// As a vector in row-major order, which may be a copy.
    pub fn flattened(&self, work: &mut Work) -> Result<Self> {
        match self.as_row() {
            Some(view) => Ok(Self { view, rank: 1 }),
            None => Ok(Self::dense(&self.copied(work, self.dtype())?.view, Shape::new(&[self.shape().len() as u32]))),
        }
    }

    /// Repeated along its axes of length 1, to fill a shape that it broadcasts to.
    pub fn spread_over(&self, shape: Shape) -> View {
        let mut axes = self.view.axes();
        for (axis, size) in axes.iter_mut().zip(shape.sizes) {
            if axis.0 != size {
                *axis = (size, 0);
            }
        }
        self.view.with_axes(axes)
    }
}
