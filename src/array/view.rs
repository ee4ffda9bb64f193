//! A matrix as an origin and two signed strides. Layout, transposition and negative increments
//! all end here, before a kernel is chosen. A vector is a matrix of one column.

use std::ops::Range;
use std::rc::Rc;

use super::{Axis, Dtype, Fold, Structure};
use crate::engine::{Buffer, Pooled, Work};
use crate::error::Result;

/// Matrices of one shape, each `stride` elements after the one before. A kernel does the same to all of them.
#[derive(Clone, Copy, PartialEq)]
pub struct Batch {
    pub count: u32,
    pub stride: i64,
}

impl Batch {
    /// A single matrix. Its stride is 0, so beside a batch it serves every matrix of that.
    pub const ONE: Self = Self { count: 1, stride: 0 };

    pub fn new(count: u32, stride: i64) -> Self {
        if count == 1 { Self::ONE } else { Self { count, stride } }
    }
}

/// Element (i, j) is number `origin + i * row_stride + j * col_stride` of the buffer.
#[derive(Clone)]
pub struct View {
    pub buffer: Rc<Buffer>,
    pub dtype: Dtype,
    pub rows: u32,
    pub cols: u32,
    pub origin: i64,
    pub row_stride: i64,
    pub col_stride: i64,
    pub batch: Batch,
    pub structure: Structure,
    /// Where the rows or the columns stand for several axes; see folds.rs. Such a view has no blocks.
    pub(super) folds: Option<Rc<[Fold]>>,
    /// Keeps scratch memory out of its pool while any view of it exists.
    _scratch: Option<Rc<Pooled>>,
}

impl View {
    /// A row-major matrix at the start of the buffer.
    pub fn new(buffer: Rc<Buffer>, dtype: Dtype, rows: u32, cols: u32) -> Self {
        let (row_stride, batch, structure) = (cols.into(), Batch::ONE, Structure::default());
        Self {
            buffer,
            dtype,
            rows,
            cols,
            origin: 0,
            row_stride,
            col_stride: 1,
            batch,
            structure,
            folds: None,
            _scratch: None,
        }
    }

    /// A batch of `count` row-major matrices of unspecified contents, for as long as a view of them exists.
    pub fn scratch(work: &mut Work, dtype: Dtype, (rows, cols): (u32, u32), count: u32) -> Result<Self> {
        let len = u64::from(rows) * u64::from(cols);
        // Each matrix starts on 16 bytes, so that it can be read in wide accesses.
        let stride = len.next_multiple_of(16 / dtype.bytes());
        let elements = stride.saturating_mul((count - 1).into()).saturating_add(len);
        let pooled = work.scratch(elements.saturating_mul(dtype.bytes()))?;
        let view = Self::new(pooled.buffer.clone(), dtype, rows, cols);
        Ok(Self { batch: Batch::new(count, stride as i64), _scratch: Some(Rc::new(pooled)), ..view })
    }

    /// The same memory, which no longer stays out of its pool. Only for a detour, whose call has all its memory reserved.
    pub fn unreserved(&self) -> Self {
        Self { _scratch: None, ..self.clone() }
    }

    /// Another arrangement of the same memory, from the same origin.
    pub fn arranged(&self, (rows, cols): (u32, u32), (row_stride, col_stride): (i64, i64)) -> Self {
        Self { rows, cols, row_stride, col_stride, ..self.clone() }
    }

    pub fn shape(&self) -> (u32, u32) {
        (self.rows, self.cols)
    }

    pub fn len(&self) -> u64 {
        u64::from(self.rows) * u64::from(self.cols)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0 || self.batch.count == 0
    }

    pub fn transpose(&mut self) {
        (self.rows, self.cols, self.row_stride, self.col_stride) =
            (self.cols, self.rows, self.col_stride, self.row_stride);
        self.structure = self.structure.transposed();
        self.change_folds(&|fold| Fold { is_of_columns: !fold.is_of_columns, ..fold });
    }

    pub fn transposed(&self) -> Self {
        let mut view = self.clone();
        view.transpose();
        view
    }

    /// If the matrix has a unit diagonal, the block must start on that diagonal or not meet it at all.
    pub fn block(&self, row: u32, col: u32, rows: u32, cols: u32) -> Self {
        let mut view = Self { rows, cols, ..self.clone() };
        let (down, across) = self.structure.curve;
        for (steps, stride, growth) in [(row, &mut view.row_stride, down), (col, &mut view.col_stride, across)] {
            let steps = i64::from(steps);
            view.origin += steps * *stride + steps * (steps - 1) / 2 * growth;
            *stride += steps * growth;
        }
        view.structure.unit &= row == col;
        view
    }

    pub fn column_range(&self, cols: Range<u32>) -> Self {
        self.block(0, cols.start, self.rows, cols.end - cols.start)
    }

    /// As a vector.
    pub fn diagonal(&self) -> Self {
        self.arranged((self.rows.min(self.cols), 1), (self.row_stride + self.col_stride, 1))
    }

    /// The conjugate transpose.
    pub fn adjoint(&self) -> Self {
        self.transposed().conjugated_if(true)
    }

    /// Some matrices of the batch. A matrix that the batch shares is itself.
    pub fn matrices(&self, first: u32, count: u32) -> Self {
        let batch = Batch::new(count.min(self.batch.count), self.batch.stride);
        Self { origin: self.origin + i64::from(first) * self.batch.stride, batch, ..self.clone() }
    }

    /// No elements, for an operand that a kernel goes without. It reads zeros there, and its stores do nothing.
    pub fn absent(&self, dtype: Dtype) -> Self {
        Self::new(self.buffer.clone(), dtype, 0, 0)
    }

    /// A matrix of u32 whose elements are their own places. It has no memory, and only borrows this view's buffer for a name.
    pub fn counter(&self, origin: i64, shape: (u32, u32), strides: (i64, i64)) -> Self {
        let structure = Structure { is_counter: true, ..Structure::default() };
        Self { origin, structure, ..self.absent(Dtype::U32).arranged(shape, strides) }
    }

    /// If every matrix of the batch is the same memory, that one, which a batch then shares.
    pub fn shared_if_repeated(&self) -> Self {
        if self.batch.stride == 0 { self.matrices(0, 1) } else { self.clone() }
    }

    pub fn row_range(&self, rows: Range<u32>) -> Self {
        self.block(rows.start, 0, rows.end - rows.start, self.cols)
    }

    /// The last row first.
    pub fn upside_down(&self) -> Self {
        let last = self.block(self.rows.saturating_sub(1), 0, self.rows, self.cols);
        Self { row_stride: self.structure.curve.0 - last.row_stride, ..last }
    }

    /// Repeats a single row or column to fill the shape.
    pub fn broadcast(&self, (rows, cols): (u32, u32)) -> Self {
        let stride = |have: u32, stride: i64| if have == 1 { 0 } else { stride };
        self.arranged((rows, cols), (stride(self.rows, self.row_stride), stride(self.cols, self.col_stride)))
    }

    /// The same bits, as integers; see `Dtype::as_words`.
    pub fn as_words(&self) -> Self {
        Self { dtype: self.dtype.as_words(), ..self.clone() }
    }

    /// The real and the imaginary parts of plain complex numbers.
    pub fn parts(&self) -> [Self; 2] {
        let mut doubled = self.with_axes(self.axes().map(|(length, stride)| (length, 2 * stride)));
        doubled.change_folds(&|fold| Fold { jump: 2 * fold.jump, ..fold });
        [0, 1].map(|part| Self { dtype: self.dtype.real(), origin: 2 * self.origin + part, ..doubled.clone() })
    }

    /// A vector of two f32 in scratch memory, as one element.
    pub fn as_pair(&self) -> Self {
        let batch = Batch { stride: self.batch.stride / 2, ..self.batch };
        Self { dtype: Dtype::F32x2, rows: 1, origin: self.origin / 2, batch, ..self.clone() }
    }

    /// Whether walking along a row moves through memory in the smaller steps.
    pub fn runs_along_rows(&self) -> bool {
        let nearer = match self.structure.curve {
            (0, 0) => self.col_stride.abs() <= self.row_stride.abs(),
            (down, _) => down != 0,
        };
        self.cols > 1 && (self.rows == 1 || nearer)
    }

    /// The stride that leads through all its elements, row after row, if one does.
    pub fn flat_stride(&self) -> Option<i64> {
        let stride = if self.cols == 1 { self.row_stride } else { self.col_stride };
        let even = self.rows <= 1 || self.row_stride == i64::from(self.cols) * stride;
        (even && self.structure.bounds.is_none() && !self.structure.is_special()).then_some(stride)
    }

    /// Makes it one row if it has such a stride, and says whether it did.
    pub fn flatten(&mut self) -> bool {
        let Some(stride) = self.flat_stride() else { return false };
        (self.rows, self.cols, self.row_stride, self.col_stride) = (1, self.len() as u32, 0, stride);
        true
    }

    pub fn flattened(&self) -> Option<Self> {
        let mut view = self.clone();
        view.flatten().then_some(view)
    }

    /// The bytes from the first element in memory to the end of the last.
    pub fn span(&self) -> Range<u64> {
        self.span_along(&self.axes())
    }

    pub(super) fn span_along(&self, axes: &[Axis]) -> Range<u64> {
        if axes.iter().any(|(count, _)| *count == 0) {
            return 0..0;
        }
        if let Some((start, end)) = self.structure.bounds {
            return start..end;
        }
        let (mut first, mut last) = (self.origin, self.origin);
        for &(count, stride) in axes {
            *if stride < 0 { &mut first } else { &mut last } += i64::from(count - 1) * stride;
        }
        first as u64 * self.dtype.bytes()..(last as u64 + 1) * self.dtype.bytes()
    }

    /// What a binding must hold to reach every element.
    pub fn window(&self) -> Range<u64> {
        self.window_around(self.span())
    }

    /// Bindings start at multiples of 256.
    pub fn window_around(&self, span: Range<u64>) -> Range<u64> {
        span.start & !255..span.end.next_multiple_of(16).min(self.buffer.size & !3)
    }

    /// Whether a kernel needs a binding for it.
    pub fn has_memory(&self) -> bool {
        !self.is_empty() && !self.structure.is_counter
    }

    /// Whether the view holds every element of its buffer.
    pub fn covers_buffer(&self) -> bool {
        self.structure.bounds.is_none()
            && self.len() * u64::from(self.batch.count) * self.dtype.bytes() >= self.buffer.used
    }

    /// Whether each row is made of aligned, contiguous groups of `pack` elements.
    pub fn is_packed(&self, pack: u32) -> bool {
        if self.dtype.has_blocks() {
            return self.col_stride == 1;
        }
        let is_unbroken = self.has_unbroken_packs(pack);
        let pack = i64::from(pack);
        self.col_stride == 1
            && self.structure.is_strided()
            && !self.structure.is_counter
            && is_unbroken
            && self.folds().iter().all(|fold| fold.jump % pack == 0)
            && self.batch.stride % pack == 0
            && self.origin % pack == 0
            && (self.rows == 1 || self.row_stride % pack == 0)
            && self.span().end.next_multiple_of(16) <= self.buffer.size
    }

    /// Whether each element is the same memory as its counterpart.
    pub fn coincides(&self, other: &Self) -> bool {
        self.buffer.id == other.buffer.id
            && (self.dtype, self.shape(), self.origin, self.batch)
                == (other.dtype, other.shape(), other.origin, other.batch)
            && (self.rows <= 1 || self.row_stride == other.row_stride)
            && (self.cols <= 1 || self.col_stride == other.col_stride)
    }
}
