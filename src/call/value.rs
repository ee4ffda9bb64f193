//! What a plan gets for each parameter, once its argument has been checked.

use super::{Dimensions, Word};
use crate::array::{Band, Banded, Dtype, View};
use crate::kernels::Factor;

pub struct Array {
    /// A vector is one column.
    pub view: View,
    pub is_vector: bool,
    /// The elements that exist. Only band storage leaves some out.
    pub band: Band,
    /// For a host array, its place among the arguments. The view is then of its copy on the GPU.
    pub host: Option<usize>,
    /// If the view is a batch whose columns are the call's lines: how many matrices it has. They count as one wide one.
    pub side_by_side: u32,
}

impl Array {
    pub fn new(view: View, is_vector: bool) -> Self {
        Self { view, is_vector, band: Band::ALL, host: None, side_by_side: 1 }
    }

    pub fn dimensions(&self) -> Dimensions {
        let View { rows, cols, .. } = self.view;
        if self.is_vector {
            Dimensions::Vector(rows)
        } else {
            Dimensions::Matrix(rows, cols.saturating_mul(self.side_by_side))
        }
    }

    /// With a vector as one row.
    pub fn rows(&self) -> View {
        if self.is_vector { self.view.transposed() } else { self.view.clone() }
    }

    /// The dimensions of an array that has as many `rows`, but of this length.
    pub fn with_row_length(&self, length: u32) -> Dimensions {
        if self.is_vector { Dimensions::Vector(length) } else { Dimensions::Matrix(self.view.rows, length) }
    }
}

pub enum Value {
    Absent,
    Array(Array),
    List(Vec<Array>),
    Scalar(Factor),
    Numbers(Vec<f64>),
    Size(u32),
    Word(Word),
    /// A flag, or whether the axis is not the last.
    Flag(bool),
}

/// Asking a value for what its parameter was not declared as is a bug, which any call of the export shows.
impl Value {
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    /// None if it is absent, or is no array.
    pub fn arrays(&self) -> &[Array] {
        match self {
            Self::Array(array) => std::slice::from_ref(array),
            Self::List(arrays) => arrays,
            _ => &[],
        }
    }

    pub fn array(&self) -> &Array {
        &self.arrays()[0]
    }

    pub fn view(&self) -> &View {
        &self.array().view
    }

    /// The type that an array computes in.
    pub fn dtype(&self) -> Dtype {
        self.view().dtype.computed()
    }

    pub fn rows(&self) -> View {
        self.array().rows()
    }

    /// A matrix whose rows are the lines along `axis`. A vector is one line.
    pub fn lines(&self, axis: &Self) -> View {
        if axis.is_set() { self.view().transposed() } else { self.rows() }
    }

    /// This vector, which has an element for each of the lines of `x`, in as many parts as those are.
    pub fn for_lines_of(&self, x: &Self) -> View {
        let (view, parts) = (self.view(), x.array().side_by_side);
        if parts == 1 {
            return view.clone();
        }
        let each = x.view().cols;
        view.with_axes([(parts, i64::from(each) * view.row_stride), (each, view.row_stride), (1, 1)])
    }

    pub fn banded(&self) -> Banded {
        Banded { view: self.view().clone(), band: self.array().band }
    }

    pub fn scalar(&self) -> &Factor {
        let Self::Scalar(factor) = self else { unreachable!("declared as a scalar") };
        factor
    }

    pub fn numbers(&self) -> &[f64] {
        let Self::Numbers(numbers) = self else { unreachable!("declared as numbers") };
        numbers
    }

    pub fn size(&self) -> u32 {
        let Self::Size(size) = self else { unreachable!("declared as a size") };
        *size
    }

    pub fn is(&self, word: Word) -> bool {
        matches!(self, Self::Word(own) if *own == word)
    }

    /// The view of an array that may be left out.
    pub fn given(&self) -> Option<&View> {
        self.arrays().first().map(|array| &array.view)
    }

    pub fn is_set_or(&self, default: bool) -> bool {
        if self.is_absent() { default } else { self.is_set() }
    }

    pub fn is_set(&self) -> bool {
        matches!(self, Self::Flag(true))
    }
}
