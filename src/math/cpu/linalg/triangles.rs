//! Solves with a matrix that is given as triangular factors.

use super::matrix::{Field, Matrix};
use super::scaling::{Range, negated, scale_all};
use super::{Status, first_of, served_by};
use crate::array::{Band, View};
use crate::cpu::Work;
use crate::error::Result;
use crate::math::cpu::substitution::Triangle;

#[derive(Clone, Copy)]
pub enum Form {
    Single(Triangle),
    /// U, and below it L without its diagonal of ones.
    Lu,
    /// The L of LLᴴ.
    Cholesky,
}

/// The factors of a matrix whose rows and columns were scaled.
pub struct Triangles<T> {
    pub factors: Matrix<T>,
    pub form: Form,
    /// Row k was exchanged with row `pivots[k]`.
    pub pivots: Vec<usize>,
    pub of_rows: Vec<i32>,
    pub of_columns: Vec<i32>,
}

impl<T: Field> Triangles<T> {
    /// Of a matrix that was scaled as a whole.
    pub fn new(factors: Matrix<T>, form: Form, pivots: Vec<usize>, power: i32) -> Self {
        Self { of_rows: vec![power; factors.rows], of_columns: vec![0; factors.cols], factors, form, pivots }
    }

    /// From the caller's own. It fails at a zero on the diagonal, unless that counts as ones.
    pub fn given(mut factors: Matrix<T>, form: Form, pivots: Vec<usize>) -> Result<(Self, Status)> {
        let (band, times) = match form {
            Form::Single(Triangle { is_unit: true, .. }) => return Ok((Self::new(factors, form, pivots, 0), 0)),
            Form::Single(Triangle::LOWER) => (Band::LOWER, 1),
            Form::Cholesky => (Band::LOWER, 2),
            _ => (Band::UPPER, 1),
        };
        let mut own = factors.copy()?;
        own.keep(band);
        let power = own.power_for(Range::Roomy);
        factors.scale_triangle(band, &[], power);
        let status = first_of(factors.rows, |at| factors[(at, at)].is_zero());
        Ok((Self::new(factors, form, pivots, times * power), status))
    }

    /// b ← A⁻¹b, or A⁻ᵀb if it `transposes`, which needs the form `Lu`
    pub fn solve(&self, b: &mut Matrix<T>, transposes: bool) {
        let (a, mut scales) = (self.factors.as_ref(), [&self.of_rows, &self.of_columns]);
        scales.rotate_left(transposes.into());
        let powers = b.scale_columns(scales[0], Range::Roomy);
        match self.form {
            Form::Single(triangle) => triangle.solve(a, b.as_mut()),
            Form::Lu if transposes => {
                Triangle::UPPER.transposed().solve(a.transpose(), b.as_mut());
                Triangle::UNIT_LOWER.transposed().solve(a.transpose(), b.as_mut());
                (0..b.cols).for_each(|col| {
                    self.pivots.iter().enumerate().rev().for_each(|(k, &row)| b.column_mut(col).swap(k, row))
                });
            }
            Form::Lu => {
                (0..b.cols).for_each(|col| exchange(b.column_mut(col), &self.pivots));
                Triangle::UNIT_LOWER.solve(a, b.as_mut());
                Triangle::UPPER.solve(a, b.as_mut());
            }
            Form::Cholesky => {
                Triangle::LOWER.solve(a, b.as_mut());
                b.conjugate();
                Triangle::UPPER.solve(a.transpose(), b.as_mut());
                b.conjugate();
            }
        }
        b.scale(scales[1], &negated(&powers), 0);
    }

    /// x ← A⁻¹b, where these are the factors of one matrix of `a`
    pub fn solve_views(&self, work: &mut Work, (a, matrix): (&View, u32), [b, x]: [&View; 2]) -> Result {
        served_by(a, matrix, x).filter(|_| !x.is_empty()).try_for_each(|matrix| {
            let mut sides = Matrix::read(work, b, matrix)?;
            self.solve(&mut sides, false);
            sides.write(work, x, matrix)
        })
    }

    pub fn inverse(&self, transposes: bool) -> Result<Matrix<T>> {
        let mut inverse = Matrix::identity(self.factors.rows, self.factors.rows)?;
        self.solve(&mut inverse, transposes);
        Ok(inverse)
    }
}

pub fn exchange<T>(column: &mut [T], pivots: &[usize]) {
    pivots.iter().enumerate().for_each(|(k, &row)| column.swap(k, row));
}

impl<T: Field> Matrix<T> {
    /// Scales only the lower triangle, or the upper: each column by its power, if there are any, and all by 2^`common`.
    #[inline(never)]
    pub fn scale_triangle(&mut self, band: Band, of_columns: &[i32], common: i32) {
        for col in 0..self.cols {
            let (rows, power) =
                (band.transposed().columns(col as u32, self.rows as u32), of_columns.get(col).unwrap_or(&0) + common);
            scale_all(&mut self.column_mut(col)[rows.start as usize..rows.end as usize], power);
        }
    }
}
