//! Turns a finished `Launch` into dispatches of the plan: finds its batch, its pipeline and its parameters.

use std::rc::Rc;

use super::module::Module;
use super::slot::{Name, Slot, folds_of, push_padded};
use super::{Launch, bindings};
use crate::error::Result;
use crate::gpu::{Binding, Explain, Hole, Inputs, MAX_PARAMS, Pipeline, Work, Writes};
use crate::kernels::status;

/// Inputs may be single matrices, which the whole batch then shares. Outputs may not.
fn check_batch(slots: &[Slot], count: u32) -> Result {
    for slot in slots.iter().filter(|slot| !slot.view.is_empty()) {
        let own = slot.view.batch.count;
        ensure!(own == count || own == 1 && !slot.writes, "a batch of {own} cannot be used with one of {count}");
    }
    Ok(())
}

/// The parameters of shaders/grid.wgsl and shaders/report.wgsl, which come before a kernel's own.
const GRID_PARAMS: usize = 4;

/// A launch whose pipeline and bindings have been found.
#[derive(Clone)]
pub struct Bound {
    pipeline: Rc<Pipeline>,
    inputs: Rc<Inputs>,
    params: Vec<u32>,
    /// How often a batch repeats the workgroups.
    repeats: u32,
    explain: Option<Explain>,
}

impl Bound {
    /// Runs it with other values for the parameters that were declared first.
    pub fn run(&self, work: &mut Work, leading: &[u32], groups: u64, group_cost: u64) -> Result {
        let mut again = self.clone();
        again.params[GRID_PARAMS..][..leading.len()].copy_from_slice(leading);
        again.dispatch(work, groups, group_cost)
    }

    fn dispatch(mut self, work: &mut Work, groups: u64, group_cost: u64) -> Result {
        let all_groups = groups.saturating_mul(self.repeats.into());
        let Ok(all_groups) = u32::try_from(all_groups) else {
            fail!(TooLarge, "{all_groups} workgroups is too large for this device");
        };
        self.params[GRID_PARAMS - 1] = groups as u32;
        work.dispatch(&self.pipeline, &self.inputs, self.params, all_groups, group_cost, self.explain.as_ref())
    }
}

impl Launch<'_> {
    /// Plans `groups` workgroups for each matrix of the batch, of about `group_cost` f32 operations each.
    pub fn run(&mut self, work: &mut Work, groups: u64, group_cost: u64) -> Result {
        self.run_unless_compiling(work, groups, group_cost, None).map(drop)
    }

    /// The same, for a kernel that is slow to compile and has an interim kernel that would take `interim_ns`. If that is
    /// the quicker way to the result, it plans nothing, and returns true so that the caller plans the interim kernel.
    pub fn run_unless_compiling(
        &mut self,
        work: &mut Work,
        groups: u64,
        group_cost: u64,
        interim_ns: Option<u64>,
    ) -> Result<bool> {
        if groups == 0 {
            return Ok(false);
        }
        let Some(bound) = self.bind_all(work, interim_ns)? else { return Ok(true) };
        bound.dispatch(work, groups, group_cost).map(|()| false)
    }

    /// For a kernel that runs many times on the same operands, which then takes far less time to plan.
    pub fn bound(&mut self, work: &mut Work) -> Result<Bound> {
        Ok(self.bind_all(work, None)?.expect("there is no interim kernel"))
    }

    /// Gives nothing if the interim kernel should run.
    fn bind_all(&mut self, work: &mut Work, interim_ns: Option<u64>) -> Result<Option<Bound>> {
        let count = self.slots.iter().fold(1, |most, slot| slot.view.batch.count.max(most));
        let Self { teamed, is_lean, is_scaled, has_band, .. } = *self;
        self.flag("BATCHED", count > 1 || !is_lean).flag("BANDED", has_band || !is_lean).flag("TEAMED", teamed);
        self.flag("WHOLE_RANGE", !is_scaled);
        let (status, gate) = (status::for_launch(work, count), status::gate(work));
        let mut slots: Vec<Slot> = std::mem::take(&mut self.slots);
        for (name, words) in [(Name::Status, &status), (Name::Gate, &gate)] {
            let Some(words) = words else { continue };
            let is_written = slots.iter().any(|slot| slot.writes && slot.view.buffer.id == words.buffer.id);
            ensure!(!is_written, "a status must not be in the same buffer as an output");
            slots.push(Slot::new(name, words, (true, false), 1, false));
        }
        if count > 1 {
            check_batch(&slots, count)?;
        }

        let verdicts = self.explain.as_ref().map(|_| work.engine.verdict_binding());
        let (bindings, cells) = bindings::assign(&mut slots, verdicts, &work.engine.limits)?;
        let (params, holes) = self.pack_params(&slots, &bindings)?;
        let module = Module { launch: self, slots: &slots, bindings: &bindings, cells: &cells };
        let is_generated = self.generated().is_some() || self.is_one_of_many;
        let pipeline = work.engine.pipeline(module.key(), &bindings, is_generated, &|| module.describe())?;
        if interim_ns.is_some_and(|time| work.allows_interim_for(&pipeline, time)) {
            return Ok(None);
        }

        for slot in slots.iter().filter(|slot| slot.reads && slot.place.is_some()) {
            work.touch(&slot.view.buffer, true, Writes::Nothing);
        }
        for slot in slots.iter().filter(|slot| slot.writes && slot.place.is_some()) {
            // A launch that may be skipped cannot be counted on to replace anything.
            let whole = !self.masked && status.is_none() && slot.view.covers_buffer();
            work.touch(&slot.view.buffer, false, if whole { Writes::Whole } else { Writes::Part });
        }
        Ok(Some(Bound {
            pipeline,
            inputs: Rc::new(Inputs { bindings, holes }),
            params,
            repeats: if teamed { 1 } else { count },
            explain: self.explain.clone(),
        }))
    }

    /// In the order of the struct `Params` that module.rs writes.
    fn pack_params(&self, slots: &[Slot], bindings: &[Binding]) -> Result<(Vec<u32>, Vec<Hole>)> {
        let mut params = Vec::with_capacity(64);
        // These are filled in for each dispatch.
        params.extend([0; GRID_PARAMS]);
        push_padded(&mut params, &mut self.params.iter().map(|(_, value)| *value));
        if let folds @ [_, ..] = folds_of(slots) {
            push_padded(&mut params, &mut folds.iter().map(|fold| fold.period));
        }
        let mut holes = Vec::new();
        for hole in &self.holes {
            holes.push(Hole { word: params.len() + hole.word, ..*hole });
        }
        params.extend(self.known.iter().flat_map(|(.., bits)| bits));
        for slot in slots {
            slot.push_params(bindings, &mut params);
        }
        let bytes = size_of_val(&params[..]) as u64;
        ensure!(
            bytes <= MAX_PARAMS,
            TooLarge,
            "{} operands is too many for one kernel: they need {bytes} bytes of parameters, and it has {MAX_PARAMS}",
            slots.len() + self.known.len()
        );
        Ok((params, holes))
    }
}
