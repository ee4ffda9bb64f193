//! Multiplies any two views, and hands each element of the product to a formula.

use std::ops::Range;

use numerics::{MatMut, MatRef};

use super::elements::Elements;
use super::map::Map;
use super::multiply::Multiply;
use super::scalar::{C64, Scalar};
use super::tiles::{Tile, run_of};
use super::{Formula, Operand};
use crate::array::{Band, Dtype, View};
use crate::cpu::{Work, filled};
use crate::error::Result;

/// An operand that cannot be multiplied as it is gets converted about this many elements at a time.
const STRIP: u32 = 1 << 19;
/// A longer sum is halved, since the rounding error of one that is added up in turn grows with its length.
const LONGEST_SUM: usize = 1 << 13;

/// a (m × k) times b (k × n).
pub struct Product {
    pub scalar: Dtype,
    pub a: Operand,
    pub b: Operand,
    /// The elements of the product that are wanted.
    pub band: Band,
    /// The elements of `a` that exist: all, or one triangle.
    pub a_band: Band,
}

impl Product {
    pub fn new(scalar: Dtype, a: impl Into<Operand>, b: impl Into<Operand>) -> Self {
        Self { scalar, a: a.into(), b: b.into(), band: Band::ALL, a_band: Band::ALL }
    }
}

fn multiply<T: Scalar + Multiply>(mut out: MatMut<T>, a: MatRef<T>, b: MatRef<T>) -> Result {
    if a.ncols() <= LONGEST_SUM {
        T::multiply(out, false, T::one(), a, b);
        return Ok(());
    }
    let ((rows, cols), middle) = (out.shape(), a.ncols().div_ceil(LONGEST_SUM) / 2 * LONGEST_SUM);
    let ((a_first, a_second), (b_first, b_second)) = (a.split_at_col(middle), b.split_at_row(middle));
    multiply(out.as_mut(), a_first, b_first)?;
    let mut second = filled(rows * cols, T::zero())?;
    multiply(MatMut::from_row_major_slice_mut(&mut second, rows, cols), a_second, b_second)?;
    second.iter().enumerate().for_each(|(at, &sum)| out[(at / cols, at % cols)] += sum);
    Ok(())
}

/// One side of a product, whose rows are what is multiplied: a, or the transpose of b.
struct Side<'a, T> {
    elements: Elements<'a>,
    band: Band,
    /// Where its rows are converted, unless they serve as they are.
    room: Option<Vec<T>>,
    most_rows: u32,
}

impl<'a, T: Scalar> Side<'a, T> {
    fn new(work: &mut Work, view: &'a View, band: Band) -> Result<Self> {
        let elements = view.to_read(work)?;
        if elements.suits_faer::<T>() && band == Band::ALL {
            return Ok(Self { elements, band, room: None, most_rows: view.rows });
        }
        let most_rows = (STRIP / view.cols).clamp(1, view.rows);
        Ok(Self { elements, band, room: Some(filled((most_rows * view.cols) as usize, T::zero())?), most_rows })
    }

    fn strips(&self, matrix: u32) -> impl Iterator<Item = Tile> + use<T> {
        Tile::whole(matrix, self.elements.view).cut(self.most_rows, u32::MAX)
    }

    fn rows(&mut self, strip: Tile) -> MatRef<'_, T> {
        // SAFETY: no element of an input is one of the output.
        let Some(room) = &mut self.room else { return unsafe { self.elements.as_matrix(strip) } };
        for (row, own) in (strip.row..).zip(room[..strip.len()].chunks_exact_mut(strip.cols as usize)) {
            let cols = self.band.columns(row, strip.cols);
            if self.band != Band::ALL {
                own.fill(T::zero());
            }
            self.elements.load(Tile::of_row(strip.matrix, row, cols.clone()), run_of(&mut own[cols.start as usize..]));
        }
        MatRef::from_row_major_slice(&room[..strip.len()], strip.rows as usize, strip.cols as usize)
    }
}

/// The zeros outside a triangle would make NaN of an infinity, so each NaN is summed again from the columns that its row `has`.
fn leave_out_zeros<T: Scalar>(mut out: MatMut<T>, [a, b]: [MatRef<T>; 2], has: &dyn Fn(usize) -> Range<u32>) {
    for (row, col) in (0..a.nrows()).flat_map(|row| (0..b.ncols()).map(move |col| (row, col))) {
        if out[(row, col)].size().is_nan() {
            out[(row, col)] = has(row).fold(T::zero(), |sum, k| sum + a[(row, k as usize)] * b[(k as usize, col)]);
        }
    }
}

fn run<T: Scalar + Multiply>(work: &mut Work, product: &Product, out: &View) -> Result {
    let turned = product.b.view.transposed();
    let (mut a, mut b) = (Side::<T>::new(work, &product.a.view, product.a_band)?, Side::new(work, &turned, Band::ALL)?);
    let target = out.to_replace(work)?;
    for matrix in 0..out.batch.count {
        for across in b.strips(matrix) {
            let right = b.rows(across).transpose();
            for down in a.strips(matrix) {
                let tile = Tile { col: across.row, cols: across.rows, ..down };
                // SAFETY: an output repeats no element, and shares none with an input.
                let (mut own, left) = (unsafe { target.as_output(tile) }, a.rows(down));
                multiply(own.as_mut(), left, right)?;
                if product.a_band != Band::ALL {
                    leave_out_zeros(own, [left, right], &|row| {
                        product.a_band.columns(down.row + row as u32, down.cols)
                    });
                }
            }
        }
    }
    Ok(())
}

pub fn gemm(work: &mut Work, product: Product, formula: Formula) -> Result {
    let out = &formula.output().view;
    if out.is_empty() {
        return Ok(());
    }
    // One complex kernel serves both precisions, which keeps the download small.
    let dtype = if product.scalar.is_complex() { Dtype::C64 } else { product.scalar };
    let has_terms = product.a.view.cols > 0;
    let is_only_stored = formula.code.name() == "same" && product.band == Band::ALL && has_terms;
    let is_direct = is_only_stored && out.dtype == dtype && !out.structure.is_special();
    let values = match (is_direct, out.crosses_rows()) {
        (true, _) => out.clone(),
        (_, true) => View::scratch(work, dtype, (out.cols, out.rows), out.batch.count)?.transposed(),
        _ => View::scratch(work, dtype, out.shape(), out.batch.count)?,
    };
    match dtype {
        // New scratch memory is zeros.
        _ if !has_terms => {}
        Dtype::F32 => run::<f32>(work, &product, &values)?,
        Dtype::F64 => run::<f64>(work, &product, &values)?,
        _ => run::<C64>(work, &product, &values)?,
    }
    if is_direct {
        Ok(())
    } else {
        Map { band: product.band, ..Map::new(product.scalar) }.run(work, formula.given(&values))
    }
}
