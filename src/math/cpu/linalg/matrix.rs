//! A column-major matrix of its own, as faer likes them.

use std::ops::{Index, IndexMut, Range};

use numerics::{Factorise, MatMut, MatRef};

use crate::array::{Band, View};
use crate::cpu::{Work, filled};
use crate::error::Result;
use crate::kernels::multiply::Multiply;
use crate::kernels::scalar::{C64, Scalar};
use crate::kernels::tiles::{SIDE, Tile, run_of};

pub trait Field: Scalar + Multiply + Factorise {}

impl Field for f64 {}
impl Field for C64 {}

pub struct Matrix<T> {
    pub rows: usize,
    pub cols: usize,
    pub elements: Vec<T>,
}

impl<T> Index<(usize, usize)> for Matrix<T> {
    type Output = T;

    fn index(&self, (row, col): (usize, usize)) -> &T {
        &self.elements[row + col * self.rows]
    }
}

impl<T> IndexMut<(usize, usize)> for Matrix<T> {
    fn index_mut(&mut self, (row, col): (usize, usize)) -> &mut T {
        &mut self.elements[row + col * self.rows]
    }
}

impl<T: Field> Matrix<T> {
    #[inline(never)]
    pub fn zeros(rows: usize, cols: usize) -> Result<Self> {
        Ok(Self { rows, cols, elements: filled(rows.saturating_mul(cols), T::zero())? })
    }

    #[inline(never)]
    pub fn from_fn(rows: usize, cols: usize, element: &dyn Fn(usize, usize) -> T) -> Result<Self> {
        let mut matrix = Self::zeros(rows, cols)?;
        matrix.change(|row, col, _| element(row, col));
        Ok(matrix)
    }

    pub fn identity(rows: usize, cols: usize) -> Result<Self> {
        let mut matrix = Self::zeros(rows, cols)?;
        (0..rows.min(cols)).for_each(|at| matrix[(at, at)] = T::one());
        Ok(matrix)
    }

    /// Replaces each element, given its row and column.
    pub fn change(&mut self, change: impl Fn(usize, usize, T) -> T) {
        for col in 0..self.cols {
            self.column_mut(col)
                .iter_mut()
                .enumerate()
                .for_each(|(row, element)| *element = change(row, col, *element));
        }
    }

    /// Makes the other elements zeros.
    pub fn keep(&mut self, band: Band) {
        for col in 0..self.cols {
            let kept = band.transposed().columns(col as u32, self.rows as u32);
            self.column_mut(col)[..kept.start as usize].fill(T::zero());
            self.column_mut(col)[kept.end as usize..].fill(T::zero());
        }
    }

    pub fn conjugate(&mut self) {
        self.elements.iter_mut().for_each(|element| *element = element.conjugate());
    }

    pub fn column(&self, col: usize) -> &[T] {
        &self.elements[col * self.rows..][..self.rows]
    }

    pub fn column_mut(&mut self, col: usize) -> &mut [T] {
        &mut self.elements[col * self.rows..][..self.rows]
    }

    pub fn as_ref(&self) -> MatRef<'_, T> {
        MatRef::from_column_major_slice(&self.elements, self.rows, self.cols)
    }

    pub fn as_mut(&mut self) -> MatMut<'_, T> {
        MatMut::from_column_major_slice_mut(&mut self.elements, self.rows, self.cols)
    }

    #[inline(never)]
    pub fn block(&self, rows: Range<usize>, cols: Range<usize>) -> Result<Self> {
        let mut block = Self::zeros(rows.len(), cols.len())?;
        cols.enumerate().for_each(|(at, col)| block.column_mut(at).copy_from_slice(&self.column(col)[rows.clone()]));
        Ok(block)
    }

    pub fn set_block(&mut self, row: usize, col: usize, block: &Self) {
        (0..block.cols).for_each(|at| self.column_mut(col + at)[row..][..block.rows].copy_from_slice(block.column(at)));
    }

    pub fn copy(&self) -> Result<Self> {
        self.block(0..self.rows, 0..self.cols)
    }

    pub fn adjoint(&self) -> Result<Self> {
        Self::from_fn(self.cols, self.rows, &|row, col| self[(col, row)].conjugate())
    }

    #[inline(never)]
    pub fn times(&self, other: &Self) -> Result<Self> {
        let mut product = Self::zeros(self.rows, other.cols)?;
        T::multiply(product.as_mut(), false, T::one(), self.as_ref(), other.as_ref());
        Ok(product)
    }

    /// self ← self + factor · ab
    #[inline(never)]
    pub fn add_product(&mut self, factor: f64, a: &Self, b: &Self) {
        T::multiply(self.as_mut(), true, T::real(factor), a.as_ref(), b.as_ref());
    }

    /// Gives `visit` the pieces of its columns, each with its tile in the transpose of a view. A few dozen rows are done at a time,
    /// so that a row-major view is not fetched again for each column.
    fn pieces(&mut self, matrix: u32, band: Band, visit: &dyn Fn(Tile, &mut [T])) {
        const HEIGHT: u32 = 8 * SIDE;
        let (rows, cols) = (self.rows as u32, self.cols as u32);
        if band == Band::ALL && rows <= HEIGHT {
            return visit(Tile { matrix, row: 0, col: 0, rows: cols, cols: rows }, &mut self.elements);
        }
        for (top, col) in (0..rows).step_by(HEIGHT as usize).flat_map(|top| (0..cols).map(move |col| (top, col))) {
            let kept = band.transposed().columns(col, rows);
            let (first, end) = (kept.start.max(top), kept.end.min(top + HEIGHT));
            if first < end {
                visit(Tile::of_row(matrix, col, first..end), &mut self.column_mut(col as usize)[first as usize..]);
            }
        }
    }

    /// One matrix of a batch.
    #[inline(never)]
    pub fn read(work: &mut Work, view: &View, matrix: u32) -> Result<Self> {
        let (turned, mut own) = (view.transposed(), Self::zeros(view.rows as usize, view.cols as usize)?);
        let source = turned.to_read(work)?;
        own.pieces(matrix, Band::ALL, &|tile, piece| source.load(tile, run_of(piece)));
        Ok(own)
    }

    /// `out` has its shape, or else no elements.
    pub fn write(&mut self, work: &mut Work, out: &View, matrix: u32) -> Result {
        self.write_band(work, out, Band::ALL, matrix)
    }

    #[inline(never)]
    pub fn write_band(&mut self, work: &mut Work, out: &View, band: Band, matrix: u32) -> Result {
        if !out.is_empty() {
            let turned = out.transposed();
            let target = if band == Band::ALL { turned.to_replace(work) } else { turned.to_write(work) }?;
            self.pieces(matrix, band, &|tile, piece| target.store(tile, run_of(piece)));
        }
        Ok(())
    }
}

impl<T> From<Vec<T>> for Matrix<T> {
    /// As one column.
    fn from(elements: Vec<T>) -> Self {
        Self { rows: elements.len(), cols: 1, elements }
    }
}
