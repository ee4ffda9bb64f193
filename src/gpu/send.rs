//! Hands one submit to WebGPU, and sees to it that all who wait hear how it went.

use std::rc::Rc;

use js_sys::{Array, Promise};

use super::results::Staging;
use super::submit::Submit;
use super::verdict::SMALL_RESULT_BYTES;
use super::{Buffer, Gpu};
use crate::error::Error;

/// WebGPU's own message for a submit says only that something in it was invalid.
fn explained(reported: Error, suspects: &[Rc<Buffer>]) -> Error {
    match suspects.iter().find_map(|buffer| buffer.creation.check().err()) {
        Some(failed_allocation) => failed_allocation,
        None if suspects.iter().any(|buffer| buffer.is_borrowed()) => {
            reported.within("a wrapped buffer may be destroyed, mapped or of another device")
        }
        None => reported,
    }
}

impl Gpu {
    pub(super) fn send(self: &Rc<Self>, submit: Submit) {
        self.send_detour_before(&submit);
        let own_staging = (submit.copied_bytes > SMALL_RESULT_BYTES).then(|| Staging::take(self, submit.copied_bytes));
        let (outcome_bytes, small_bytes) =
            (submit.outcome_bytes(), if own_staging.is_some() { 0 } else { submit.copied_bytes });
        let (mut sheet, receipt) = (self.take_sheet(outcome_bytes + small_bytes), self.new_receipt());
        let (staging, start) =
            own_staging.clone().map_or((sheet.staging.clone(), sheet.used + outcome_bytes), |own| (own, 0));
        let ((), report) =
            self.ledger.watch(|| submit.send(self, receipt, [(&sheet.staging, sheet.used), (&staging, start)]));
        submit.parts.iter().flat_map(|part| &part.plan.successors).for_each(|pipeline| self.compile(pipeline));

        let Submit { mut outcome, mut suspects, .. } = submit;
        suspects.extend([&sheet.staging, &staging].map(|staging| staging.buffer().clone()));
        let mark = outcome.mark.clone();
        let mut known = self.ledger.enter_for_calls(submit.parts.len(), async move {
            if let Some(reported) = report.failure().await {
                mark.set(Some(explained(reported, &suspects)));
            }
        });
        if self.ledger.is_far_behind() {
            outcome.condense();
        }
        sheet.add(outcome, receipt, outcome_bytes);
        if submit.is_read || sheet.is_full() {
            known = self.fetch(sheet, small_bytes);
        } else {
            self.sheet.set(Some(sheet));
        }

        if let Some(download) = submit.download {
            if let Some(own) = own_staging {
                // A failure to map is ignored here, since whoever reads the bytes will meet it and report it.
                known = Promise::all_settled(&Array::of2(&known, &own.map(self, submit.copied_bytes)));
            }
            if submit.is_read {
                download.place.get_or_init(|| (staging, start));
            }
            download.ready.resolve(&known);
        }
        for chore in submit.chores {
            chore(self);
        }
        if let Some(submitted) = &submit.submitted {
            submitted.resolve(&self.ledger.backlog().into());
        }
    }
}
