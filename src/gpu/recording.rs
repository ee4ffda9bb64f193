//! Collects the plans of several calls into one, for `record` and `prepare`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wasm_bindgen_futures::JsFuture;

use super::trail::Flow;
use super::{Gpu, Plan, StatusWords, check_dispatch_count};
use crate::error::Result;

#[derive(Default)]
pub struct Recording {
    plan: Plan,
    /// Where each buffer is among the plan's uses, by its id. A program may have many thousands.
    places: FxHashMap<u32, usize>,
    calls: Vec<Rc<Flow>>,
    /// If so, the plan will never run, and only its pipelines are wanted.
    is_rehearsal: bool,
    /// While this is set, the launches that are planned do nothing if its word is not zero.
    gate: Option<StatusWords>,
}

impl Recording {
    fn append(&mut self, later: &Plan) -> Result {
        check_dispatch_count((self.plan.dispatches.len() + later.dispatches.len()) as u64)?;
        self.plan.dispatches.extend_from_slice(&later.dispatches);
        if self.is_rehearsal {
            return Ok(());
        }
        self.calls.extend_from_slice(later.flow().calls());
        for used in &later.uses {
            used.buffer.is_recorded.set(true);
            let place = *self.places.entry(used.buffer.id).or_insert(self.plan.uses.len());
            match self.plan.uses.get_mut(place) {
                Some(known) => known.extend(used.reads, used.writes),
                None => self.plan.uses.push(used.clone()),
            }
        }
        Ok(())
    }
}

impl Gpu {
    pub fn is_recording(&self) -> bool {
        self.recording.borrow().is_some()
    }

    pub fn is_rehearsing(&self) -> bool {
        self.recording.borrow().as_ref().is_some_and(|recording| recording.is_rehearsal)
    }

    pub fn start_recording(&self, is_rehearsal: bool) {
        self.recording.replace(Some(Recording { is_rehearsal, ..Recording::default() }));
    }

    pub fn gate(&self) -> Option<StatusWords> {
        self.recording.borrow().as_ref()?.gate.clone()
    }

    pub fn set_gate(&self, gate: Option<StatusWords>) {
        if let Some(recording) = self.recording.borrow_mut().as_mut() {
            recording.gate = gate;
        }
    }

    /// Adds a plan to the program, if one is being recorded.
    pub fn record(&self, plan: &Plan) -> Option<Result> {
        self.recording.borrow_mut().as_mut().map(|recording| recording.append(plan))
    }

    pub fn stop_recording(&self) -> Plan {
        let Recording { plan, calls, .. } = self.recording.take().unwrap_or_default();
        Plan { flow: Rc::new(Flow::Program(calls)).into(), ..plan }
    }

    /// Compiles the plan's pipelines, and waits until they and its buffers are known to exist.
    pub async fn confirm(self: &Rc<Self>, plan: &Plan) -> Result {
        let pipelines = plan.unconfirmed_pipelines();
        pipelines.iter().for_each(|pipeline| self.compile(pipeline));
        for known in pipelines.iter().map(|pipeline| pipeline.known.promise.clone()).chain(self.ledger.latest()) {
            let _ = JsFuture::from(known).await;
        }
        self.check()?;
        plan.uses.iter().try_for_each(|used| used.buffer.check())?;
        plan.failed_creation().map_or(Ok(()), Err)
    }
}
