//! `lstsq`, `pinv` and `matrixRank`. Unless the matrix is wide, QR first makes it a triangle. If that is clearly of full
//! rank, substitution gives the answer. Only otherwise is its SVD needed, which takes several times as long.

use super::elements::{apply, copy_band, fill_with, identity, number, product, room, spread, word, words, zero_below};
use super::qr::{self, Reflectors};
use super::scaling::{Range, Scaled, rescale, rescale_twice, summarise_powers};
use super::truncated::System;
use crate::array::{Band, Banded, Dtype, View};
use crate::error::Result;
use crate::gpu::Work;
use crate::kernels::Formula;
use crate::kernels::formula::read;
use crate::kernels::linalg::{Rescale, small};
use crate::kernels::map::copy;
use crate::math::conventions::{MARGIN, Wanted, default_rcond};
use crate::math::solve::solve;
use crate::math::vectors::norms;
use crate::shaders::formulas::moves;
use crate::shaders::linalg::{formulas, shortest};

/// A singular value counts if it is more than `rcond` times the largest. Without `rcond`, each column is brought to one
/// size first, so that its unit has no say. `out` may be empty.
pub fn find(work: &mut Work, a: &View, rcond: Option<f64>, wanted: Wanted, info: &View, out: &View) -> Result {
    let (dtype, count, (m, n)) = (a.dtype, a.batch.count, a.shape());
    let (Scaled { view, power }, q) = scaled_triangle(work, a, rcond.is_none())?;
    let wanted = if out.is_empty() { Wanted::Rank } else { wanted };
    let (found, sides) = match wanted {
        Wanted::Rank => (words(work, count)?, None),
        Wanted::Inverse => (room(work, dtype, out.shape(), count)?, None),
        Wanted::Solution(b) => (
            room(work, dtype, out.shape(), out.batch.count)?,
            Some(Scaled::by_column(work, b, Range::Unit, out.batch.count)?),
        ),
    };
    if !matches!(wanted, Wanted::Rank) && power.cols > 1 {
        let all = summarise_powers(work, &power)?;
        apply(work, dtype.real(), shortest::POWER_UNLESS_ZEROS.updating([spread(&all, &power)], [&power]))?;
    }
    let b = sides.as_ref().map_or(a.absent(dtype), |sides| sides.view.clone());
    let mut system = System { a: view, b, powers: power.transposed(), rcond: rcond.unwrap_or(default_rcond(a)) };
    let is_inverse = matches!(wanted, Wanted::Inverse);
    if let Some(q) = q {
        // For the inverse, B is the identity.
        if is_inverse {
            system.b = q.columns(work, n)?.adjoint();
        } else if !system.b.is_empty() {
            q.apply(work, true, &system.b)?;
            system.b = system.b.row_range(0..n);
        }
        drop(q);
        system.substitute_or_truncate(work, system.rcond.max(default_rcond(a)), info, &found)?;
    } else {
        if is_inverse {
            system.b = identity(work, dtype, (m, m), 1)?;
        }
        system.truncate(work, info, &found)?;
    }
    let of_columns = (&system.powers, Rescale::Multiply);
    match (sides, wanted) {
        _ if out.is_empty() => Ok(()),
        (Some(sides), _) => rescale_twice(work, &found, Band::ALL, [(&sides.power, Rescale::Divide), of_columns], out),
        (_, Wanted::Inverse) => rescale(work, &found, Band::ALL, of_columns, out),
        _ => copy(work, &found, out),
    }
}

/// The R and the Q of `a`, scaled as a whole or `by_column`. A wide matrix is only scaled.
fn scaled_triangle(work: &mut Work, a: &View, by_column: bool) -> Result<(Scaled, Option<Reflectors>)> {
    let (n, count) = (a.cols, a.batch.count);
    let whole = if by_column { None } else { Some(Scaled::whole(work, a, Band::ALL, Range::Unit)?) };
    if a.rows < n {
        return Ok((whole.map_or_else(|| Scaled::by_column(work, a, Range::Unit, count), Ok)?, None));
    }
    let (factors, q) = qr::factor(work, whole.as_ref().map_or(a, |whole| &whole.view))?;
    let (top, view) = (factors.view.row_range(0..n), room(work, a.dtype, (n, n), count)?);
    // QR has scaled the columns already.
    let undo = if by_column { Rescale::Not } else { Rescale::Divide };
    rescale(work, &top, Band::UPPER, (&factors.power, undo), &view)?;
    zero_below(work, &view)?;
    Ok((Scaled { view, power: whole.unwrap_or(factors).power }, Some(q)))
}

/// A bound for a matrix's largest singular value, to the power 2^squarings. Each squaring makes it tighter.
fn bound_for_norm(work: &mut Work, square: &View, squarings: u32) -> Result<View> {
    let (dtype, count, mut power) = (square.dtype, square.batch.count, square.clone());
    for _ in 0..squarings {
        let next = room(work, dtype, square.shape(), count)?;
        product(work, &power.adjoint(), &power, true, Formula::store(&next))?;
        power = next;
    }
    let (of_rows, norm) =
        (room(work, dtype.real(), (square.rows, 1), count)?, room(work, dtype.real(), (1, 1), count)?);
    norms(work, &power, &of_rows)?;
    norms(work, &of_rows.transposed(), &norm)?;
    Ok(norm)
}

impl System {
    /// A word for each matrix, side by side: 0 if it is certain that no singular value is below `rcond` times the largest.
    fn doubts(&self, work: &mut Work, rcond: f64) -> Result<View> {
        let (r, count) = (&self.a, self.a.batch.count);
        let inverse = identity(work, r.dtype, r.shape(), count)?;
        solve(work, &Banded { view: r.clone(), band: Band::UPPER }, &inverse)?;
        // In f32, an ordinary large matrix is not far from the limit.
        let squarings = if r.dtype.is_double() || small::takes(work, r.shape()) { 0 } else { 2 };
        let norms = [bound_for_norm(work, r, squarings)?, bound_for_norm(work, &inverse, squarings)?];
        let limit = (0..squarings).fold(MARGIN / rcond, |limit, _| limit * limit);
        let doubts = View::scratch(work, Dtype::U32, (count, 1), 1)?.with_axes([(count, 1), (1, 1), (1, 1)]);
        let inputs = [read(&norms[0]), read(&norms[1]), number(r.dtype.real(), limit)];
        apply(work, r.dtype.real(), formulas::DOUBT_OF_RANK.writing(inputs, [&doubts]))?;
        Ok(doubts)
    }

    /// As `truncate`, for an upper triangle. What a matrix gets does not depend on the others of its batch.
    fn substitute_or_truncate(&self, work: &mut Work, rcond: f64, info: &View, found: &View) -> Result {
        let (doubts, own_info) = (self.doubts(work, rcond)?, words(work, info.batch.count)?);
        fill_with(work, &own_info, 0.0)?;
        if self.b.is_empty() {
            apply(work, Dtype::U32, moves::SAME.writing([word(self.a.rows as i32)], [found]))?;
        } else {
            copy_band(work, &self.b, Band::ALL, found)?;
            solve(work, &Banded { view: self.a.clone(), band: Band::UPPER }, found)?;
        }
        let (needs, is_short) = ((doubts.buffer.clone(), doubts.batch.count), small::takes(work, self.a.shape()));
        let [a, b, powers, doubts, late_info, found] =
            [&self.a, &self.b, &self.powers, &doubts, &own_info, found].map(View::unreserved);
        let system = Self { a, b, powers, rcond: self.rcond };
        let truncate = move |work: &mut Work| {
            if system.b.is_empty() {
                return system.truncate(work, &late_info, &found);
            }
            let truncated = room(work, found.dtype, found.shape(), found.batch.count)?;
            system.truncate(work, &late_info, &truncated)?;
            let inputs = [read(&found), spread(&doubts, &found), read(&truncated)];
            apply(work, found.dtype, formulas::UNLESS_FAILED.writing(inputs, [&found]))
        };
        work.detour(needs, is_short, Box::new(truncate))?;
        copy(work, &own_info, info)
    }
}
