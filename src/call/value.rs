//! What a plan gets for each parameter, once its argument has been checked.

use super::{Dimensions, Operands, Word};
use crate::array::{Band, Banded, Cuts, Dtype, Tensor, View, shape};
use crate::error::{Error, Result};
use crate::kernels::Factor;

/// The form in which a plan needs an array. One that lacks it gets a stand-in; see stand_ins.rs.
#[derive(Clone, Copy)]
pub struct Need {
    pub dtype: Dtype,
    /// How it is to be a batch of matrices, unless the plan takes any rank.
    pub cuts: Option<Cuts>,
}

#[derive(Clone)]
pub struct Array {
    pub tensor: Tensor,
    pub need: Need,
    /// The tensor as its `need` cuts it. A vector is one column.
    pub view: View,
    /// Whether that view has been made yet. Most wait until a rule has said what the plan needs.
    pub is_cut: bool,
    pub is_vector: bool,
    /// For an output: whether an input shares its memory.
    pub is_in_the_way: bool,
    /// The elements that exist. Only band storage leaves some out.
    pub band: Band,
    /// For a host array, its place among the arguments. The view is then of its copy on the GPU.
    pub host: Option<usize>,
    /// If the view is a batch whose columns are the call's lines: how many matrices it has. They count as one wide one.
    pub side_by_side: u32,
}

impl From<Tensor> for Array {
    fn from(tensor: Tensor) -> Self {
        Self::seen_as(tensor.start.clone(), tensor.rank() == 1, tensor)
    }
}

impl Array {
    pub(super) fn seen_as(view: View, is_vector: bool, tensor: Tensor) -> Self {
        Self {
            need: Need { dtype: tensor.dtype(), cuts: None },
            view,
            is_cut: false,
            is_vector,
            tensor,
            is_in_the_way: false,
            band: Band::ALL,
            host: None,
            side_by_side: 1,
        }
    }

    /// One that is a matrix already.
    pub fn new(view: View, is_vector: bool) -> Self {
        let tensor = Tensor::from(&view);
        Self::seen_as(view, is_vector, tensor)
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

#[derive(Clone)]
pub enum Value {
    Absent,
    Array(Array),
    List(Vec<Array>),
    /// A result that is yet to be allocated.
    Wanted {
        shape: Vec<u32>,
        dtype: Dtype,
        need: Need,
    },
    Operands(Box<Operands>),
    Scalar(Factor),
    Numbers(Vec<f64>),
    Number(f64),
    Size(u32),
    /// A list of sizes, or of axes, which count from the first.
    Sizes(Vec<u32>),
    Dtype(Dtype),
    Error(Error),
    Text(String),
    Word(Word),
    /// A flag; or for an axis that is a switch, whether it is not the last.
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
            Self::Operands(operands) => &operands.arrays,
            _ => &[],
        }
    }

    pub fn arrays_mut(&mut self) -> &mut [Array] {
        match self {
            Self::Array(array) => std::slice::from_mut(array),
            Self::List(arrays) => arrays,
            _ => &mut [],
        }
    }

    pub fn tensor(&self) -> &Tensor {
        &self.array().tensor
    }

    /// That of an array, of the first of a list, or of an expression.
    pub fn shape(&self) -> Vec<u32> {
        if let Self::Operands(operands) = self { operands.shape.clone() } else { self.tensor().shape() }
    }

    pub fn operands(&self) -> &Operands {
        let Self::Operands(operands) = self else { unreachable!("declared as an expression") };
        operands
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

    pub fn text(&self) -> &str {
        let Self::Text(text) = self else { unreachable!("declared as text") };
        text
    }

    /// These three are for options, and give none for one that is left out.
    pub fn sizes(&self) -> Option<&[u32]> {
        if let Self::Sizes(sizes) = self { Some(sizes) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn named_dtype(&self) -> Option<Dtype> {
        if let Self::Dtype(dtype) = self { Some(*dtype) } else { None }
    }

    pub fn axis(&self) -> Option<usize> {
        Some(*self.sizes()?.first()? as usize)
    }

    /// A flag for which leaving it out is a third possibility.
    pub fn choice(&self) -> Option<bool> {
        if let Self::Flag(flag) = self { Some(*flag) } else { None }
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

/// What a rule may ask of the front end.
impl Value {
    /// Broadcasts an input.
    pub fn spread_over(&mut self, shape: &[u32]) -> &mut Self {
        for array in self.arrays_mut() {
            (array.tensor, array.is_cut) = (array.tensor.spread_over(shape), false);
        }
        self
    }

    /// Says what a result is. If the caller has given an array for it, that must be just so. Without axes, it is a vector
    /// of one element.
    pub fn gives(&mut self, shape: &[u32], dtype: Dtype) -> Result<&mut Self> {
        let shape = if shape.is_empty() { &[1] } else { shape };
        match self.arrays() {
            [Array { tensor, .. }] => {
                ensure!(
                    tensor.shape() == shape && tensor.dtype() == dtype,
                    "out must have the result's shape {} and type {}; received {} and {}",
                    shape::shown(shape),
                    dtype.name(),
                    shape::shown(&tensor.shape()),
                    tensor.dtype().name()
                );
            }
            _ => *self = Self::Wanted { shape: shape.into(), dtype, need: Need { dtype, cuts: None } },
        }
        Ok(self)
    }

    fn change_need(&mut self, change: &dyn Fn(&mut Need)) -> &mut Self {
        if let Self::Wanted { need, .. } = self {
            change(need);
        }
        for array in self.arrays_mut() {
            change(&mut array.need);
            array.is_cut = false;
        }
        self
    }

    /// Has the plan get it in exactly this type.
    pub fn stored_as(&mut self, dtype: Dtype) -> &mut Self {
        self.change_need(&|need| need.dtype = dtype)
    }

    /// Or in any type whose elements are these once loaded, if it is not quantised.
    pub fn loaded_as(&mut self, dtype: Dtype) -> &mut Self {
        self.change_need(&|need| {
            if need.dtype.computed() != dtype || need.dtype.has_blocks() {
                need.dtype = dtype;
            }
        })
    }

    /// Has the plan get it as a `view`.
    pub fn cut(&mut self, cuts: Cuts) {
        self.change_need(&|need| need.cuts = Some(cuts));
    }
}
