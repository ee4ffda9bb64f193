//! Keeps the plans of recent calls. Loops make the same calls again and again, and a call on GPU
//! operands is wholly decided by its numbers, so a repeat can skip the checking and planning.
//!
//! A loop of primitives has new arrays each time, and often new numbers in `${…}`. So their key leaves those out, and
//! a repeat puts them into a copy of the plan.

use std::borrow::Cow;
use std::rc::Rc;

use crate::array::Dtype;
use crate::call::{Arguments, Class, Made, Pattern, check_number};
use crate::error::Result;
use crate::gpu::{Buffer, Gpu, Hole, Plan};

const SLOTS: usize = 256;

pub struct Entry {
    id: usize,
    numbers: Vec<f64>,
    pub plan: Rc<Plan>,
    /// For a primitive: the ids of its operands' buffers and then of its results', and those results.
    buffers: Vec<u32>,
    results: Vec<Made>,
}

/// A call's hash picks one slot, and its plan replaces whatever was there.
#[derive(Default)]
pub struct Repeats(Vec<Option<Entry>>);

/// A call, as far as it decides its plan.
pub struct Key<'a> {
    id: usize,
    pub args: Arguments<'a>,
    pattern: Pattern<'a>,
    slot: usize,
}

impl<'a> Key<'a> {
    pub fn new(id: usize, args: Arguments<'a>, is_primitive: bool) -> Self {
        let whole = || Pattern { numbers: Cow::Borrowed(args.numbers), ..Pattern::default() };
        let pattern = if is_primitive { args.pattern() } else { whole() };
        let mut hash = id as u64;
        for number in pattern.numbers.iter() {
            hash = (hash.rotate_left(23) ^ number.to_bits().rotate_left(32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        Self { id, args, pattern, slot: (hash >> 48) as usize % SLOTS }
    }
}

impl Entry {
    /// Makes a primitive's results, and gives the plan that fills them.
    pub fn reused_for(&self, gpu: &Rc<Gpu>, key: Key) -> Result<Plan> {
        let Pattern { mut buffers, holes, .. } = key.pattern;
        let dtype = |hole: &Hole| if hole.is_double { Dtype::F64 } else { Dtype::F32 };
        for hole in self.plan.holes() {
            check_number(holes[hole.place], dtype(hole))?;
        }
        for Made { shape, dtype, .. } in &self.results {
            buffers.push(key.args.new_result(gpu, shape, *dtype)?);
        }
        Ok(gpu.reuse(&self.plan, &self.buffers, &buffers, &|hole| dtype(hole).encode(holes[hole.place], 0.0)))
    }
}

impl Repeats {
    pub fn find(&self, key: &Key) -> Option<&Entry> {
        let (entry, numbers) = (self.0.get(key.slot)?.as_ref()?, &key.pattern.numbers);
        // As bits, since -0 differs from 0, and NaN must equal itself.
        let same_bits = || entry.numbers.iter().zip(numbers.iter()).all(|(a, b)| a.to_bits() == b.to_bits());
        (entry.id == key.id && entry.numbers.len() == numbers.len() && same_bits()).then_some(entry)
    }

    pub fn forget_users_of(&mut self, buffer: &Buffer) {
        self.0.iter_mut().for_each(|slot| _ = slot.take_if(|entry| entry.plan.uses(buffer)));
    }

    pub fn keep(&mut self, Key { id, args, pattern, slot }: Key, plan: &Rc<Plan>, results: Vec<Made>) {
        // The numbers do not tell one host array, error or text from another.
        if plan.is_worth_keeping() && !args.includes(Class::Host) && !args.includes(Class::Other) {
            self.0.resize_with(SLOTS, || None);
            // The memory of the entry that it replaces serves again.
            let (mut numbers, mut buffers) =
                self.0[slot].take().map(|old| (old.numbers, old.buffers)).unwrap_or_default();
            (*pattern.numbers).clone_into(&mut numbers);
            buffers.clear();
            for buffer in &pattern.buffers {
                buffers.push(buffer.id);
            }
            for made in &results {
                buffers.push(made.buffer);
            }
            self.0[slot] = Some(Entry { id, numbers, plan: plan.clone(), buffers, results });
        }
    }
}
