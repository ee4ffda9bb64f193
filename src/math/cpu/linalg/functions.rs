//! The primitives of `linalg`. Where one `surveys`, it looks at both triangles to find the one with the numbers. Otherwise
//! it reads the lower.

pub use super::any_rank::of_any_rank;
use super::matrix::{Field, Matrix};
use super::triangles::{Form, Triangles};
use super::{Status, balance, cholesky, eig, for_each_matrix, lu, qr, spectra, survey, trust};
use crate::array::{Band, View};
use crate::cpu::Work;
use crate::error::Result;
use crate::kernels::scalar::for_wide;
use crate::math::conventions::{LOST_MULTIPLIER, MISSHAPEN};
use crate::math::cpu::substitution::Triangle;

/// A matrix that is not as expected fails for that, whatever else it has.
fn unless_misshapen(a: &View, is_misshapen: bool, status: Status) -> Status {
    if is_misshapen { a.rows + MISSHAPEN } else { status }
}

fn hermitian<T: Field>(
    work: &mut Work,
    (a, matrix): (&View, u32),
    surveys: bool,
    goes_by_diagonal: bool,
) -> Result<(Matrix<T>, bool)> {
    let own = Matrix::read(work, a, matrix)?;
    if surveys { survey::as_hermitian(own, a.dtype, goes_by_diagonal) } else { Ok((own, false)) }
}

pub fn cholesky(work: &mut Work, a: &View, surveys: bool, out: &View, info: &View) -> Result {
    fn one<T: Field>(work: &mut Work, a: &View, matrix: u32, surveys: bool, out: &View) -> Result<Status> {
        let (own, is_misshapen) = hermitian::<T>(work, (a, matrix), surveys, true)?;
        let (factor, status) = cholesky::factor(own)?;
        let status = if status == 0 { trust::check(&factor.factors, Form::Cholesky, a.dtype)? } else { status };
        cholesky::restored(factor).write(work, out, matrix)?;
        Ok(unless_misshapen(a, is_misshapen, status))
    }
    for_each_matrix(work, a, info, &|work, matrix| for_wide!(a.dtype, one(work, a, matrix, surveys, out)))
}

pub fn lu(work: &mut Work, a: &View, out: &View, pivots: &View, info: &View) -> Result {
    fn one<T: Field>(work: &mut Work, a: &View, matrix: u32, [out, pivots]: [&View; 2]) -> Result<Status> {
        let own = Matrix::<T>::read(work, a, matrix)?;
        if a.rows != a.cols {
            let (factors, status) = lu::scaled_as_a_whole(own)?;
            return lu::store(work, lu::restored(factors), [out, pivots], matrix).map(|()| status);
        }
        let (mut factors, status) = balance::factor(own, Some(a.dtype))?;
        let has_lost = balance::restore(&mut factors, a.dtype);
        lu::store(work, factors, [out, pivots], matrix)?;
        Ok(if status == 0 && has_lost { a.rows + LOST_MULTIPLIER } else { status })
    }
    for_each_matrix(work, a, info, &|work, matrix| for_wide!(a.dtype, one(work, a, matrix, [out, pivots])))
}

pub fn determinant(work: &mut Work, a: &View, value: &View, log_abs: Option<&View>) -> Result {
    fn one<T: Field>(work: &mut Work, a: &View, matrix: u32, value: &View, log_abs: Option<&View>) -> Result {
        let (factors, _) = balance::factor(Matrix::<T>::read(work, a, matrix)?, None)?;
        let (own, logarithm) = lu::determinant(&factors, log_abs.is_some());
        value.to_replace(work)?.set(matrix, 0, 0, own);
        log_abs.map_or(Ok(()), |out| out.to_replace(work).map(|out| out.set(matrix, 0, 0, logarithm)))
    }
    (0..a.batch.count).try_for_each(|matrix| for_wide!(a.dtype, one(work, a, matrix, value, log_abs)))
}

pub fn qr(work: &mut Work, a: &View, q: &View, r: &View) -> Result {
    fn one<T: Field>(work: &mut Work, a: &View, matrix: u32, [q, r]: [&View; 2]) -> Result {
        let (reflectors, powers) = qr::factor(Matrix::<T>::read(work, a, matrix)?)?;
        let (mut columns, mut triangle) = (reflectors.columns(r.rows as usize)?, reflectors.triangle(r.rows as usize)?);
        if a.dtype.is_complex() {
            qr::make_diagonal_real(&mut columns, &mut triangle);
        }
        qr::restore(&mut triangle, &powers);
        columns.write(work, q, matrix)?;
        triangle.write(work, r, matrix)
    }
    (0..a.batch.count).try_for_each(|matrix| for_wide!(a.dtype, one(work, a, matrix, [q, r])))
}

pub fn eigh(work: &mut Work, a: &View, surveys: bool, results: [&View; 2], info: &View) -> Result {
    fn one<T: Field>(
        work: &mut Work,
        a: &View,
        matrix: u32,
        surveys: bool,
        [values, vectors]: [&View; 2],
    ) -> Result<Status> {
        let (own, is_misshapen) = hermitian::<T>(work, (a, matrix), surveys, false)?;
        let mut found = spectra::eigh(own, !vectors.is_empty())?;
        found.left.write(work, vectors, matrix)?;
        Matrix::from(found.values).write(work, values, matrix)?;
        Ok(unless_misshapen(a, is_misshapen, found.status))
    }
    for_each_matrix(work, a, info, &|work, matrix| for_wide!(a.dtype, one(work, a, matrix, surveys, results)))
}

pub fn eig(work: &mut Work, a: &View, results: [&View; 2], info: &View) -> Result {
    fn one<T: Field>(work: &mut Work, a: &View, matrix: u32, results: [&View; 2]) -> Result<Status> {
        // Nobody can read the results of a failure, but each must have some contents.
        results.iter().try_for_each(|out| out.to_write(work).map(drop))?;
        match eig::eig(Matrix::<T>::read(work, a, matrix)?, !results[1].is_empty())? {
            Ok(mut found) => {
                found.iter_mut().zip(results).try_for_each(|(own, out)| own.write(work, out, matrix)).map(|()| 0)
            }
            Err(status) => Ok(status),
        }
    }
    for_each_matrix(work, a, info, &|work, matrix| for_wide!(a.dtype, one(work, a, matrix, results)))
}

pub fn svd(work: &mut Work, a: &View, results: [&View; 3], info: &View) -> Result {
    fn one<T: Field>(work: &mut Work, a: &View, matrix: u32, [u, values, vh]: [&View; 3]) -> Result<Status> {
        let mut found =
            spectra::svd(Matrix::<T>::read(work, a, matrix)?, [u.cols, vh.rows].map(|count| count as usize))?;
        found.left.write(work, u, matrix)?;
        found.right.conjugate();
        found.right.write(work, &vh.transposed(), matrix)?;
        Matrix::from(found.values).write(work, values, matrix).map(|()| found.status)
    }
    for_each_matrix(work, a, info, &|work, matrix| for_wide!(a.dtype, one(work, a, matrix, results)))
}

pub fn solve(work: &mut Work, a: &View, sides: [&View; 2], info: &View) -> Result {
    fn one<T: Field>(work: &mut Work, a: &View, matrix: u32, sides: [&View; 2]) -> Result<Status> {
        let (factors, status) = balance::factor(Matrix::<T>::read(work, a, matrix)?, Some(a.dtype))?;
        factors.solve_views(work, (a, matrix), sides).map(|()| status)
    }
    for_each_matrix(work, a, info, &|work, matrix| for_wide!(a.dtype, one(work, a, matrix, sides)))
}

pub fn invert(work: &mut Work, a: &View, out: &View, info: &View) -> Result {
    fn one<T: Field>(work: &mut Work, a: &View, matrix: u32, out: &View) -> Result<Status> {
        let (factors, status) = balance::factor(Matrix::<T>::read(work, a, matrix)?, Some(a.dtype))?;
        factors.inverse(false)?.write(work, out, matrix).map(|()| status)
    }
    for_each_matrix(work, a, info, &|work, matrix| for_wide!(a.dtype, one(work, a, matrix, out)))
}

/// Without a `band`, it surveys. A unit diagonal is stated by the view.
pub fn solve_triangular(work: &mut Work, a: &View, band: Option<Band>, sides: [&View; 2], info: &View) -> Result {
    fn one<T: Field>(work: &mut Work, a: &View, matrix: u32, band: Option<Band>, sides: [&View; 2]) -> Result<Status> {
        let own = Matrix::<T>::read(work, a, matrix)?;
        let (is_lower, has_above) = band.map_or_else(|| survey::sides(&own), |band| (band.is_lower(), false));
        let (factors, status) =
            Triangles::given(own, Form::Single(Triangle { is_lower, is_unit: a.structure.unit }), Vec::new())?;
        factors.solve_views(work, (a, matrix), sides)?;
        Ok(unless_misshapen(a, is_lower && has_above, status))
    }
    for_each_matrix(work, a, info, &|work, matrix| for_wide!(a.dtype, one(work, a, matrix, band, sides)))
}

pub fn cholesky_solve(work: &mut Work, l: &View, surveys: bool, sides: [&View; 2], info: &View) -> Result {
    fn one<T: Field>(work: &mut Work, l: &View, matrix: u32, surveys: bool, sides: [&View; 2]) -> Result<Status> {
        let own = Matrix::<T>::read(work, l, matrix)?;
        let (own, has_both) = if surveys { survey::as_lower(own)? } else { (own, false) };
        let (factors, status) = Triangles::given(own, Form::Cholesky, Vec::new())?;
        factors.solve_views(work, (l, matrix), sides)?;
        Ok(unless_misshapen(l, has_both, status))
    }
    for_each_matrix(work, l, info, &|work, matrix| for_wide!(l.dtype, one(work, l, matrix, surveys, sides)))
}

pub fn lu_solve(work: &mut Work, given @ [a, _]: [&View; 2], sides: [&View; 2], info: &View) -> Result {
    fn one<T: Field>(work: &mut Work, given: [&View; 2], matrix: u32, sides: [&View; 2]) -> Result<Status> {
        let (factors, status) = lu::given::<T>(work, given, matrix)?;
        factors.solve_views(work, (given[0], matrix), sides).map(|()| status)
    }
    for_each_matrix(work, a, info, &|work, matrix| for_wide!(a.dtype, one(work, given, matrix, sides)))
}
