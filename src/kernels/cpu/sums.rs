//! Adds up runs of numbers.

use super::pairs::Pair;
use super::scalar::Real;
use super::tiles::Run;

/// The sums that are kept side by side, so that SIMD can add to all of them at once.
pub const LANES: usize = 16;
/// More than the number of terms in any sum.
const HUGE_UNIT: f64 = (1u64 << 40) as f64;

/// One total for each lane, from `start` by `add`.
#[inline(always)]
pub fn in_lanes<R, T: Copy>(run: &[R], start: T, add: impl Fn(T, &R) -> T) -> [T; LANES] {
    let (mut lanes, (packs, rest)) = ([start; LANES], run.as_chunks::<LANES>());
    for pack in packs {
        lanes = std::array::from_fn(|lane| add(lanes[lane], &pack[lane]));
    }
    let mut totals = lanes;
    totals[0] = rest.iter().fold(totals[0], add);
    totals
}

/// Each lane gets two terms at a time, so that an addition seldom waits for the one before.
fn quick_sum<R: Real>(run: Run<R>) -> f64 {
    let (mut lanes, (packs, rest)) = ([R::zero(); LANES], run.as_chunks::<{ 2 * LANES }>());
    for pack in packs {
        lanes = std::array::from_fn(|lane| lanes[lane] + (pack[lane].get() + pack[LANES + lane].get()));
    }
    let quarters: [R; LANES / 4] =
        std::array::from_fn(|at| lanes[at..].iter().step_by(LANES / 4).fold(R::zero(), |sum, &lane| sum + lane));
    rest.iter().map(|term| term.get().re()).sum::<f64>() + quarters.map(R::re).iter().sum::<f64>()
}

/// The quotient is corrected by its remainder, so that the mean of equal numbers is that number.
fn quotient(sum: Pair, divisor: f64) -> f64 {
    let first = sum.0 / divisor;
    match first.is_finite() {
        true if divisor == 1.0 => sum.rounded(),
        true => first + (libm::fma(-first, divisor, sum.0) + sum.1) / divisor,
        false => first,
    }
}

/// A sum with twice the digits of f64, which overflows only if its value does.
#[derive(Clone, Copy, Default)]
pub struct Sum {
    usual: Pair,
    /// That of the terms which are too large for the other, divided by `HUGE_UNIT`.
    huge: Pair,
}

impl Sum {
    pub fn add(&mut self, term: f64) {
        match term.abs() < f64::MAX / HUGE_UNIT {
            true => self.usual = self.usual.plus(term),
            false => self.huge = self.huge.plus(term / HUGE_UNIT),
        }
    }

    #[inline(never)]
    pub fn over(self, divisor: f64) -> f64 {
        match self.huge {
            Pair(0.0, 0.0) => quotient(self.usual, divisor),
            huge => quotient(huge.plus(self.usual.0 / HUGE_UNIT), divisor) * HUGE_UNIT,
        }
    }

    /// A sum of whole numbers, modulo 2³².
    pub fn low_word(self) -> u32 {
        (self.usual.0 as i64 + self.usual.1 as i64) as u32
    }

    /// The run is first added up by itself: in its own precision, or if it `is_careful` with about twice the digits.
    pub fn add_run<R: Real>(&mut self, run: Run<R>, is_careful: bool) {
        let own = match (is_careful, R::IS_DOUBLE) {
            (false, _) => quick_sum(run).into(),
            (true, false) => Pair(in_lanes(run, 0.0, |sum, term| sum + term.get().re()).iter().sum(), 0.0),
            (true, true) => {
                let lanes = in_lanes(run, Pair::default(), |sum, term| sum.plus(term.get().re()));
                lanes.iter().fold(Pair::default(), |all, lane| Pair(all.0, all.1 + lane.1).plus(lane.0))
            }
        };
        match (own.0 + own.1).is_finite() {
            true => [own.0, own.1].into_iter().for_each(|part| self.add(part)),
            false => run.iter().for_each(|term| self.add(term.get().re())),
        }
    }
}
