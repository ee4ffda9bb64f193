//! The eigenvalues and eigenvectors of any square matrix. faer's method is LAPACK's, but for three things that are added here.
//! It does not balance the matrix, it does not say if it has failed to converge, and its vectors of a defective matrix may overflow.

use super::matrix::{Field, Matrix};
use super::scaling::{Range, scaled};
use super::spectra::check_finite;
use super::{Status, converged, lu};
use crate::error::Result;
use crate::kernels::scalar::{C64, Scalar};

/// Times n · ε and the matrix's norm: the most that a result may be out by, before it is taken for a failure.
const SLACK: f64 = 200.0;
/// A row and its column are scaled only if that takes their norms down to this share.
const WORTHWHILE: f64 = 0.95;

/// An order of the rows and columns that brings as much of the matrix as possible into the upper triangle, and the part of
/// that order which stays a full block. The other eigenvalues are then on the diagonal, exactly.
fn isolate<T: Field>(a: &Matrix<T>) -> (Vec<usize>, std::ops::Range<usize>) {
    let (mut order, mut block): (Vec<usize>, _) = ((0..a.rows).collect(), 0..a.rows);
    loop {
        let is_alone = |own: usize, element: &dyn Fn(usize) -> T| {
            order[block.clone()].iter().all(|&other| other == own || element(other).is_zero())
        };
        if let Some(at) = block.clone().rfind(|&at| is_alone(order[at], &|col| a[(order[at], col)])) {
            block.end -= 1;
            order.swap(at, block.end);
        } else if let Some(at) = block.clone().find(|&at| is_alone(order[at], &|row| a[(row, order[at])])) {
            order.swap(at, block.start);
            block.start += 1;
        } else {
            return (order, block);
        }
    }
}

/// Makes each row of the block about as large as its column, as D⁻¹AD, and gives the powers of two in D.
fn balance<T: Field>(a: &mut Matrix<T>, block: std::ops::Range<usize>) -> Vec<i32> {
    let (mut powers, mut has_changed) = (vec![0; a.rows], true);
    while std::mem::take(&mut has_changed) {
        for at in block.clone() {
            // Each size is divided first, so that the sum cannot overflow.
            let norm = |element: &dyn Fn(usize) -> T| {
                block.clone().map(|other| element(other).size() / a.rows as f64).sum::<f64>()
            };
            let (column, row) = (norm(&|row| a[(row, at)]), norm(&|col| a[(at, col)]));
            let power = if column > 0.0 && row > 0.0 { (libm::ilogb(row) - libm::ilogb(column)) / 2 } else { 0 };
            let fits = |other: usize| {
                scaled(a[(other, at)], power).size().is_finite() && scaled(a[(at, other)], -power).size().is_finite()
            };
            let others = || (0..powers.len()).filter(move |&other| other != at);
            if scaled(column, power) + scaled(row, -power) < WORTHWHILE * column + WORTHWHILE * row
                && others().all(fits)
            {
                for other in others() {
                    (a[(other, at)], a[(at, other)]) = (scaled(a[(other, at)], power), scaled(a[(at, other)], -power));
                }
                powers[at] += power;
                has_changed = true;
            }
        }
    }
    powers
}

/// Complex columns from faer's, in which a real matrix's pair is the two parts of its first.
fn unpacked<T: Field>(packed: &Matrix<T>, imaginary: &[f64]) -> Result<Matrix<C64>> {
    let (mut columns, mut col) = (Matrix::from_fn(packed.rows, packed.cols, &|row, col| packed[(row, col)].wide())?, 0);
    while col + 1 < packed.cols {
        if imaginary[col] != 0.0 {
            for row in 0..packed.rows {
                let element = C64::new(packed[(row, col)].re(), packed[(row, col + 1)].re());
                (columns[(row, col)], columns[(row, col + 1)]) = (element, element.conj());
            }
            col += 1;
        }
        col += 1;
    }
    Ok(columns)
}

fn largest(elements: impl Iterator<Item = C64>) -> f64 {
    elements.map(Scalar::size).fold(0.0, |largest, size| if size > largest || size.is_nan() { size } else { largest })
}

/// Whether `image`, which is the matrix times the vector, is as near to value · vector as `tolerance` asks.
fn is_eigenvector(vector: &[C64], image: &[C64], value: C64, tolerance: f64) -> bool {
    let size = largest(vector.iter().copied());
    size.is_normal() && largest(image.iter().zip(vector).map(|(image, x)| image - value * x)) <= tolerance * size
}

/// By one step of inverse iteration, in which the vector is scaled down whenever it has grown.
fn vector_for<T: Field>(a: &Matrix<T>, value: C64) -> Result<Vec<C64>> {
    let shifted = |row, col| a[(row, col)].wide() - if row == col { value } else { C64::ZERO };
    let (mut u, mut x) = (Matrix::from_fn(a.rows, a.rows, &shifted)?, vec![C64::ONE; a.rows]);
    lu::factor(&mut u)?;
    for k in (0..a.rows).rev() {
        x[k] = x[k].over(if u[(k, k)].size() < f64::EPSILON { f64::EPSILON.into() } else { u[(k, k)] });
        let size = x[k].size().max(1.0);
        x.iter_mut().for_each(|element| *element /= size);
        (0..k).for_each(|row| x[row] = x[row] - u[(row, k)] * x[k]);
    }
    Ok(x)
}

/// None if it has not converged. The matrix is scaled to about 1.
fn decompose<T: Field>(a: &Matrix<T>, wants_vectors: bool) -> Result<Option<(Vec<C64>, Matrix<C64>)>> {
    let order = a.rows;
    let (mut own, mut imaginary) = (vec![T::real(f64::NAN); order], vec![0.0; order]);
    let mut packed = Matrix::zeros(order, if wants_vectors { order } else { 0 })?;
    converged(T::eig(a.as_ref(), &mut own, &mut imaginary, wants_vectors.then(|| packed.as_mut())))?;
    let values: Vec<C64> = own.iter().zip(&imaginary).map(|(own, &im)| own.wide() + C64::new(0.0, im)).collect();

    // The values must add up to the trace, and their squares to that of A².
    let norm = a.elements.iter().map(|x| x.wide().norm_sqr()).sum::<f64>().sqrt();
    let tolerance = SLACK * order as f64 * f64::EPSILON * norm;
    let of_square = |at: usize| (0..order).map(|other| (a[(at, other)] * a[(other, at)]).wide()).sum::<C64>();
    let gap = |term: &dyn Fn(usize) -> C64| (0..order).map(term).sum::<C64>().size();
    if !(gap(&|at| values[at] - a[(at, at)].wide()) <= tolerance
        && gap(&|at| values[at] * values[at] - of_square(at)) <= tolerance * norm)
    {
        return Ok(None);
    }
    let (mut vectors, images) = (unpacked(&packed, &imaginary)?, unpacked(&a.times(&packed)?, &imaginary)?);
    let mut repaired: Option<(C64, Vec<C64>)> = None;
    for (col, &value) in values.iter().enumerate().take(vectors.cols) {
        if is_eigenvector(vectors.column(col), images.column(col), value, tolerance) {
            continue;
        }
        let vector = repaired
            .take()
            .filter(|(known, _)| *known == value)
            .map_or_else(|| vector_for(a, value), |(_, vector)| Ok(vector))?;
        let image: Vec<C64> =
            (0..order).map(|row| (0..order).map(|col| a[(row, col)].wide() * vector[col]).sum()).collect();
        if !is_eigenvector(&vector, &image, value, tolerance) {
            return Ok(None);
        }
        vectors.column_mut(col).copy_from_slice(&vector);
        repaired = Some((value, vector));
    }
    Ok(Some((values, vectors)))
}

/// Makes its length 1, and for a complex matrix its largest element real, as NumPy has them.
fn normalise(vector: &mut [C64]) {
    let peak = (0..vector.len())
        .rev()
        .max_by(|&one, &other| vector[one].norm_sqr().total_cmp(&vector[other].norm_sqr()))
        .unwrap_or(0);
    let length = vector.iter().map(C64::norm_sqr).sum::<f64>().sqrt();
    let turn = vector[peak].conj() / (vector[peak].norm_sqr().sqrt() * length);
    vector.iter_mut().for_each(|element| *element = *element * turn + C64::ZERO);
    vector[peak].im = 0.0;
}

/// The values as a column, and the vectors if they are wanted; or else the status of a failure.
pub fn eig<T: Field>(given: Matrix<T>, wants_vectors: bool) -> Result<std::result::Result<[Matrix<C64>; 2], Status>> {
    let (status, count) = (check_finite(&given), given.rows);
    if status != 0 {
        return Ok(Err(status));
    }
    let (order, block) = isolate(&given);
    let mut a = Matrix::from_fn(count, count, &|row, col| given[(order[row], order[col])])?;
    let (powers, power) = (balance(&mut a, block), a.scale_whole(Range::Unit));
    let Some((values, mut balanced)) = decompose(&a, wants_vectors)? else { return Ok(Err(count as Status + 1)) };
    balanced.scale_columns(&powers, Range::Unit);
    let mut vectors = balanced.copy()?;
    for col in 0..vectors.cols {
        order.iter().zip(balanced.column(col)).for_each(|(&row, &element)| vectors[(row, col)] = element);
        normalise(vectors.column_mut(col));
    }
    let mut values = Matrix::from(values);
    values.scale(&[], &[], -power);
    Ok(Ok([values, vectors]))
}
