//! Makes a plan serve again, for other buffers of the same sizes and for other numbers.

use std::rc::Rc;

use super::work::Dispatch;
use super::{Binding, Buffer, Gpu, Plan};
use crate::engine::Use;

/// A parameter of a dispatch that is nothing but a number which the call gave in `${…}`.
#[derive(Clone, Copy)]
pub struct Hole {
    /// Which `${…}` that is, from 0.
    pub place: usize,
    /// Its first word among the parameters.
    pub word: usize,
    pub is_double: bool,
}

impl Plan {
    pub fn holes(&self) -> impl Iterator<Item = &Hole> {
        self.dispatches.iter().flat_map(|dispatch| &dispatch.inputs.holes)
    }
}

/// What a dispatch was made from, as far as that may differ next time.
pub struct Inputs {
    pub bindings: Vec<Binding>,
    pub holes: Vec<Hole>,
}

impl Gpu {
    /// The plan with `buffers` in place of those that have the `old` ids, and with the bits of each hole.
    pub fn reuse(&self, plan: &Plan, old: &[u32], buffers: &[Rc<Buffer>], bits: &dyn Fn(&Hole) -> [u32; 4]) -> Plan {
        let renewed = |buffer: &Rc<Buffer>| match old.iter().position(|&id| id == buffer.id) {
            Some(at) => buffers[at].clone(),
            None => buffer.clone(),
        };
        let mut reused = Plan::default();
        for used in &plan.uses {
            reused.uses.push(Use { buffer: renewed(&used.buffer), ..*used });
        }
        for dispatch in &plan.dispatches {
            let (mut bindings, mut params) = (dispatch.inputs.bindings.clone(), dispatch.params.clone());
            for binding in &mut bindings {
                binding.buffer = renewed(&binding.buffer);
            }
            for hole in &dispatch.inputs.holes {
                params[hole.word..][..4].copy_from_slice(&bits(hole));
            }
            reused.dispatches.push(Rc::new(Dispatch {
                pipeline: dispatch.pipeline.clone(),
                bind_group: self.bind_group(&dispatch.pipeline, &bindings),
                params,
                // These still name the old buffers, so only the first plan can be reused.
                inputs: dispatch.inputs.clone(),
                explain: dispatch.explain.clone(),
                ..**dispatch
            }));
        }
        reused
    }
}
