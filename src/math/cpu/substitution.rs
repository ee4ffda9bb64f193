//! Solves triangular systems in double precision. faer would multiply by the inverse of the diagonal, and 49 times the inverse
//! of 49 is not 1. So these divide.

use numerics::{MatMut, MatRef};

use super::linalg::matrix::{Field, Matrix};
use crate::array::{Band, Banded, View};
use crate::cpu::Work;
use crate::error::Result;
use crate::kernels::matvec::row_product;
use crate::kernels::scalar::for_wide;

/// A larger system is halved, so that most of the work is in the product between the halves.
const LARGEST_PLAIN: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub struct Triangle {
    pub is_lower: bool,
    /// Whether the diagonal counts as ones.
    pub is_unit: bool,
}

impl Triangle {
    pub const LOWER: Self = Self { is_lower: true, is_unit: false };
    pub const UNIT_LOWER: Self = Self { is_lower: true, is_unit: true };
    pub const UPPER: Self = Self { is_lower: false, is_unit: false };

    pub fn transposed(self) -> Self {
        Self { is_lower: !self.is_lower, ..self }
    }

    /// b ← a⁻¹b
    pub fn solve<T: Field>(self, a: MatRef<T>, b: MatMut<T>) {
        let order = a.nrows();
        if order > LARGEST_PLAIN {
            let middle = (order / 2).next_multiple_of(LARGEST_PLAIN);
            let ((first, above, below, last), (top, bottom)) = (a.split_at(middle, middle), b.split_at_row_mut(middle));
            let ((earlier, mut known), coupling, (later, mut unknown)) = if self.is_lower {
                ((first, top), below, (last, bottom))
            } else {
                ((last, bottom), above, (first, top))
            };
            self.solve(earlier, known.as_mut());
            T::multiply(unknown.as_mut(), true, -T::real(1.0), coupling, known.as_ref());
            return self.solve(later, unknown);
        }
        let row_at = |step: usize| if self.is_lower { step } else { order - 1 - step };
        let (mut own, mut x) = ([[T::real(0.0); LARGEST_PLAIN]; LARGEST_PLAIN], [[T::real(0.0); 2]; LARGEST_PLAIN]);
        (0..order).for_each(|i| (0..=i).for_each(|j| own[i][j] = a[(row_at(i), row_at(j))]));
        // Two columns at a time, since each step of one must wait for the step before.
        let (cols, mut ordered) = (b.ncols(), if self.is_lower { b } else { b.reverse_rows_mut() });
        for col in (0..cols).step_by(2) {
            let both = [col, (col + 1).min(cols - 1)];
            for i in 0..order {
                let given = both.map(|col| ordered[(i, col)]);
                let rest = (0..i).fold(given, |rest, j| [0, 1].map(|at| rest[at] - own[i][j] * x[j][at]));
                x[i] = if self.is_unit { rest } else { rest.map(|rest| rest.over(own[i][i])) };
                both.iter().zip(x[i]).for_each(|(&col, found)| ordered[(i, col)] = found);
            }
        }
    }
}

fn solve_as<T: Field>(work: &mut Work, Banded { view, band }: &Banded, b: &View) -> Result {
    let (mut x, triangle) =
        (Matrix::<T>::read(work, b, 0)?, Triangle { is_lower: band.is_lower(), is_unit: view.structure.unit });
    if b.cols > 1 {
        triangle.solve(Matrix::read(work, view, 0)?.as_ref(), x.as_mut());
        return x.write(work, b, 0);
    }
    // A vector's matrix may be a band or packed, so it is read where it is.
    let (a, others) = (view.to_read(work)?, band.within(if triangle.is_lower { Band::BELOW } else { Band::ABOVE }));
    let mut spare = a.new_row()?;
    for row in (0..view.rows).map(|step| if triangle.is_lower { step } else { view.rows - 1 - step }) {
        let rest = x[(row as usize, 0)] - row_product(a, others, (0, row), x.column(0), &mut spare);
        x[(row as usize, 0)] = if triangle.is_unit { rest } else { rest.over(a.at(0, row, row)) };
    }
    x.write(work, b, 0)
}

/// b ← A⁻¹b, where A's band is within one triangle. b is a vector or a matrix, and only a vector for a narrower band.
pub fn solve(work: &mut Work, a: &Banded, b: &View) -> Result {
    for_wide!(b.dtype, solve_as(work, a, b))
}
