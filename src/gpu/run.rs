//! One execution of a plan, and how a failure passes from the buffers it reads to those it writes.

use std::cell::RefCell;
use std::rc::Rc;

use super::Buffer;
use super::work::{Joined, Plan, Use, Writes};
use crate::error::Error;

pub struct Run {
    pub plan: Rc<Plan>,
    /// Why its results must not be used, once that is known.
    pub failure: RefCell<Option<Error>>,
    /// The buffers of destroyed arrays that it is the first to use again.
    renewed: RefCell<Vec<Rc<Buffer>>>,
}

impl Run {
    pub fn new(renewed: Vec<Rc<Buffer>>, plan: Rc<Plan>) -> Self {
        Self { plan, failure: RefCell::default(), renewed: renewed.into() }
    }

    /// Replaces each stretch of runs that nobody waits for by a single one, which holds no dispatches. They then
    /// fail together: if one read a spoiled buffer, all that they wrote is spoiled.
    pub fn condense(runs: &[Rc<Self>]) -> Vec<Rc<Self>> {
        let is_unwatched = |run: &Rc<Self>| Rc::strong_count(run) == 1 && run.failure.borrow().is_none();
        let join = |stretch: &[Rc<Self>]| {
            if let [only] = stretch {
                return only.clone();
            }
            let mut joined = Joined::default();
            for run in stretch {
                for buffer in run.renewed.take() {
                    joined.add_use(&Use { buffer, reads: false, writes: Writes::Whole });
                }
                run.plan.uses.iter().for_each(|used| joined.add_use(used));
            }
            Rc::new(Self::new(Vec::new(), Rc::new(joined.plan)))
        };
        runs.chunk_by(|a, b| is_unwatched(a) && is_unwatched(b)).map(join).collect()
    }

    /// Takes WebGPU's report on a submit that held some of the run. The run has failed if that submit did,
    /// or if it read a spoiled buffer, and then it spoils all that it wrote. If it has not failed, a buffer
    /// that it wholly rewrote is good again.
    pub fn settle(&self, submit_failure: &Option<Error>) {
        for buffer in self.renewed.take() {
            buffer.spoiled.take();
        }
        let spoiled_input =
            || self.plan.uses.iter().filter(|used| used.reads).find_map(|used| used.buffer.spoiled.borrow().clone());
        let explained = |error: &Error| match self.plan.uses.iter().any(|used| used.buffer.is_borrowed()) {
            true => error.clone().within("a wrapped buffer may be destroyed, mapped or of another device"),
            false => error.clone(),
        };
        let own = submit_failure.as_ref().map(|error| self.plan.failed_creation().unwrap_or_else(|| explained(error)));
        let failure = self.failure.take().or(own).or_else(spoiled_input);
        for used in &self.plan.uses {
            if used.writes == Writes::Whole || (used.writes == Writes::Part && failure.is_some()) {
                used.buffer.spoiled.replace(failure.clone());
            }
        }
        self.failure.replace(failure);
    }
}
