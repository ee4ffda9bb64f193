//! Summaries of each row of a matrix. Every `out` has an element for each row.

use crate::array::View;
use crate::cpu::Work;
use crate::error::Result;
use crate::kernels::reduce::{Lines, Terms, reduce};
use crate::kernels::scalar::{Complex, Real, Scalar, for_real};
use crate::kernels::sums::{Sum, in_lanes};
use crate::kernels::tiles::Tile;

fn real_sums<R: Real>(work: &mut Work, x: &Terms, divisor: f64, out: &View) -> Result
where
    Complex<R>: Scalar,
{
    // In f64, the mean of equal numbers is exactly that number.
    let (lines, is_careful) = (Lines::<R>::new(work, x)?, R::DTYPE.is_double() && divisor != 1.0);
    reduce(work, x, out, &|work, strip| {
        Ok(lines.sums(work, strip, is_careful)?.iter().map(|sum| sum.over(divisor)).collect())
    })
}

fn sums_over(work: &mut Work, x: &Terms, divisor: f64, out: &View) -> Result {
    let outs = if out.dtype.is_complex() { out.parts().into() } else { vec![out.clone()] };
    x.parts().iter().zip(&outs).try_for_each(|(x, out)| for_real!(x.steps.scalar, real_sums(work, x, divisor, out)))
}

pub fn sums(work: &mut Work, x: &Terms, out: &View) -> Result {
    sums_over(work, x, 1.0, out)
}

pub fn means(work: &mut Work, x: &Terms, out: &View) -> Result {
    sums_over(work, x, x.a.view.cols.into(), out)
}

/// For each line, a power of two that brings its largest term to about 1, so that no square overflows or underflows.
fn scales<R: Real>(lines: &Lines<R>, strip: Tile) -> Vec<f64>
where
    Complex<R>: Scalar,
{
    let mut largest = vec![f64::MIN_POSITIVE; strip.rows as usize];
    // The square of any f32 fits in f64.
    if !R::DTYPE.is_double() {
        return vec![1.0; largest.len()];
    }
    let larger = |size: f64, term: f64| if size < term.abs() { term.abs() } else { size };
    lines.visit(strip, &mut |line, _, run| {
        largest[line] =
            in_lanes(run, 0.0, |size, term| larger(size, term.get().re())).into_iter().fold(largest[line], larger);
    });
    largest.iter().map(|size| libm::scalbn(1.0, -libm::ilogb(size.min(f64::MAX / 2.0)))).collect()
}

/// For each line, the sum of the squares of its terms, or of their deviations from its mean; and what they were scaled by.
fn squares<R: Real>(work: &mut Work, lines: &Lines<R>, strip: Tile, is_centred: bool) -> Result<Vec<(f64, f64)>>
where
    Complex<R>: Scalar,
{
    let (scales, count) = (scales(lines, strip), f64::from(strip.cols));
    let means = if is_centred { lines.sums(work, strip, true)? } else { Vec::new() };
    let means: Vec<f64> = means.iter().map(|sum| sum.over(count)).collect();
    let mut totals = vec![[Sum::default(); 2]; scales.len()];
    lines.visit(strip, &mut |line, _, run| {
        let (scale, [plain, squared]) = (scales[line], &mut totals[line]);
        let centre = means.get(line).map_or(0.0, |mean| mean * scale);
        let deviation = |term: R| term.re() * scale - centre;
        squared.add(in_lanes(run, 0.0, |sum, term| sum + deviation(term.get()) * deviation(term.get())).iter().sum());
        if is_centred {
            plain.add(in_lanes(run, 0.0, |sum, term| sum + deviation(term.get())).iter().sum());
        }
    });
    // The deviations add up to what rounding has left in the mean, and that is taken off again.
    let corrected = totals.iter().map(|[plain, squared]| squared.over(1.0) - plain.over(1.0).powi(2) / count.max(1.0));
    Ok(corrected.map(|sum| if sum < 0.0 { 0.0 } else { sum }).zip(scales).collect())
}

fn sizes_as<R: Real>(work: &mut Work, x: &View, freedom: Option<f64>, is_root: bool, out: &View) -> Result
where
    Complex<R>: Scalar,
{
    let parts = Terms::of(x).parts();
    let all = parts.iter().map(|part| Lines::<R>::new(work, part)).collect::<Result<Vec<_>>>()?;
    reduce(work, &parts[0], out, &|work, strip| {
        let mut sizes = vec![0.0; strip.rows as usize];
        for lines in &all {
            for (size, (sum, scale)) in sizes.iter_mut().zip(squares(work, lines, strip, freedom.is_some())?) {
                let share = sum / freedom.unwrap_or(1.0);
                *size = match is_root {
                    // `hypot` would let an infinite part hide NaN.
                    true if !share.is_nan() && !f64::is_nan(*size) => libm::hypot(*size, share.sqrt() / scale),
                    _ => *size + share / scale / scale,
                };
            }
        }
        Ok(sizes)
    })
}

/// The sum of squared deviations from the mean, divided by `freedom`; or if `is_root`, the square root of that.
pub fn spreads(work: &mut Work, x: &View, freedom: f64, is_root: bool, out: &View) -> Result {
    for_real!(x.dtype, sizes_as(work, x, Some(freedom), is_root, out))
}

/// The Euclidean norm of each row.
pub fn norms(work: &mut Work, x: &View, out: &View) -> Result {
    for_real!(x.dtype, sizes_as(work, x, None, true, out))
}

fn extremes_as<R: Real>(work: &mut Work, x: &Terms, greatest: bool, wants_position: bool, out: &View) -> Result
where
    Complex<R>: Scalar,
{
    let (lines, sign) = (Lines::<R>::new(work, x)?, if greatest { R::one() } else { -R::one() });
    let beats = |term: R, best: R| (term > best) | (term.is_nan() & !best.is_nan());
    let better = |best: R, term: R| if beats(term, best) { term } else { best };
    reduce(work, x, out, &|_, strip| {
        let mut found = vec![(R::neg_infinity(), 0); strip.rows as usize];
        lines.visit(strip, &mut |line, first, run| {
            let best = in_lanes(run, R::neg_infinity(), |best, term| better(best, sign * term.get()))
                .into_iter()
                .fold(found[line].0, better);
            if beats(best, found[line].0) {
                let at = run.iter().position(|term| !beats(best, sign * term.get())).unwrap_or(0);
                found[line] = (sign * run[at].get(), first + at as u32);
            }
        });
        Ok(found.iter().map(|&(best, at)| if wants_position { at.into() } else { (sign * best).re() }).collect())
    })
}

/// The greatest element or the least, or else its first position. NaN beats every number.
pub fn extremes(work: &mut Work, x: &Terms, greatest: bool, wants_position: bool, out: &View) -> Result {
    for_real!(x.steps.scalar, extremes_as(work, x, greatest, wants_position, out))
}
