//! Collects the plans of several calls into one, for `record` and `prepare`.

use std::rc::Rc;

use wasm_bindgen_futures::JsFuture;

use super::work::Joined;
use super::{Gpu, Plan, check_dispatch_count};
use crate::error::Result;

#[derive(Default)]
pub struct Recording {
    joined: Joined,
    /// If so, the plan will never run, and only its pipelines are wanted.
    is_rehearsal: bool,
}

impl Recording {
    fn append(&mut self, later: &Plan) -> Result {
        check_dispatch_count((self.joined.plan.dispatches.len() + later.dispatches.len()) as u64)?;
        self.joined.plan.dispatches.extend_from_slice(&later.dispatches);
        if self.is_rehearsal {
            return Ok(());
        }
        let verdicts = &mut self.joined.plan.verdicts;
        verdicts.iter_mut().for_each(|verdict| verdict.follow(later));
        verdicts.extend_from_slice(&later.verdicts);
        for used in &later.uses {
            used.buffer.is_recorded.set(true);
            self.joined.add_use(used);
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

    /// Adds a plan to the program, if one is being recorded.
    pub fn record(&self, plan: &Plan) -> Option<Result> {
        self.recording.borrow_mut().as_mut().map(|recording| recording.append(plan))
    }

    pub fn stop_recording(&self) -> Plan {
        self.recording.take().unwrap_or_default().joined.plan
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
