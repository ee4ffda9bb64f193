//! LU with partial pivoting, PA = LU, and the determinant.

use std::f64::consts::LN_2;

use super::matrix::{Field, Matrix};
use super::scaling::{Range, is_level, level, scaled};
use super::triangles::{Form, Triangles, exchange};
use super::{Status, converged, first_of};
use crate::array::{Band, View};
use crate::cpu::Work;
use crate::error::Result;
use crate::math::cpu::substitution::Triangle;

/// faer gets the columns in about so many panels. Most of the work is then in the products between those, which are quicker.
const PANELS: usize = 16;
const NARROWEST: usize = 8;
const WIDEST: usize = 64;
/// Up to this order, equal rows cancel exactly, as they do on the GPU.
const LARGEST_EXACT: usize = 64;
/// A pivot may be only rounding error if it is so many levels below another element of its column.
const NOISE_LEVELS: i32 = 40;

/// Gives `factor` the columns, `widest` at a time. Once it has refused, it gets up to `retry`, and fewer where it refuses those.
/// It never refuses one alone.
pub fn in_panels(
    columns: usize,
    [mut widest, retry]: [usize; 2],
    factor: &mut dyn FnMut(usize, usize) -> Result<bool>,
) -> Result {
    let (mut first, mut width) = (0, columns.min(widest));
    while first < columns {
        (first, width, widest) =
            if factor(first, width)? { (first + width, 2 * width, widest) } else { (first, width / 2, retry) };
        width = width.min(widest).min(columns - first);
    }
    Ok(())
}

/// The exchanges that put the rows in this order.
fn exchanges(order: &[u32], count: usize) -> Vec<usize> {
    let (mut rows, mut places): (Vec<usize>, Vec<usize>) = ((0..order.len()).collect(), (0..order.len()).collect());
    let next = |k: usize| {
        let place = places[order[k] as usize];
        (places[rows[k]], rows[place]) = (place, rows[k]);
        place
    };
    (0..count).map(next).collect()
}

/// Factors it in place, and gives the pivots and the first that is zero.
///
/// faer cannot go on past such a pivot, as LAPACK does. And it multiplies by a pivot's inverse, which may leave rounding error in
/// the place of that zero. So near a zero each column is a panel of its own, of which faer only finds the pivot.
pub fn factor<T: Field>(a: &mut Matrix<T>) -> Result<(Vec<usize>, Status)> {
    let (rows, cols, mut pivots) = (a.rows, a.cols, Vec::new());
    let is_small = rows.max(cols) <= LARGEST_EXACT;
    let widest = (cols / PANELS).clamp(NARROWEST, WIDEST);
    in_panels(rows.min(cols), [widest, if is_small { 1 } else { widest }], &mut |first, width| {
        let (end, mut panel) = (first + width, a.block(first..rows, first..first + width)?);
        let (mut order, mut inverse_order) = (vec![0; panel.rows], vec![0; panel.rows]);
        converged(T::lu(panel.as_mut(), &mut order, &mut inverse_order))?;
        let is_noise = |k: usize| {
            let most = scaled(panel[(k, k)].size(), NOISE_LEVELS);
            [&a.column(first + k)[..first], &panel.column(k)[..k]]
                .iter()
                .any(|above| above.iter().any(|x| x.size() > most))
        };
        if width == 1 {
            let (given, pivot) = (&a.column(first)[first..], panel[(0, 0)]);
            // Below a zero there are only zeros, or NaN, which faer's search passes over and which must spread.
            let below_zero = given.iter().copied().find(|x| !x.is_zero()).unwrap_or(pivot);
            panel.change(|row, _, x| match (pivot.is_zero(), row) {
                (true, _) => below_zero,
                (_, 0) => x,
                _ => given[order[row] as usize].over(pivot),
            });
        } else if (0..width).any(|k| panel[(k, k)].is_zero() || is_small && is_noise(k)) {
            return Ok(false);
        }
        let own = exchanges(&order, width);
        (0..first).chain(end..cols).for_each(|col| exchange(&mut a.column_mut(col)[first..], &own));
        a.set_block(first, first, &panel);
        pivots.extend(own.iter().map(|row| first + row));
        let (corner, below) = panel.as_ref().split_at_row(width);
        let (mut top, rest) = a.as_mut().get_mut(first.., end..).split_at_row_mut(width);
        if end < cols {
            Triangle::UNIT_LOWER.solve(corner, top.as_mut());
            T::multiply(rest, true, -T::one(), below, top.as_ref());
        }
        Ok(true)
    })?;
    let status = first_of(pivots.len(), |k| a[(k, k)].is_zero());
    Ok((pivots, status))
}

/// Without balancing, as LAPACK has it. U is scaled, and L is not.
pub fn scaled_as_a_whole<T: Field>(mut a: Matrix<T>) -> Result<(Triangles<T>, Status)> {
    let (power, (pivots, status)) = (a.scale_whole(Range::Roomy), factor(&mut a)?);
    Ok((Triangles::new(a, Form::Lu, pivots, power), status))
}

/// Gives that U its true size again.
pub fn restored<T: Field>(mut scaled: Triangles<T>) -> Triangles<T> {
    scaled.factors.scale_triangle(Band::UPPER, &[], -scaled.of_rows[0]);
    scaled
}

pub fn store_pivots(work: &mut Work, pivots: &[usize], out: &View, matrix: u32) -> Result {
    Matrix::from(pivots.iter().map(|&row| row as f64).collect::<Vec<_>>()).write(work, out, matrix)
}

pub fn store<T: Field>(work: &mut Work, mut found: Triangles<T>, [out, pivots]: [&View; 2], matrix: u32) -> Result {
    found.factors.write(work, out, matrix)?;
    store_pivots(work, &found.pivots, pivots, matrix)
}

/// From the caller's factors. It fails at a zero on U's diagonal. A pivot that is out of range makes every solution NaN.
pub fn given<T: Field>(work: &mut Work, [factors, pivots]: [&View; 2], matrix: u32) -> Result<(Triangles<T>, Status)> {
    let mut own = Matrix::read(work, factors, matrix)?;
    let mut rows: Vec<usize> =
        pivots.to_read(work)?.to_vec::<f64>(matrix)?.into_iter().map(|row| row as usize).collect();
    if rows.iter().any(|&row| row >= own.rows) {
        own.elements.fill(T::real(f64::NAN));
        rows.clear();
    }
    Triangles::given(own, Form::Lu, rows)
}

/// The determinant; or if it `is_split`, its sign and the logarithm of its size. The exponent is kept apart on the way.
pub fn determinant<T: Field>(
    Triangles { factors, pivots, of_rows, of_columns, .. }: &Triangles<T>,
    is_split: bool,
) -> (T, f64) {
    let exponent_of = |x: T| Some(level(x)).filter(|&level| is_level(level)).unwrap_or(0);
    let (mut product, mut exponent) = (T::one(), 0);
    for (k, &row) in pivots.iter().enumerate() {
        let pivot = if row == k { factors[(k, k)] } else { -factors[(k, k)] };
        product *= scaled(pivot, -exponent_of(pivot));
        exponent += exponent_of(pivot) + exponent_of(product) - of_rows[k] - of_columns[k];
        product = scaled(product, -exponent_of(product));
    }
    match libm::hypot(product.wide().re, product.wide().im) {
        0.0 => (T::zero(), f64::NEG_INFINITY),
        _ if !is_split => (scaled(product, exponent), 0.0),
        size => {
            // From 3/4 up to 3/2, so that a logarithm near 0 is not the difference of two larger numbers.
            let halvings = i32::from(size > 1.5);
            (T::of(product.wide() / size), libm::log(scaled(size, -halvings)) + f64::from(exponent + halvings) * LN_2)
        }
    }
}
