//! Keeps the plans of recent calls. Loops make the same calls again and again, and a call on GPU
//! operands is wholly decided by its numbers, so a repeat can skip the checking and planning.

use std::rc::Rc;

use crate::call::{Arguments, Class};
use crate::gpu::Plan;

const SLOTS: usize = 256;

struct Entry {
    id: usize,
    numbers: Vec<f64>,
    plan: Rc<Plan>,
}

/// A call's hash picks one slot, and its plan replaces whatever was there.
#[derive(Default)]
pub struct Repeats(Vec<Option<Entry>>);

fn slot(id: usize, args: Arguments) -> usize {
    let mix = |hash: u64, number: &f64| {
        (hash.rotate_left(23) ^ number.to_bits().rotate_left(32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (args.numbers.iter().fold(id as u64, mix) >> 48) as usize % SLOTS
}

impl Repeats {
    pub fn find(&self, id: usize, args: Arguments) -> Option<Rc<Plan>> {
        let entry = self.0.get(slot(id, args))?.as_ref()?;
        let same_bits = || entry.numbers.iter().zip(args.numbers).all(|(a, b)| a.to_bits() == b.to_bits());
        (entry.id == id && entry.numbers.len() == args.numbers.len() && same_bits()).then(|| entry.plan.clone())
    }

    pub fn keep(&mut self, id: usize, args: Arguments, plan: &Rc<Plan>) {
        if plan.is_light() && !args.includes(Class::Host) {
            self.0.resize_with(SLOTS, || None);
            self.0[slot(id, args)] = Some(Entry { id, numbers: args.numbers.to_vec(), plan: plan.clone() });
        }
    }
}
