//! A matrix as an origin and two signed strides. Layout, transposition and negative increments
//! all end here, before a kernel is chosen. A vector is a matrix of one column.

use std::ops::Range;
use std::rc::Rc;

use super::Dtype;
use crate::error::Result;
use crate::gpu::{Buffer, Lease, Work};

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
    /// Keeps scratch memory from being lent again.
    _lease: Option<Rc<Lease>>,
}

impl View {
    /// A row-major matrix at the start of the buffer.
    pub fn new(buffer: Rc<Buffer>, dtype: Dtype, rows: u32, cols: u32) -> Self {
        Self { buffer, dtype, rows, cols, origin: 0, row_stride: cols.into(), col_stride: 1, _lease: None }
    }

    /// A row-major matrix of unspecified contents, for as long as a view of it exists.
    pub fn scratch(work: &mut Work, dtype: Dtype, rows: u32, cols: u32) -> Result<Self> {
        let lease = work.scratch(u64::from(rows) * u64::from(cols) * dtype.bytes())?;
        let view = Self::new(lease.buffer.clone(), dtype, rows, cols);
        Ok(Self { _lease: Some(Rc::new(lease)), ..view })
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
        self.len() == 0
    }

    pub fn transposed(&self) -> Self {
        self.arranged((self.cols, self.rows), (self.col_stride, self.row_stride))
    }

    pub fn block(&self, row: u32, col: u32, rows: u32, cols: u32) -> Self {
        let origin = self.origin + i64::from(row) * self.row_stride + i64::from(col) * self.col_stride;
        Self { origin, rows, cols, ..self.clone() }
    }

    pub fn row_range(&self, rows: Range<u32>) -> Self {
        self.block(rows.start, 0, rows.end - rows.start, self.cols)
    }

    /// The last row first.
    pub fn upside_down(&self) -> Self {
        let last = self.block(self.rows.saturating_sub(1), 0, self.rows, self.cols);
        Self { row_stride: -self.row_stride, ..last }
    }

    /// Repeats a single row or column to fill the shape.
    pub fn broadcast(&self, (rows, cols): (u32, u32)) -> Self {
        let stride = |have: u32, stride: i64| if have == 1 { 0 } else { stride };
        self.arranged((rows, cols), (stride(self.rows, self.row_stride), stride(self.cols, self.col_stride)))
    }

    /// The same bits as another type of the same size.
    pub fn retyped(&self, dtype: Dtype) -> Self {
        Self { dtype, ..self.clone() }
    }

    /// Whether walking along a row moves through memory in the smaller steps.
    pub fn runs_along_rows(&self) -> bool {
        self.cols > 1 && (self.rows == 1 || self.col_stride.abs() <= self.row_stride.abs())
    }

    /// The view as one row, if row after row is an even walk through memory.
    pub fn flattened(&self) -> Option<Self> {
        let stride = if self.cols == 1 { self.row_stride } else { self.col_stride };
        let even = self.rows <= 1 || self.row_stride == i64::from(self.cols) * stride;
        even.then(|| self.arranged((1, self.len() as u32), (0, stride)))
    }

    /// The bytes from the first element in memory to the end of the last.
    pub fn span(&self) -> Range<u64> {
        if self.is_empty() {
            return 0..0;
        }
        let reach = [i64::from(self.rows - 1) * self.row_stride, i64::from(self.cols - 1) * self.col_stride];
        let first = self.origin + reach[0].min(0) + reach[1].min(0);
        let last = self.origin + reach[0].max(0) + reach[1].max(0);
        first as u64 * self.dtype.bytes()..(last as u64 + 1) * self.dtype.bytes()
    }

    /// What a binding must hold to reach every element: bindings start at multiples of 256.
    pub fn window(&self) -> Range<u64> {
        let span = self.span();
        span.start & !255..span.end.next_multiple_of(16).min(self.buffer.size & !3)
    }

    /// Whether the view holds every element of its buffer.
    pub fn covers_buffer(&self) -> bool {
        self.len() * self.dtype.bytes() >= self.buffer.used
    }

    /// Whether each row is made of aligned, contiguous groups of `pack` elements.
    pub fn is_packed(&self, pack: u32) -> bool {
        let pack = i64::from(pack);
        self.col_stride == 1
            && self.origin % pack == 0
            && (self.rows == 1 || self.row_stride % pack == 0)
            && self.span().end.next_multiple_of(16) <= self.buffer.size
    }

    /// Whether each element is the same memory as its counterpart.
    pub fn coincides(&self, other: &Self) -> bool {
        self.buffer.id == other.buffer.id
            && (self.dtype, self.shape(), self.origin) == (other.dtype, other.shape(), other.origin)
            && (self.rows <= 1 || self.row_stride == other.row_stride)
            && (self.cols <= 1 || self.col_stride == other.col_stride)
    }
}
