//! Reads the matrices of a `linalg` function, makes its results, and decides where its status goes.

use std::rc::Rc;

use super::failure::Failure;
use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::math::linalg::limits::{self, Job};
use crate::math::linalg::{fill_with, report_first_failure};
use crate::numpy::call::{Call, Writes};
use crate::numpy::tensor::{Shape, Tensor};

/// Which axes a result has for each matrix.
#[derive(Clone, Copy)]
pub enum Each {
    Number,
    Vector(u32),
    Matrix(u32, u32),
}

/// A function's matrix, or batch of them.
pub struct Problem {
    a: Tensor,
    /// The right-hand sides as columns, and whether they were given as a vector.
    b: Option<(Tensor, bool)>,
    pub dtype: Dtype,
    pub rows: u32,
    pub cols: u32,
    /// Where the caller wants the status.
    info: Option<View>,
}

/// Sees the axes that a tensor has for each matrix as a batch of matrices, in which a vector is a column.
pub fn as_batch(tensor: &Tensor, is_batch: bool) -> View {
    let (axes, mut wanted) = (tensor.view.axes(), [(1, 0), (1, 1), (1, 1)]);
    wanted[usize::from(!is_batch)..].iter_mut().zip(&axes[3 - tensor.rank..]).for_each(|(slot, axis)| *slot = *axis);
    tensor.view.with_axes(wanted)
}

impl Problem {
    pub fn new(call: &mut Call, name: &str, job: Job) -> Result<Self> {
        let a = call.uncopied(name)?;
        ensure!(a.rank > 1, "{name} must be a matrix or a batch of them; received shape {}", a.shape());
        let (dtype, (rows, cols)) = (Dtype::F32.widened(a.dtype()), a.view.shape());
        limits::check(&call.work, job, dtype, (rows, cols), a.view.batch.count)?;
        Ok(Self { a, b: None, dtype, rows, cols, info: None })
    }

    pub fn square(call: &mut Call, name: &str, job: Job) -> Result<Self> {
        let this = Self::new(call, name, job)?;
        ensure!(this.rows == this.cols, "{name} must be square; received shape {}", this.a.shape());
        Ok(this)
    }

    /// Reads B.
    pub fn with_right_hand_sides(mut self, call: &mut Call, job: Job) -> Result<Self> {
        let mut b = call.uncopied("B")?;
        let (shapes, is_vector) = ((self.a.shape(), b.shape()), b.rank == 1);
        if is_vector {
            b = Tensor { view: b.view.transposed(), rank: 2 };
        }
        let (own, count) = (self.a.view.batch.count, b.view.batch.count);
        let advice = if b.rank == 2 && (b.view.rows, b.view.cols) == (own, self.rows) && self.a.rank == 3 {
            ". For a vector for each matrix, make B a batch of columns with asBatch"
        } else {
            ""
        };
        ensure!(
            b.view.rows == self.rows,
            "shapes {} and {} do not match: B needs {} rows{advice}",
            shapes.0,
            shapes.1,
            self.rows
        );
        ensure!(
            own == 1 || count == 1 || own == count,
            "shapes {} and {} have different numbers of matrices",
            shapes.0,
            shapes.1
        );
        self.dtype = self.dtype.widened(b.dtype());
        let longer = (self.rows.max(self.cols), b.view.cols);
        self.b = Some((b, is_vector));
        limits::check(&call.work, job, self.dtype, (self.rows, self.cols), own)?;
        limits::check(&call.work, Job::Copy, self.dtype, longer, self.count().unwrap_or(1))?;
        Ok(self)
    }

    /// Reads the option `info`.
    pub fn with_info(mut self, call: &mut Call) -> Result<Self> {
        let (given, count) = (call.argument(), self.a.view.batch.count);
        if given.is_absent() {
            return Ok(self);
        }
        ensure!(
            given.vector_length() == Some(count) && given.dtype == Dtype::U32,
            "info must be a GpuVector of Uint32Array with an element for each matrix, which makes {count}; received {}",
            given.summary()
        );
        let view = given.view("info")?;
        ensure!(!call.is_in_the_way(&view), "info must not share memory with another array of the call");
        view.will_be_replaced(&mut call.work);
        self.info = Some(view.with_axes([(count, view.row_stride), (1, 1), (1, 1)]));
        Ok(self)
    }

    /// The number of matrices, if the results are batches.
    fn count(&self) -> Option<u32> {
        let batches =
            [Some(&self.a), self.b.as_ref().map(|(b, _)| b)].into_iter().flatten().filter(|given| given.rank == 3);
        batches.map(|given| given.view.batch.count).reduce(|a, b| if a == 1 { b } else { a })
    }

    pub fn is_batch(&self) -> bool {
        self.a.rank == 3
    }

    /// The shape of a result.
    pub fn shape(&self, each: Each) -> Shape {
        let mut sizes: Vec<u32> = self.count().into_iter().collect();
        match each {
            Each::Number => {}
            Each::Vector(length) => sizes.push(length),
            Each::Matrix(rows, cols) => sizes.extend([rows, cols]),
        }
        Shape::new(&sizes)
    }

    /// That of X, where AX = B.
    pub fn solutions(&self) -> Each {
        match &self.b {
            Some((b, false)) => Each::Matrix(self.cols, b.view.cols),
            _ => Each::Vector(self.cols),
        }
    }

    /// The only result, which may be `out`.
    pub fn result(&self, call: &mut Call, each: Each, dtype: Dtype) -> Result<View> {
        let result = call.result(self.shape(each), dtype, Writes::AnyLayout)?;
        Ok(result.map_or(self.a.view.absent(dtype), |result| as_batch(&result, self.count().is_some())))
    }

    /// All the results are checked before any is allocated.
    pub fn results(&self, call: &mut Call, wanted: &[(Each, Dtype)]) -> Result<Vec<View>> {
        wanted.iter().try_for_each(|&(each, dtype)| call.check_result(self.shape(each), dtype))?;
        let make = |&(each, dtype)| Ok(as_batch(&call.new_array(self.shape(each), dtype)?, self.count().is_some()));
        wanted.iter().map(make).collect()
    }

    fn converted(&self, work: &mut Work, tensor: &Tensor) -> Result<View> {
        Ok(if tensor.dtype() == self.dtype { tensor.view.clone() } else { tensor.copied(work, self.dtype)?.view })
    }

    /// A, in the type that the function computes in.
    pub fn matrix(&self, work: &mut Work) -> Result<View> {
        self.converted(work, &self.a)
    }

    pub fn right_hand_sides(&self, work: &mut Work) -> Result<View> {
        self.converted(work, self.b.as_ref().map_or(&self.a, |(b, _)| b))
    }

    pub fn is_empty(&self) -> bool {
        self.a.view.is_empty()
    }

    /// Runs `plan` on A and a place for its status, unless A is empty. Without `info`, a failure spoils the results.
    pub fn solve(&self, call: &mut Call, failure: Failure, plan: &dyn Fn(&mut Work, &View, &View) -> Result) -> Result {
        let (name, work, count) = (call.name, &mut call.work, self.a.view.batch.count);
        if self.is_empty() {
            return self.info.iter().try_for_each(|info| fill_with(work, info, 0.0));
        }
        let a = self.matrix(work)?;
        if let Some(info) = &self.info {
            return plan(work, &a, info);
        }
        let info = View::scratch(work, Dtype::U32, (count, 1), 1)?.with_axes([(count, 1), (1, 1), (1, 1)]);
        plan(work, &a, &info)?;
        let (is_batch, shape, dtype) = (self.is_batch(), a.shape(), self.dtype);
        let explain =
            move |[at, info, _]: [u32; 3]| failure.explain(is_batch.then_some(at), shape, dtype, info).within(name);
        report_first_failure(work, &info, Rc::new(explain))
    }
}
