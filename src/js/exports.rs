//! Numbers the exports, and makes the call that JavaScript asks for by such a number.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::context::Context;
use super::repeats::Key;
use crate::array::Dtype;
use crate::call::{Arguments, Call, Export, Planned, Values, outcome};
use crate::compat::{LEVELS, PRECISIONS, Routine};
use crate::error::Result;
use crate::gpu::Plan;
use crate::nn;
use crate::primitives::{self, Primitive};

/// How an export is called. All three go through src/call.
#[derive(Clone, Copy)]
pub enum Edge {
    /// It has an adapter that reads its arguments, and returns a promise.
    Blas(&'static Routine),
    /// It returns a promise.
    Operation,
    /// Nobody waits for it. If the GPU fails later, its results are spoiled, and reading them tells why.
    Primitive(&'static Primitive),
}

pub type Entry = (&'static Export, Edge);

/// Finds an item by its place in several lists end to end. If they are too short, `place` is reduced by their length.
fn find<T>(lists: &[&'static [T]], place: &mut usize) -> Option<&'static T> {
    for list in lists {
        if *place < list.len() {
            return Some(&list[*place]);
        }
        *place -= list.len();
    }
    None
}

/// An export's id is four times its place, plus that of its type in `PRECISIONS`.
pub fn entry(mut place: usize) -> Option<Entry> {
    if let Some(primitive) = find(&primitives::GROUPS, &mut place) {
        return Some((&primitive.export, Edge::Primitive(primitive)));
    }
    if let Some(routine) = find(&LEVELS, &mut place) {
        return Some((&routine.export, Edge::Blas(routine)));
    }
    let export = find(&nn::GROUPS, &mut place);
    #[cfg(feature = "development")]
    let export = export.or(super::trials::EXPORTS.get(place));
    Some((export?, Edge::Operation))
}

#[wasm_bindgen]
impl Context {
    /// Returns the call's result, or a promise of it; `undefined` stands for an empty object.
    ///
    /// `ferroblas/layers` makes calls of `nn` that nobody waits for, as nobody does for a primitive. For those, `result` is the
    /// id of the new buffer that the call fills, or 0 if it has none.
    pub fn call(&self, id: usize, values: &Values, numbers: &[f64], result: Option<u32>) -> Result<JsValue> {
        let Some(entry) = entry(id / PRECISIONS.len()) else { fail!("no such export") };
        let is_primitive = matches!(entry.1, Edge::Primitive(_));
        let key = Key::new(id, Arguments { values, numbers, buffers: &self.buffers }, is_primitive);
        match self.repeats.borrow().find(&key).filter(|_| !self.gpu.is_recording()) {
            Some(known) if !is_primitive => return self.conclude(&known.plan, result.is_none()),
            // A failure may be that of an earlier call's buffer, which this one does not use.
            Some(known) if known.plan.failed_creation().is_none() => {
                return self.conclude(&Rc::new(known.reused_for(&self.gpu, key)?), false);
            }
            _ => {}
        }
        self.call_afresh(key, entry, PRECISIONS[id % PRECISIONS.len()], result)
    }
}

impl Context {
    fn conclude(&self, plan: &Rc<Plan>, is_awaited: bool) -> Result<JsValue> {
        if is_awaited || self.gpu.is_recording() {
            return self.follow(plan);
        }
        self.gpu.queue_unawaited(plan, Vec::new()).map(|()| JsValue::UNDEFINED)
    }

    fn call_afresh(&self, key: Key, (export, edge): Entry, dtype: Dtype, result: Option<u32>) -> Result<JsValue> {
        let mut call = Call::new(&self.gpu, export, dtype, key.args);
        #[cfg(feature = "development")]
        call.work.status.clone_from(&self.status.borrow());
        match edge {
            Edge::Blas(routine) => {
                if let Some(quick_result) = routine.read(&mut call)? {
                    return Ok(quick_result);
                }
            }
            Edge::Operation | Edge::Primitive(_) => call.read_all()?,
        }
        let is_primitive = matches!(edge, Edge::Primitive(_));
        if is_primitive && call.has_nothing_to_make() {
            return Ok(JsValue::UNDEFINED);
        }
        if let Some(buffer) = result.and_then(|id| self.buffers.get(id)) {
            call.adopt_result(&buffer);
        }
        let results = std::mem::take(&mut call.made);
        let Planned { work, sinks } = call.plan()?;
        if work.needs_host() && !self.gpu.is_rehearsing() {
            return Ok(outcome::of(&self.gpu, work.queue(true)?, sinks));
        }
        let plan = Rc::new(work.plan);
        if !self.gpu.is_recording() {
            self.repeats.borrow_mut().keep(key, &plan, results);
        }
        self.conclude(&plan, !is_primitive && result.is_none())
    }
}
