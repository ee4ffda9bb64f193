//! The memory of an array. It is allocated when a kernel first needs it, so calls that are waiting hold none for their results.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use bytemuck::Pod;

use super::memory::{Words, words};
use crate::engine::{Mark, Refusals};
use crate::error::Result;

pub struct Buffer {
    pub id: u32,
    pub size: u64,
    /// The bytes that hold elements; the rest is padding.
    pub used: u64,
    /// Whether the contents come from a failure, after the calls that have run.
    pub mark: Rc<Mark>,
    pub refusals: RefCell<Option<Refusals>>,
    /// Whether it belongs to one call, and so carries no failure to another.
    pub(super) is_temporary: bool,
    memory: OnceCell<Words>,
}

/// Scratch memory. It needs no pool, since the allocator is one.
pub struct Pooled {
    pub buffer: Rc<Buffer>,
}

impl Buffer {
    pub(super) fn new(id: u32, used: u64, is_temporary: bool) -> Self {
        let size = used.max(1).next_multiple_of(size_of::<u128>() as u64);
        Self {
            id,
            size,
            used,
            mark: Rc::default(),
            refusals: RefCell::default(),
            is_temporary,
            memory: OnceCell::new(),
        }
    }

    /// They are cells, since an output may be one of the inputs. New memory is zeros, unless the caller `overwrites` it all.
    pub fn elements<T: Pod>(&self, overwrites: bool) -> Result<&[Cell<T>]> {
        if self.memory.get().is_none() {
            _ = self.memory.set(words(self.size, overwrites)?);
        }
        Ok(self.memory.get().map_or(&[], |words| recast(words)))
    }

    /// Takes the memory of another of its size, if it has none yet. Otherwise it gives that one back.
    pub fn adopt(&self, other: Rc<Self>) -> Option<Rc<Self>> {
        if self.memory.get().is_some() || self.used != other.used {
            return Some(other);
        }
        Rc::try_unwrap(other).map(|other| other.memory.into_inner().map(|words| self.memory.set(words))).err()
    }
}

/// The same memory, as elements of another type.
pub fn recast<T: Pod, U: Pod>(cells: &[Cell<T>]) -> &[Cell<U>] {
    // SAFETY: any bits are a `Pod`, and a cell has the layout of what it holds.
    let (before, middle, _) = unsafe { cells.align_to() };
    assert!(before.is_empty(), "memory is aligned for every type");
    middle
}
