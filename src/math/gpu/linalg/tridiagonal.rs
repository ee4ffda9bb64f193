//! The eigenvalues and vectors of a real symmetric tridiagonal matrix, by divide and conquer. It is padded so that all
//! the parts of a level have one size. Then they are one batch, even across the matrices of a batch.

use std::ops::Range;

use super::elements::{Sought, apply, fill_with, find, product, spread, word};
use crate::array::{Band, Batch, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::formula::Input;
use crate::kernels::linalg::merge::Merge;
use crate::kernels::linalg::small;
use crate::shaders::linalg::formulas;
use crate::tuning::Choice;

const LARGEST_LEAF: u32 = 32;

/// The order of a leaf, and how many there are: a power of two, and at least 2.
pub fn leaves(work: &Work, order: u32) -> (u32, u32) {
    let count = order.div_ceil(work.tuning.choose(Choice::LinalgLeaf, LARGEST_LEAF)).next_power_of_two().max(2);
    (order.div_ceil(count).next_multiple_of(2), count)
}

/// Its elements are at most a few times its order, as those of a matrix that was scaled to about 1 are.
pub struct Tridiagonal {
    order: u32,
    count: u32,
    padded: u32,
    /// Vectors that have the padded matrices end to end. Element i of the second couples row i to the one before.
    diagonals: View,
    befores: View,
}

/// Cuts a dense matrix in scratch memory into `count` of this shape.
fn cut(whole: &View, count: u32, (rows, cols): (u32, u32)) -> View {
    whole.with_axes([(count, i64::from(rows) * i64::from(cols)), (rows, cols.into()), (cols, 1)])
}

impl Tridiagonal {
    /// Of zeros.
    pub fn new(work: &mut Work, dtype: Dtype, order: u32, count: u32) -> Result<Self> {
        let (leaf, leaves) = leaves(work, order);
        let (padded, length) = (leaf * leaves, leaf * leaves * count);
        let both = View::scratch(work, dtype, (2 * length + 1, 1), 1)?;
        fill_with(work, &both, 0.0)?;
        let this = Self {
            order,
            count,
            padded,
            diagonals: both.row_range(0..length),
            befores: both.row_range(length..both.rows),
        };
        // The padding's eigenvalues are above all the true ones, so they come last.
        fill_with(work, &this.of_each(&this.diagonals).row_range(order..padded), 8.0 * f64::from(order))?;
        Ok(this)
    }

    fn of_each(&self, vector: &View) -> View {
        cut(vector, self.count, (self.padded, 1))
    }

    pub fn diagonal(&self) -> View {
        self.of_each(&self.diagonals).row_range(0..self.order)
    }

    pub fn couplings(&self) -> View {
        self.of_each(&self.befores).row_range(1..self.order)
    }

    /// The eigenvectors of each leaf. Their eigenvalues replace the diagonal.
    fn solve_leaves(&self, work: &mut Work, info: &View, code: u32) -> Result<View> {
        let (dtype, (leaf, leaves)) = (self.diagonals.dtype, leaves(work, self.order));
        let all = leaves * self.count;
        let (dense, vectors) =
            (View::scratch(work, dtype, (leaf, leaf), all)?, View::scratch(work, dtype, (leaf, leaf), all)?);
        let by_row = |vector: &View| spread(&cut(vector, all, (leaf, 1)), &dense);
        let (diagonal, before, after) = (&self.diagonals, &self.befores, &self.befores.row_range(1..self.befores.rows));
        let inputs =
            [by_row(diagonal), by_row(before), by_row(after), word(leaf as i32 - 1), Input::Row, Input::Column];
        apply(work, dtype, formulas::LEAF_ELEMENT.writing(inputs, [&dense]))?;
        let failures = View::scratch(work, Dtype::U32, (all, 1), 1)?;
        let values = cut(&self.diagonals, all, (leaf, 1));
        small::jacobi(work, &dense.mirrored(Band::LOWER), &values, &vectors, None, &cut(&failures, all, (1, 1)))?;
        let formula = formulas::WITH_FAILURE.updating([Input::Value, word(code as i32)], [info]);
        find(work, Sought::Set, &cut(&failures, self.count, (leaves, 1)), &formula)?;
        Ok(vectors)
    }

    /// Leaves the eigenvalues in `diagonal`, in ascending order, and returns the `wanted` eigenvectors as columns. If
    /// the method does not converge, `info` becomes `code`.
    pub fn solve(&self, work: &mut Work, wanted: Range<u32>, info: &View, code: u32) -> Result<View> {
        let mut parts = self.solve_leaves(work, info, code)?;
        loop {
            let (half, merges) = (parts.rows, parts.batch.count / 2);
            let is_last = 2 * half == self.padded;
            let wanted = if is_last { wanted.clone() } else { 0..2 * half };
            let width = wanted.end - wanted.start;
            let mut coupling = self.befores.row_range(half..half + 1);
            coupling.batch = Batch::new(merges, (2 * half).into());
            let merge = Merge {
                values: cut(&self.diagonals, merges, (2 * half, 1)),
                halves: cut(&parts, merges, (2 * half, half)),
                coupling,
            };
            let mixtures = View::scratch(work, parts.dtype, (2 * merges * width, half), 1)?;
            merge.run(work, wanted, &cut(&mixtures, merges, (2 * width, half)))?;
            if width == 0 {
                return Ok(parts.absent(parts.dtype));
            }
            let padded_width = width.next_multiple_of(4);
            let merged = View::scratch(work, parts.dtype, (2 * merges * half, padded_width), 1)?;
            let out = cut(&merged, 2 * merges, (half, padded_width)).column_range(0..width);
            product(work, &parts, &cut(&mixtures, 2 * merges, (width, half)).transposed(), true, Formula::store(&out))?;
            parts = cut(&merged, merges, (2 * half, padded_width));
            if is_last {
                return Ok(parts.block(0, 0, self.order, width));
            }
        }
    }
}
