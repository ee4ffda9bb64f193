//! LAPACK's routines, which work in place on one matrix; ../../gpu/linalg/routines.rs has the same.

use super::matrix::{Field, Matrix};
use super::qr::Reflectors;
use super::scaling::{Range, negated};
use super::triangles::{Form, Triangles};
use super::{Status, cholesky, fill_with, first_of, functions, lu, qr};
use crate::array::{Band, Banded, View};
use crate::cpu::Work;
use crate::error::Result;
use crate::kernels::map::copy;
use crate::kernels::scalar::for_wide;
use crate::math::cpu::substitution::Triangle;

/// Runs a generic function for the type of `a`, and stores the status that it gives.
macro_rules! with_status {
    ($work:ident, $a:ident, $info:ident, $function:ident($($argument:expr),*)) => {
        for_wide!($a.dtype, $function($work, $($argument),*)).and_then(|status| fill_with($work, $info, status.into()))
    };
}

/// b ← A⁻¹b, with A transposed and conjugated as asked
fn solve<T: Field>(work: &mut Work, factors: &Triangles<T>, [transposes, conjugates]: [bool; 2], b: &View) -> Result {
    let mut x = Matrix::read(work, &b.conjugated_if(conjugates), 0)?;
    factors.solve(&mut x, transposes);
    if conjugates {
        x.conjugate();
    }
    x.write(work, b, 0)
}

pub fn posv(work: &mut Work, a: &View, is_transposed: bool, b: Option<&View>, info: &View) -> Result {
    fn run<T: Field>(work: &mut Work, a: &View, is_transposed: bool, b: Option<&View>) -> Result<Status> {
        let (factor, status) = cholesky::factor(Matrix::<T>::read(work, a, 0)?)?;
        b.filter(|_| status == 0).map_or(Ok(()), |b| solve(work, &factor, [false, is_transposed], b))?;
        cholesky::restored(factor).write_band(work, a, Band::LOWER, 0).map(|()| status)
    }
    with_status!(work, a, info, run(a, is_transposed, b))
}

pub fn potrs(work: &mut Work, l: &View, is_transposed: bool, b: &View, info: &View) -> Result {
    fn run<T: Field>(work: &mut Work, l: &View, is_transposed: bool, b: &View) -> Result<Status> {
        let (factor, status) = Triangles::given(Matrix::<T>::read(work, l, 0)?, Form::Cholesky, Vec::new())?;
        solve(work, &factor, [false, is_transposed], b).map(|()| status)
    }
    with_status!(work, l, info, run(l, is_transposed, b))
}

pub fn potri(work: &mut Work, l: &View, info: &View) -> Result {
    fn run<T: Field>(work: &mut Work, l: &View) -> Result<Status> {
        let (factor, status) =
            Triangles::given(Matrix::<T>::read(work, l, 0)?, Form::Single(Triangle::LOWER), Vec::new())?;
        if status == 0 {
            let inverse = factor.inverse(false)?;
            inverse.adjoint()?.times(&inverse)?.write_band(work, &l.hermitian_if(true), Band::LOWER, 0)?;
        }
        Ok(status)
    }
    with_status!(work, l, info, run(l))
}

pub fn gesv(work: &mut Work, given @ [a, _]: [&View; 2], b: Option<&View>, info: &View) -> Result {
    fn run<T: Field>(work: &mut Work, given: [&View; 2], b: Option<&View>) -> Result<Status> {
        let (factors, status) = lu::scaled_as_a_whole(Matrix::<T>::read(work, given[0], 0)?)?;
        b.filter(|_| status == 0).map_or(Ok(()), |b| solve(work, &factors, [false; 2], b))?;
        lu::store(work, lu::restored(factors), given, 0).map(|()| status)
    }
    with_status!(work, a, info, run(given, b))
}

pub fn getrs(work: &mut Work, given @ [a, _]: [&View; 2], operation: [bool; 2], b: &View, info: &View) -> Result {
    fn run<T: Field>(work: &mut Work, given: [&View; 2], operation: [bool; 2], b: &View) -> Result<Status> {
        let (factors, status) = lu::given::<T>(work, given, 0)?;
        solve(work, &factors, operation, b).map(|()| status)
    }
    with_status!(work, a, info, run(given, operation, b))
}

pub fn getri(work: &mut Work, given @ [a, _]: [&View; 2], info: &View) -> Result {
    fn run<T: Field>(work: &mut Work, given: [&View; 2]) -> Result<Status> {
        let (factors, status) = lu::given::<T>(work, given, 0)?;
        // As in LAPACK, it is XA − I that comes out small.
        if status == 0 { factors.inverse(true)?.write(work, &given[0].transposed(), 0).map(|()| 0) } else { Ok(status) }
    }
    with_status!(work, a, info, run(given))
}

fn reflectors<T: Field>(work: &mut Work, [a, tau]: [&View; 2]) -> Result<Reflectors<T>> {
    Ok(Reflectors { vectors: Matrix::read(work, a, 0)?, tau: Matrix::read(work, tau, 0)?.elements })
}

pub fn geqrf(work: &mut Work, given: [&View; 2]) -> Result {
    fn run<T: Field>(work: &mut Work, [a, tau]: [&View; 2]) -> Result {
        let (mut q, powers) = qr::factor(Matrix::<T>::read(work, a, 0)?)?;
        qr::restore(&mut q.vectors, &powers);
        q.vectors.write(work, a, 0)?;
        Matrix::from(q.tau).write(work, tau, 0)
    }
    for_wide!(given[0].dtype, run(work, given))
}

pub fn orgqr(work: &mut Work, given: [&View; 2]) -> Result {
    fn run<T: Field>(work: &mut Work, given @ [a, _]: [&View; 2]) -> Result {
        reflectors::<T>(work, given)?.columns(a.cols as usize)?.write(work, a, 0)
    }
    for_wide!(given[0].dtype, run(work, given))
}

pub fn ormqr(work: &mut Work, given: [&View; 2], adjoint: bool, c: &View) -> Result {
    fn run<T: Field>(work: &mut Work, given: [&View; 2], adjoint: bool, c: &View) -> Result {
        let (q, mut own) = (reflectors::<T>(work, given)?, Matrix::read(work, c, 0)?);
        let powers = own.scale_columns(&[], Range::Unit);
        q.apply(adjoint, &mut own)?;
        own.scale(&[], &negated(&powers), 0);
        own.write(work, c, 0)
    }
    for_wide!(c.dtype, run(work, given, adjoint, c))
}

pub fn gels(work: &mut Work, a: &View, adjoint: bool, b: &View, info: &View) -> Result {
    fn run<T: Field>(work: &mut Work, a: &View, adjoint: bool, b: &View) -> Result<Status> {
        let is_wide = a.rows < a.cols;
        let tall = if is_wide { a.adjoint() } else { a.clone() };
        let ((mut q, powers), mut x) =
            (qr::factor(Matrix::<T>::read(work, &tall, 0)?)?, Matrix::<T>::read(work, b, 0)?);
        let (order, r) = (powers.len(), q.triangle(powers.len())?);
        let status = first_of(order, |at| r[(at, at)].is_zero());
        if adjoint == is_wide {
            let of_sides = x.scale_columns(&[], Range::Unit);
            q.apply(true, &mut x)?;
            Triangle::UPPER.solve(r.as_ref(), x.as_mut().get_mut(..order, ..));
            x.scale(&powers, &negated(&of_sides), 0);
        } else {
            (0..x.cols).for_each(|col| x.column_mut(col)[order..].fill(T::zero()));
            let of_sides = x.scale_columns(&powers, Range::Unit);
            Triangle::LOWER.solve(r.adjoint()?.as_ref(), x.as_mut().get_mut(..order, ..));
            q.apply(false, &mut x)?;
            x.scale(&[], &negated(&of_sides), 0);
        }
        if status == 0 {
            x.write(work, b, 0)?;
        }
        qr::restore(&mut q.vectors, &powers);
        if is_wide {
            q.vectors.conjugate();
        }
        q.vectors.write(work, &tall.conjugated_if(is_wide), 0).map(|()| status)
    }
    with_status!(work, a, info, run(a, adjoint, b))
}

pub fn syevd(work: &mut Work, a: &Banded, values: &View, vectors: &View, info: &View) -> Result {
    functions::eigh(
        work,
        &if a.band.is_lower() { a.view.clone() } else { a.view.adjoint() },
        false,
        [values, vectors],
        info,
    )
}

/// Factors in f64 are as quick here as those in f32 would be, so no step of refinement is needed.
pub fn refined(work: &mut Work, a: &View, pivots: Option<&View>, [b, x, iterations]: [&View; 3]) -> Result {
    // LAPACK's `iter` where the factorisation has failed.
    const FAILED: f64 = -3.0;
    let own = Matrix::<f64>::read(work, a, 0)?;
    let (factors, status) = if pivots.is_some() { lu::scaled_as_a_whole(own) } else { cholesky::factor(own) }?;
    pivots.map_or(Ok(()), |out| lu::store_pivots(work, &factors.pivots, out, 0))?;
    if status == 0 { factors.solve_views(work, (a, 0), [b, x]) } else { copy(work, b, x) }?;
    fill_with(work, iterations, if status == 0 { 0.0 } else { FAILED })
}
