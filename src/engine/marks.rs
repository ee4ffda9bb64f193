//! The terms in which both engines follow a failure to the results that depend on it.

use std::cell::RefCell;
use std::rc::Rc;

use super::Buffer;
use crate::error::Error;

/// Makes the error from a verdict's three words.
pub type Explain = Rc<dyn Fn([u32; 3]) -> Error>;

/// The failure that something comes from, if any.
#[derive(Default)]
pub struct Mark(RefCell<Option<Error>>);

impl Mark {
    pub fn of(failure: Error) -> Rc<Self> {
        Rc::new(Self(Some(failure).into()))
    }

    pub fn get(&self) -> Option<Error> {
        self.0.borrow().clone()
    }

    pub fn set(&self, failure: Option<Error>) {
        self.0.replace(failure);
    }

    /// Follows a call that writes what this stands for, and that has failed or not.
    pub fn take_write(&self, writes: Writes, failure: &Option<Error>) {
        match writes {
            Writes::Whole => self.set(failure.clone()),
            Writes::Part if failure.is_some() => self.set(self.get().or(failure.clone())),
            Writes::Part | Writes::Nothing => {}
        }
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Writes {
    Nothing,
    Part,
    Whole,
}

/// What a plan does to one buffer.
#[derive(Clone)]
pub struct Use {
    pub buffer: Rc<Buffer>,
    /// Whether the results depend on what the buffer held before the plan.
    pub reads: bool,
    pub writes: Writes,
}

impl Use {
    /// Adds what a later dispatch does to the same buffer.
    pub fn extend(&mut self, reads: bool, writes: Writes) {
        self.reads |= reads && self.writes != Writes::Whole;
        if writes > self.writes {
            self.writes = writes;
        }
    }
}

/// Adds what a kernel does to a buffer to what the earlier kernels of its call do.
pub fn touch(uses: &mut Vec<Use>, buffer: &Rc<Buffer>, reads: bool, writes: Writes) {
    match uses.iter_mut().find(|known| known.buffer.id == buffer.id) {
        Some(known) => known.extend(reads, writes),
        None => uses.push(Use { buffer: buffer.clone(), reads, writes }),
    }
}
