//! Whether two views have a byte in common, or one has a byte twice. Interleaved views, such as two columns, do not.
//!
//! A byte of a view is its first byte plus a multiple of each stride. So two views meet if the
//! multiples of all their strides can add up to a certain distance, which a search finds out.

use super::Tensor;
use crate::error::Result;

/// Past this many tries the views are taken to meet. Only views with several unrelated strides get so far.
const MAX_TRIES: u32 = 1 << 20;

/// Stands for any of 0, `stride`, …, `most` · `stride`.
#[derive(Clone, Copy, Debug)]
struct Term {
    stride: u64,
    most: u64,
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

fn largest_sum(terms: &[Term]) -> u64 {
    terms.iter().map(|term| term.stride * term.most).sum()
}

/// Sorts the terms by stride, and merges two where the finer one fills all the gaps of the coarser.
fn simplified(mut terms: Vec<Term>) -> Vec<Term> {
    terms.retain(|term| term.stride * term.most > 0);
    let mut merged: Vec<Term> = Vec::new();
    while let Some(finest) = (0..terms.len()).min_by_key(|&at| terms[at].stride) {
        let term = terms.swap_remove(finest);
        let fills = |finer: &&mut Term| {
            term.stride.is_multiple_of(finer.stride) && term.stride <= finer.stride * (finer.most + 1)
        };
        match merged.iter_mut().find(fills) {
            Some(finer) => finer.most += term.most * (term.stride / finer.stride),
            None => merged.push(term),
        }
    }
    merged
}

/// Whether the terms, which are in order of stride, can add up to `total`.
fn can_make(terms: &[Term], total: u64, tries: &mut u32) -> bool {
    let Some((coarsest, finer)) = terms.split_last() else { return total == 0 };
    // Whatever the coarser strides cannot make between them, the finer ones must.
    let mut divisor = 0;
    for at in (0..terms.len()).rev() {
        divisor = common_divisor(divisor, terms[at].stride);
        if total % divisor > largest_sum(&terms[..at]) {
            return false;
        }
    }
    let fewest = total.saturating_sub(largest_sum(finer)).div_ceil(coarsest.stride);
    (fewest..=coarsest.most.min(total / coarsest.stride)).any(|count| {
        *tries += 1;
        *tries > MAX_TRIES || can_make(finer, total - count * coarsest.stride, tries)
    })
}

impl Tensor {
    fn terms(&self) -> impl Iterator<Item = Term> {
        let bytes = self.dtype().bytes();
        let term = move |&(count, stride): &(u32, i64)| Term {
            stride: stride.unsigned_abs() * bytes,
            most: u64::from(count) - 1,
        };
        let within_element = Term { stride: 1, most: bytes - 1 };
        self.axes.iter().map(term).chain([within_element])
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        if self.start.buffer.id != other.start.buffer.id {
            return false;
        }
        // This view's bytes are counted on from its first, and the other's back from its last.
        let (own, others) = (self.span(), other.span());
        own.start.max(others.start) < own.end.min(others.end)
            && can_make(&simplified(self.terms().chain(other.terms()).collect()), others.end - 1 - own.start, &mut 0)
    }

    /// Whether each axis steps over all that the finer ones reach, as in most views. No element can then repeat.
    fn is_nested(&self) -> bool {
        let long = || self.axes.iter().enumerate().filter(|(_, (size, _))| *size > 1);
        long().all(|(at, (_, stride))| {
            let finer = long().filter(|(other, (_, step))| *other != at && step.abs() <= stride.abs());
            finer.map(|(_, (size, step))| i64::from(size - 1) * step.abs()).sum::<i64>() < stride.abs()
        })
    }

    /// If two indices lead to one element, then along the axis where they part, the first slice meets a later one.
    pub fn repeats_elements(&self) -> bool {
        let parts_at = |axis: usize| {
            let (size, stride) = self.axes[axis];
            let mut first = Self { start: self.start.clone(), axes: self.axes[axis..].into() };
            let mut later = first.clone();
            (first.axes[0].0, later.axes[0].0, later.start.origin) = (1, size - 1, self.start.origin + stride);
            first.overlaps(&later)
        };
        !self.is_empty() && !self.is_nested() && (0..self.rank()).any(parts_at)
    }

    pub fn check_writable(&self, name: &str) -> Result {
        ensure!(!self.repeats_elements(), "{name} cannot be written, since it is a view that repeats elements");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use wasm_bindgen_test::wasm_bindgen_test;

    use super::{Term, can_make, simplified};

    #[wasm_bindgen_test]
    fn agrees_with_listing_every_sum() {
        let some = [(0, 3), (1, 0), (1, 2), (2, 1), (3, 4), (4, 2), (6, 3), (7, 1), (10, 3)];
        let some = some.map(|(stride, most)| Term { stride, most });
        for code in 0..some.len().pow(4) {
            let terms: Vec<_> = (0..4).map(|place| some[code / some.len().pow(place) % some.len()]).collect();
            let sums = terms
                .iter()
                .fold(1u128, |sums, term| (0..=term.most).fold(0, |more, count| more | sums << (count * term.stride)));
            let simple = simplified(terms.clone());
            for total in 0..128 {
                assert_eq!(can_make(&simple, total, &mut 0), sums >> total & 1 == 1, "{total} from {terms:?}");
            }
        }
    }
}
