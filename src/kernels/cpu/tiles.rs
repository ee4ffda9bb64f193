//! Cuts a batch of matrices into tiles.

use std::cell::Cell;
use std::ops::Range;

use crate::array::{Band, View};

/// The most elements in a tile. Those of a few operands then fit in the nearest cache together.
pub const TILE: u32 = 1024;
/// The side of a square one.
pub const SIDE: u32 = 32;

/// Elements in a row, or those of a tile row after row.
pub type Run<'a, T> = &'a [Cell<T>];

pub fn run_of<T>(elements: &mut [T]) -> Run<'_, T> {
    Cell::from_mut(elements).as_slice_of_cells()
}

/// out ← function(inputs), for each place. The compiler makes SIMD of it where the function allows.
#[inline(always)]
pub fn each<T: Copy, U, const COUNT: usize>(out: Run<U>, inputs: [Run<T>; COUNT], function: impl Fn([T; COUNT]) -> U) {
    let inputs = inputs.map(|input| &input[..out.len()]);
    for at in 0..out.len() {
        out[at].set(function(std::array::from_fn(|input| inputs[input][at].get())));
    }
}

#[derive(Clone, Copy)]
pub struct Tile {
    pub matrix: u32,
    pub row: u32,
    pub col: u32,
    pub rows: u32,
    pub cols: u32,
}

impl Tile {
    pub fn whole(matrix: u32, view: &View) -> Self {
        Self { matrix, row: 0, col: 0, rows: view.rows, cols: view.cols }
    }

    pub fn of_row(matrix: u32, row: u32, cols: Range<u32>) -> Self {
        Self { matrix, row, col: cols.start, rows: 1, cols: cols.len() as u32 }
    }

    pub fn len(self) -> usize {
        self.rows as usize * self.cols as usize
    }

    pub fn transposed(self) -> Self {
        Self { row: self.col, col: self.row, rows: self.cols, cols: self.rows, ..self }
    }

    /// Its parts of at most so many rows and columns, in row-major order.
    pub fn cut(self, rows: u32, cols: u32) -> Cut {
        Cut { whole: self, most: (rows.max(1), cols.max(1)), next: (if self.cols == 0 { self.rows } else { 0 }, 0) }
    }

    /// Its parts of at most `TILE` elements. They are square if an operand `crosses` the rows, or that would use only one
    /// element of each stretch of memory that is fetched for it.
    pub fn tiles(self, crosses: bool) -> Cut {
        let widest = if crosses { (TILE / self.rows.max(1)).max(SIDE) } else { TILE };
        let cols = self.cols.clamp(1, widest);
        self.cut(TILE / cols, cols)
    }
}

pub struct Cut {
    whole: Tile,
    most: (u32, u32),
    next: (u32, u32),
}

impl Iterator for Cut {
    type Item = Tile;

    fn next(&mut self) -> Option<Tile> {
        let (Tile { matrix, row, col, rows, cols }, (down, across)) = (self.whole, self.next);
        if down >= rows {
            return None;
        }
        let (height, width) = (self.most.0.min(rows - down), self.most.1.min(cols - across));
        self.next = if across + width < cols { (down, across + width) } else { (down + height, 0) };
        Some(Tile { matrix, row: row + down, col: col + across, rows: height, cols: width })
    }
}

impl Band {
    /// The columns that it has in one row of a matrix that is so wide.
    pub fn columns(self, row: u32, cols: u32) -> Range<u32> {
        let clamped = |col: i64| col.clamp(0, cols.into()) as u32;
        clamped(i64::from(row) + self.lowest)..clamped(i64::from(row) + self.highest + 1)
    }
}

impl View {
    /// Whether its memory runs down its columns.
    pub fn crosses_rows(&self) -> bool {
        self.row_stride != 0 && self.col_stride.abs() > 1 && !self.runs_along_rows()
    }

    /// The number of each matrix, with that of each of its rows.
    pub fn all_rows(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let rows = self.rows;
        (0..self.batch.count).flat_map(move |matrix| (0..rows).map(move |row| (matrix, row)))
    }
}
