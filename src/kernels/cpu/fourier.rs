//! Fourier transforms, by RustFFT.

use std::cell::RefCell;
use std::sync::Arc;

use numerics::{Fft, plan_transform};

use super::scalar::C64;
use super::tasks::Transform;
use super::tiles::{Tile, run_of};
use crate::array::View;
use crate::cpu::{Work, check_room, filled};
use crate::error::Result;
use crate::kernels::lengths::smooth_part;

/// Short lines are transformed together, up to about this many elements.
const AT_A_TIME: u32 = 1 << 13;
/// Planning takes longer than a transform, so the last few plans are kept, unless they are of very long lines.
const KEPT_PLANS: usize = 4;
const LONGEST_KEPT: u32 = 1 << 22;
/// The tables of a plan, with what it takes to make them, are at most so many times the line that is really transformed.
const PLAN_SIZE: u64 = 4;

type Plan = Arc<dyn Fft<f64>>;

thread_local! {
    /// From the one that was used last.
    static PLANS: RefCell<Vec<Plan>> = RefCell::default();
}

fn plan(transform: Transform) -> Result<Plan> {
    PLANS.with_borrow_mut(|plans| {
        if let Some(at) = plans.iter().position(|plan| plan.len() == transform.length as usize) {
            plans[..=at].rotate_right(1);
            return Ok(plans[0].clone());
        }
        let working = transform.working_length();
        check_room(PLAN_SIZE * u64::from(working) * size_of::<C64>() as u64)?;
        let plan = plan_transform(transform.length as usize, smooth_part(transform.length) as usize, working as usize);
        if transform.length <= LONGEST_KEPT {
            plans.insert(0, plan.clone());
            plans.truncate(KEPT_PLANS);
        }
        Ok(plan)
    })
}

/// Completes the spectrum of a real signal from its first half.
fn mirror(line: &mut [C64]) {
    let length = line.len();
    for at in 0..=length / 2 {
        match (length - at) % length {
            other if other == at => line[at].im = 0.0,
            other => line[other] = line[at].conj(),
        }
    }
}

/// The two halves of a real signal's spectrum should mirror each other. Their mean does so exactly, and has less error.
fn even_out(line: &mut [C64]) {
    let (length, middle) = (line.len(), line.len().div_ceil(2));
    let (first, second) = line.split_at_mut(middle);
    for (own, other) in first[1..].iter_mut().zip(second.iter_mut().rev()) {
        *own = own.scale(0.5) + other.conj().scale(0.5);
        *other = own.conj();
    }
    line[0].im = 0.0;
    line[length / 2 * (1 - length % 2)].im = 0.0;
}

/// The lines are rows here.
fn run(work: &mut Work, transform: Transform, x: &View, out: &View) -> Result {
    let (source, target, plan) = (x.to_read(work)?, out.to_replace(work)?, plan(transform)?);
    let (length, given) = (transform.length as usize, x.cols.min(transform.length) as usize);
    let (most_lines, zero) = ((AT_A_TIME / transform.length).clamp(1, out.rows), C64::ZERO);
    let (mut room, mut scratch) =
        (filled(most_lines as usize * length, zero)?, filled(plan.get_inplace_scratch_len(), zero)?);
    for tile in (0..out.batch.count).flat_map(|matrix| Tile::whole(matrix, out).cut(most_lines, u32::MAX)) {
        let lines = &mut room[..tile.rows as usize * length];
        for (row, line) in (tile.row..).zip(lines.chunks_exact_mut(length)) {
            source.load_row((tile.matrix, row), &mut line[..given]);
            line[given..].fill(zero);
            if !out.dtype.is_complex() {
                mirror(line);
            }
            // The inverse is the transform of the line in reverse order.
            if transform.is_inverse {
                line[1..].reverse();
            }
        }
        plan.process_with_scratch(lines, &mut scratch);
        for (row, line) in (tile.row..).zip(lines.chunks_exact_mut(length)) {
            if !x.dtype.is_complex() {
                even_out(line);
            }
            if transform.scale != 1.0 {
                line.iter_mut().for_each(|term| *term = term.scale(transform.scale));
            }
            target.store(Tile::of_row(tile.matrix, row, 0..out.cols), run_of(line));
        }
    }
    Ok(())
}

impl Transform {
    /// Either side may be real. If `out` is, `x` has the first half of a spectrum, which the second mirrors.
    pub fn run(self, work: &mut Work, x: &View, out: &View) -> Result {
        let [mut x, mut out] = [x, out].map(View::transposed);
        crate::array::regroup(&mut [&mut out, &mut x]);
        run(work, self, &x, &out)
    }
}
