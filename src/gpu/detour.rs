//! A *detour* is a long part of a call that is seldom needed, such as the SVD behind a least-squares fit. Even a dispatch that
//! does nothing takes microseconds, and its shader must be compiled, so here the host looks first. It sends what comes before
//! the detour and reads a few words back, while the rest waits in the outbox. Only if they ask for it is the detour planned.
//!
//! Taking a detour that is not needed changes no result. So work that cannot wait, or is recorded, always takes it.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;

use super::results::Pending;
use super::submit::Submit;
use super::trail::Run;
use super::work::Readback;
use super::{Buffer, Gpu, Plan, Work};
use crate::error::Result;
use crate::tuning::Tuning;

type Planner = Box<dyn Fn(&mut Work) -> Result>;

pub struct Detour {
    /// How many of the call's dispatches come before it.
    pub(super) at: usize,
    /// A buffer that starts with this many words. The detour is needed unless all are zero.
    needs: (Rc<Buffer>, u32),
    planner: Planner,
    /// That of the call, which may have changed by the time that this is planned.
    tuning: RefCell<Tuning>,
    /// Nothing until it is known whether it is needed, and then an empty plan if it is not.
    decided: RefCell<Option<Result<Rc<Plan>>>>,
}

impl Work<'_> {
    /// `planner` may use only scratch memory, and some dispatch must follow. A detour that `is_short` is not worth a wait
    /// behind another's, which keeps a loop of small calls moving.
    pub fn detour(&mut self, needs: (Rc<Buffer>, u32), is_short: bool, planner: Planner) -> Result {
        if self.engine.is_recording() || is_short && !self.engine.outbox.detours().is_empty() {
            return planner(self);
        }
        let (at, tuning) = (self.plan.dispatches.len(), self.tuning.clone().into());
        self.plan.detour = Some(Detour { at, needs, planner, tuning, decided: RefCell::default() });
        Ok(())
    }
}

impl Detour {
    pub(super) fn is_ready(&self) -> bool {
        let are_compiled = |plan: &Rc<Plan>| plan.dispatches.iter().all(|dispatch| dispatch.pipeline.is_ready());
        self.decided.borrow().as_ref().is_some_and(|decided| decided.as_ref().map_or(true, are_compiled))
    }
}

impl Gpu {
    /// Closes the open submit, which has all that comes before the call's detour, and has the next one wait for the answer.
    pub(super) fn ask_about(self: &Rc<Self>, call: &Rc<Plan>, detour: &Detour) {
        let mut submit = self.open_submit.borrow_mut();
        let words = Readback { buffer: detour.needs.0.clone(), offset: 0, bytes: 4 * u64::from(detour.needs.1) };
        let ranges = submit.add_results(Vec::new(), vec![words]);
        let answer =
            Pending { gpu: self.clone(), causes: Vec::new(), download: submit.download(), ranges, timed: false };
        drop(submit);
        self.close_submit();
        self.open_submit.borrow_mut().after_detour = Some(call.clone());
        let (gpu, call) = (self.clone(), call.clone());
        spawn_local(async move {
            let is_spared =
                answer.results().await.is_ok_and(|found| found.bytes[0].to_vec().iter().all(|&byte| byte == 0));
            if gpu.check().is_ok() {
                gpu.decide(&call, !is_spared);
                gpu.send_ready();
            }
        });
    }

    /// The first decision stands.
    pub(super) fn decide(self: &Rc<Self>, call: &Plan, is_needed: bool) {
        let Some(detour) = call.detour.as_ref().filter(|detour| detour.decided.borrow().is_none()) else { return };
        let mut work = Work::new(self);
        (work.tuning, work.reserved) = (detour.tuning.borrow(), &call.uses);
        // A loop that is being recorded just now has nothing to do with it.
        let gate = self.gate();
        self.set_gate(None);
        let planned = if is_needed { (detour.planner)(&mut work) } else { Ok(()) };
        self.set_gate(gate);
        work.plan.unconfirmed_pipelines().iter().for_each(|pipeline| self.compile(pipeline));
        detour.decided.replace(Some(planned.map(|()| work.plan.into())));
    }

    /// Sends the detour that comes before this submit, if it has one. If that fails, so does the submit.
    pub(super) fn send_detour_before(self: &Rc<Self>, rest: &Submit) {
        let Some(detour) = rest.after_detour.as_ref().and_then(|call| call.detour.as_ref()) else { return };
        let mark = &rest.outcome.mark;
        let plan = match detour.decided.replace(Some(Ok(Rc::default()))).expect("a submit waits for its detour") {
            Ok(plan) => plan,
            Err(failure) => return mark.set(Some(failure)),
        };
        let new_pipelines = plan.unconfirmed_pipelines();
        new_pipelines.iter().for_each(|pipeline| self.compile_now(pipeline));
        if let Some(failure) = plan.failed_creation() {
            return mark.set(Some(failure));
        }
        let mut run =
            Run { flow: plan.flow().clone(), submit: mark.clone(), other_causes: Vec::new(), verdicts: Vec::new() };
        let (mut next, max_cost) = (0, detour.tuning.borrow().submit_cost());
        while next < plan.dispatches.len() {
            let mut submit = Submit::new(rest.number);
            submit.outcome.mark = mark.clone();
            next = submit.fill(&plan, next..plan.dispatches.len(), max_cost, &mut run, None);
            self.send(submit);
        }
    }
}
