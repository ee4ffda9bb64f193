//! Spoils arrays that hold something else than their owner believes: the results of a program that has yet to run,
//! and the outputs of a refused call, until the caller has heard of the refusal.

use std::rc::Rc;

use super::{Buffer, Engine, Mark, Writes};
use crate::error::Error;

/// One refused call, as it bears on one buffer.
pub struct Refusal {
    buffer: Rc<Buffer>,
    mark: Rc<Mark>,
}

/// The refused calls that would have written a buffer. Writing it ends this, since it cannot be as before after that.
pub struct Refusals {
    /// A copy of the buffer's mark before the first of them.
    before: Rc<Mark>,
    unheard: Vec<Rc<Mark>>,
}

impl Engine {
    /// Until all of it is overwritten.
    pub fn spoil(&self, buffer: &Buffer, failure: Error) -> Rc<Mark> {
        let mark = Mark::of(failure);
        self.note_write(Some(mark.clone()), &buffer.mark, Writes::Part);
        mark
    }

    /// The same, or until it is forgiven.
    pub fn spoil_until_heard(&self, buffer: Rc<Buffer>, error: Error) -> Refusal {
        let mut refusals = buffer.refusals.take().unwrap_or_else(|| {
            let before = Rc::default();
            self.note_write(Some(buffer.mark.clone()), &before, Writes::Whole);
            Refusals { before, unheard: Vec::new() }
        });
        let mark = self.spoil(&buffer, error);
        refusals.unheard.push(mark.clone());
        buffer.refusals.replace(Some(refusals));
        Refusal { buffer, mark }
    }

    /// The buffer is as before from now on. If the call `is_awaited`, so is what has been computed from it meanwhile,
    /// unless the trail has been played already.
    pub fn forgive(&self, Refusal { buffer, mark }: Refusal, is_awaited: bool) {
        if is_awaited {
            mark.set(None);
        }
        let all_heard = buffer.refusals.borrow_mut().take_if(|refusals| {
            refusals.unheard.retain(|unheard| !Rc::ptr_eq(unheard, &mark));
            refusals.unheard.is_empty()
        });
        if let Some(Refusals { before, .. }) = all_heard {
            self.note_write(Some(before), &buffer.mark, Writes::Whole);
        }
    }
}
