//! Keeps the plans of recent calls. Loops make the same calls again and again, and a call on GPU
//! operands is wholly decided by its numbers, so a repeat can skip the checking and planning.

use std::rc::Rc;

use crate::call::{Arguments, Class};
use crate::gpu::{Buffer, Plan};

const SLOTS: usize = 256;

struct Entry {
    id: usize,
    numbers: Vec<f64>,
    plan: Rc<Plan>,
}

/// A call's hash picks one slot, and its plan replaces whatever was there.
#[derive(Default)]
pub struct Repeats(Vec<Option<Entry>>);

/// A call, as far as it decides its plan.
pub struct Key<'a> {
    id: usize,
    pub args: Arguments<'a>,
    slot: usize,
}

impl<'a> Key<'a> {
    pub fn new(id: usize, args: Arguments<'a>) -> Self {
        let mut hash = id as u64;
        for number in args.numbers {
            hash = (hash.rotate_left(23) ^ number.to_bits().rotate_left(32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        Self { id, args, slot: (hash >> 48) as usize % SLOTS }
    }
}

impl Repeats {
    pub fn find(&self, key: &Key) -> Option<Rc<Plan>> {
        let entry = self.0.get(key.slot)?.as_ref()?;
        // As bits, since -0 differs from 0, and NaN must equal itself.
        let same_bits = || entry.numbers.iter().zip(key.args.numbers).all(|(a, b)| a.to_bits() == b.to_bits());
        (entry.id == key.id && entry.numbers.len() == key.args.numbers.len() && same_bits()).then(|| entry.plan.clone())
    }

    pub fn forget_users_of(&mut self, buffer: &Buffer) {
        self.0.iter_mut().for_each(|slot| _ = slot.take_if(|entry| entry.plan.uses(buffer)));
    }

    pub fn keep(&mut self, key: &Key, plan: &Rc<Plan>) {
        if plan.is_worth_keeping() && !key.args.includes(Class::Host) {
            self.0.resize_with(SLOTS, || None);
            let mut numbers = self.0[key.slot].take().map(|old| old.numbers).unwrap_or_default();
            key.args.numbers.clone_into(&mut numbers);
            self.0[key.slot] = Some(Entry { id: key.id, numbers, plan: plan.clone() });
        }
    }
}
