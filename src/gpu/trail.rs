//! Follows failures from call to call. A result is spoiled exactly when it depends on one.
//!
//! Whatever can fail has a *mark*: a buffer's contents, a submit, a kernel's verdict. Which of them have failed is known
//! only long after the calls were made. So the *trail* lists, in the order of the calls, which marks each one reads and
//! writes, and is played through once the GPU has answered.

use std::rc::Rc;

use super::Gpu;
use super::work::Plan;
use crate::engine::{Mark, Writes};

/// What a call does to one mark.
pub struct Touch {
    pub mark: Rc<Mark>,
    pub reads: bool,
    pub writes: Writes,
}

/// The marks that a plan reads and writes. It holds no buffer, so it keeps no memory of the GPU alive.
pub enum Flow {
    /// All that it writes depends on all that it reads, and on the verdicts of its own dispatches.
    Call { touches: Vec<Touch>, verdicts: usize },
    /// Calls, never programs.
    Program(Vec<Rc<Flow>>),
}

impl Flow {
    /// `result` is the mark of what the call brings back to the host.
    pub fn of_call(plan: &Plan, result: Option<&Rc<Mark>>) -> Rc<Self> {
        let touch = |mark: &Rc<Mark>, reads, writes| Touch { mark: mark.clone(), reads, writes };
        let of_buffers = plan.uses.iter().map(|used| touch(&used.buffer.mark, used.reads, used.writes));
        let touches = of_buffers.chain(result.map(|mark| touch(mark, false, Writes::Whole))).collect();
        let verdicts = plan.dispatches.iter().filter(|dispatch| dispatch.explain.is_some()).count();
        Rc::new(Self::Call { touches, verdicts })
    }

    pub fn calls(self: &Rc<Self>) -> &[Rc<Self>] {
        if let Self::Program(calls) = &**self { calls } else { std::slice::from_ref(self) }
    }
}

/// One execution of a plan.
pub struct Run {
    pub flow: Rc<Flow>,
    /// That of the submit in which it ends.
    pub submit: Rc<Mark>,
    /// What else would fail all of it: its earlier submits, and its new pipelines.
    pub other_causes: Vec<Rc<Mark>>,
    /// One for each dispatch that has a verdict, in their order.
    pub verdicts: Vec<Rc<Mark>>,
}

pub enum Event {
    Run(Run),
    /// What the host does by itself, such as an upload: it writes one mark, perhaps from another.
    Write {
        from: Option<Rc<Mark>>,
        to: Touch,
    },
}

/// Gets the marks that one call depends on, and all that it touches.
pub type Visit<'a> = &'a mut dyn FnMut(&mut dyn Iterator<Item = &Rc<Mark>>, &[Touch]);

impl Event {
    /// The marks come in the order in which their failures are preferred as the cause.
    pub fn for_each_call(&self, visit: Visit) {
        let run = match self {
            Self::Write { from, to } => return visit(&mut from.iter(), std::slice::from_ref(to)),
            Self::Run(run) => run,
        };
        let mut later_verdicts = &run.verdicts[..];
        for call in run.flow.calls() {
            let Flow::Call { touches, verdicts } = &**call else { continue };
            let own_verdicts;
            (own_verdicts, later_verdicts) = later_verdicts.split_at(*verdicts);
            let inputs = touches.iter().filter(|touch| touch.reads).map(|touch| &touch.mark);
            visit(&mut run.other_causes.iter().chain([&run.submit]).chain(inputs).chain(own_verdicts), touches);
        }
    }
}

/// The events of one submit, and those of the host since the submit before.
#[derive(Default)]
pub struct Trail {
    pub(super) events: Vec<Event>,
    /// How many there were when it was last condensed.
    pub(super) condensed: usize,
}

/// A submit fills up long before this, so only a loop of uploads or of new arrays gets here.
const MANY_EVENTS: usize = 4096;

impl Trail {
    pub fn push(&mut self, event: Event) {
        self.events.push(event);
        if self.events.len() >= MANY_EVENTS + 2 * self.condensed {
            self.condense();
        }
    }

    /// The marks of its submits and verdicts must be set, and every earlier trail must have been played.
    pub fn play(&self) {
        for event in &self.events {
            event.for_each_call(&mut |causes, touches| {
                let failure = causes.filter_map(|mark| mark.get()).next();
                for Touch { mark, writes, .. } in touches {
                    mark.take_write(*writes, &failure);
                }
            });
        }
    }
}

impl Gpu {
    /// Notes that from now on some or all of what `to` stands for comes from `from`, or else from nothing that can fail.
    pub fn note_write(&self, from: Option<Rc<Mark>>, to: &Rc<Mark>, writes: Writes) {
        let to = Touch { mark: to.clone(), reads: false, writes };
        self.open_submit.borrow_mut().outcome.trail.push(Event::Write { from, to });
    }
}
