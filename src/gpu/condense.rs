//! Shortens a trail without changing what it does. Nothing comes back from the GPU during a loop that never waits, and
//! the calls of such a loop must not pile up until it ends.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::submit::MAX_DISPATCHES;
use super::trail::{Event, Flow, Run, Touch, Trail};
use crate::engine::{Mark, Writes};

/// Marks as they were before the trail, by their places in `Origins::marks`, without repeats and in order.
type Causes = Vec<u32>;

/// For each mark that some events touch, which of the marks before them it now comes from.
#[derive(Default)]
struct Origins {
    marks: Vec<(Rc<Mark>, Causes)>,
    places: FxHashMap<u32, usize>,
    /// How many marks the events touched, counting repeats.
    touches: usize,
}

impl Origins {
    fn of(&mut self, mark: &Rc<Mark>) -> &mut Causes {
        self.touches += 1;
        let place = *self.places.entry(Rc::as_ptr(mark) as u32).or_insert(self.marks.len());
        if place == self.marks.len() {
            self.marks.push((mark.clone(), vec![place as u32]));
        }
        &mut self.marks[place].1
    }

    fn follow(&mut self, event: &Event) {
        event.for_each_call(&mut |marks, touches| {
            let mut causes = Causes::new();
            marks.for_each(|mark| add_all(&mut causes, self.of(mark)));
            for Touch { mark, writes, .. } in touches {
                match writes {
                    Writes::Whole => self.of(mark).clone_from(&causes),
                    Writes::Part => add_all(self.of(mark), &causes),
                    Writes::Nothing => {}
                }
            }
        });
    }

    /// Calls that have the same effect, unless they would touch more marks than the events did.
    fn as_calls(&self) -> Option<Vec<Rc<Flow>>> {
        let touch = |mark: &Rc<Mark>, writes| Touch { mark: mark.clone(), reads: writes == Writes::Nothing, writes };
        let mut groups: FxHashMap<&Causes, Vec<Touch>> = FxHashMap::default();
        for (place, (mark, causes)) in (0..).zip(&self.marks) {
            if causes[..] != [place] {
                groups.entry(causes).or_default().push(touch(mark, Writes::Whole));
            }
        }
        if groups.keys().map(|causes| causes.len()).sum::<usize>() > self.touches {
            return None;
        }
        // All the old marks are read before any is written, so each group's failure waits in a mark of its own.
        let (mut first, mut then) = (Vec::new(), Vec::new());
        for (causes, mut results) in groups {
            let waiting = Rc::default();
            let inputs = causes.iter().map(|&place| touch(&self.marks[place as usize].0, Writes::Nothing));
            let touches = inputs.chain([touch(&waiting, Writes::Whole)]).collect();
            first.push(Rc::new(Flow::Call { touches, verdicts: 0 }));
            results.push(touch(&waiting, Writes::Nothing));
            then.push(Rc::new(Flow::Call { touches: results, verdicts: 0 }));
        }
        first.append(&mut then);
        Some(first)
    }
}

fn add_all(causes: &mut Causes, more: &Causes) {
    for cause in more {
        if let Err(place) = causes.binary_search(cause) {
            causes.insert(place, *cause);
        }
    }
}

impl Trail {
    pub fn condense(&mut self) {
        // A long program is a single event already, and would take long to follow.
        let is_long =
            |event: &Event| matches!(event, Event::Run(run) if run.flow.calls().len() > MAX_DISPATCHES as usize);
        let kept = self.events.iter().rposition(is_long).map_or(0, |last| last + 1);
        let mut origins = Origins::default();
        self.events[kept..].iter().for_each(|event| origins.follow(event));
        if kept < self.events.len()
            && let Some(calls) = origins.as_calls()
        {
            let flow = Rc::new(Flow::Program(calls));
            self.events.truncate(kept);
            self.events.push(Event::Run(Run { flow, submit: Rc::default(), other_causes: vec![], verdicts: vec![] }));
            self.events.shrink_to_fit();
        }
        self.condensed = self.events.len();
    }
}
